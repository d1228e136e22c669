import { lookupKey } from '@/lib/base/fields'
import { isObject, type JsonObject, jsonEqual } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { HIDDEN } from '@/lib/engine/library/fixed-input'
import { storedTrigger } from '@/lib/engine/library/trigger-rows'
import { definitionAt } from '@/lib/engine/library/workflows'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import type { Mask } from '@/lib/platform/secrets/mask'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import type { Definition } from '@/lib/workflow/definition'
import { reworded } from '@/lib/workflow/scheduler/step'
import { storedRun } from '../columns'
import type { StepDetail } from './get-step'
import { beforeReplies } from './outside-replies'
import type { RunQuestion, RunState } from './read-run'

/** What stands between a run's data and one reader. */
export interface Veil {
  data(data: JsonObject): JsonObject
  text(text: string): string
  phrase(phrase: Phrase): Phrase
}

const WITHHELD: Phrase = {
  en: 'Hidden from viewers, since it may hold the trigger’s fixed input.',
  zh: '可能含有触发器的固定输入，不向查看者显示。',
}

export function seesFixedInput(actor: Actor): boolean {
  return hasRole(actor, 'analyst')
}

/** Secrets are hidden here too, for a run that was stored before its secret was, or by release 0.1.0. */
export async function veilFor(actor: Actor, runId: string, secrets?: Mask): Promise<Veil> {
  const mask = secrets ?? (await storedMask())
  const own = seesFixedInput(actor) ? null : await viewersVeil(runId)
  return {
    data: (data) => mask.json(own?.data(data) ?? data) as JsonObject,
    text: (text) => mask.text(own?.text(text) ?? text),
    phrase: (phrase) => mask.phrase(own?.phrase(phrase) ?? phrase),
  }
}

/**
 * A step can turn a value into anything, so searching for the fixed input would miss some.
 * Instead a value is shown only if it is known from elsewhere: the sender sent it, or a workflow spells it out.
 */
async function viewersVeil(runId: string): Promise<Veil | null> {
  const run = await db().run.findUnique({
    where: { id: lookupKey(runId) },
    select: { id: true, rootId: true },
  })
  if (!run) return null
  const rootId = run.rootId ?? run.id
  const root = await db().run.findUniqueOrThrow({
    where: { id: rootId },
    select: { inputJson: true, fixedKeysJson: true },
  })
  const input = storedRun.input.read(root.inputJson)
  const fixedKeys = new Set(
    storedRun.fixedKeys.read(root.fixedKeysJson) ?? (await unrecordedFixedKeys(input)),
  )
  const definitions = await definitionsOfFamily(rootId)
  const nodes = definitions.flatMap((definition) => definition.nodes)
  const earlier = fixedKeys.size > 0 ? [] : await beforeReplies(rootId, nodes)
  if (!earlier) return null
  const edges = definitions.map((definition) => definition.edges)
  const sent = new Map(Object.entries(input).filter(([key]) => !fixedKeys.has(key)))
  const fixed = new Set(atomsOf([...fixedKeys].map((key) => input[key])))
  const known = new Set(atomsOf([true, false, null, [...sent.values()], nodes, edges, earlier]))
  if (fixedKeys.size === 0) return tokenVeil(known)
  const isKnown = (value: unknown): boolean =>
    atomsOf(value).every((atom) => known.has(atom) && !fixed.has(atom))
  return {
    data: (data) =>
      Object.fromEntries(
        Object.entries(data).map(([key, value]) => {
          if (sent.has(key) && jsonEqual(sent.get(key), value)) return [key, value]
          return [fixed.has(key) ? HIDDEN : key, !fixedKeys.has(key) && isKnown(value) ? value : HIDDEN]
        }),
      ),
    text: (text) => (isKnown(text) ? text : HIDDEN),
    phrase: (phrase) => (isKnown([phrase.en, phrase.zh]) ? phrase : WITHHELD),
  }
}

/** A token is told by its length, since its name and its place in a reply can be anything. */
function tokenVeil(known: Set<unknown>): Veil {
  const longWords = /[!-~]{16,}/g
  const shown = new Set(
    [...known].flatMap((atom) => (typeof atom === 'string' && atom.match(longWords)) || []),
  )
  const text = (text: string): string => text.replace(longWords, (word) => (shown.has(word) ? word : HIDDEN))
  const inside = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(inside)
    if (!isObject(value)) return typeof value === 'string' ? text(value) : value
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, inside(inner)]))
  }
  return {
    data: (data) => inside(data) as JsonObject,
    text,
    phrase: ({ en, zh }) => ({ en: text(en), zh: text(zh) }),
  }
}

/** For a run of release 0.1.0, or one that the watch started on another's input. In doubt, all of it is fixed. */
async function unrecordedFixedKeys({ _trigger, _flocks, ...input }: JsonObject): Promise<string[]> {
  const mark = isObject(_flocks) && isObject(_flocks.trigger) ? _flocks.trigger : null
  if (!mark) return []
  const [id, firedAt] = [lookupKey(String(mark.id)), new Date(String(mark.at))]
  const trigger = await db().trigger.findUnique({ where: { id }, select: { settingsJson: true } })
  const change = await db().auditEvent.findFirst({
    where: { subjectId: id, action: 'trigger.changed' },
    orderBy: { id: 'desc' },
    select: { at: true },
  })
  const isAsThen = trigger && (!change || change.at < firedAt)
  return Object.keys(isAsThen ? (storedTrigger.settings.read(trigger.settingsJson).input ?? {}) : input)
}

/** Every workflow in the run, which a viewer can read anyway. */
async function definitionsOfFamily(rootId: string): Promise<Definition[]> {
  const used = await db().run.groupBy({
    by: ['workflowId', 'revision'],
    where: { OR: [{ id: rootId }, { rootId }] },
  })
  return Promise.all(used.map(({ workflowId, revision }) => definitionAt(workflowId, revision)))
}

/** Every key and plain value inside. */
function atomsOf(root: unknown): unknown[] {
  const [atoms, pending]: [unknown[], unknown[]] = [[], [root]]
  for (const value of pending) {
    if (Array.isArray(value)) for (const item of value) pending.push(item)
    else if (isObject(value)) for (const [key, item] of Object.entries(value)) pending.push(key, item)
    else atoms.push(value)
  }
  return atoms
}

/** The run as `actor` may read it. Every route, page and tool that shows a run's data goes through here. */
export async function runFor<Run extends RunState>(actor: Actor, run: Run): Promise<Run> {
  return veiledRun(await veilFor(actor, run.id), run)
}

export function veiledRun<Run extends RunState>(veil: Veil, run: Run): Run {
  return {
    ...run,
    input: veil.data(run.input),
    output: run.output && veil.data(run.output),
    error: run.error && reworded(run.error, veil.phrase),
    questions: run.questions.map((question) => veiledQuestion(veil, question)),
    gates: run.gates.map((gate) => ({ ...gate, failures: gate.failures.map(veil.phrase) })),
  }
}

export function veiledStep(veil: Veil, step: StepDetail): StepDetail {
  return {
    ...step,
    input: step.input && veil.data(step.input),
    output: step.output && veil.data(step.output),
    error: step.error && reworded(step.error, veil.phrase),
    log: step.log && veil.text(step.log),
    failedTries: step.failedTries.map((failed) => ({
      ...failed,
      error: reworded(failed.error, veil.phrase),
      log: failed.log && veil.text(failed.log),
    })),
  }
}

/** What a person typed is theirs to show. What they chose is one of the options, which a template may have made. */
function veiledQuestion(veil: Veil, question: RunQuestion): RunQuestion {
  const { form, values } = question
  const fields = form.fields.map((field) => ({
    ...field,
    label: veil.phrase(field.label),
    hint: field.hint && veil.phrase(field.hint),
    suggestion: field.suggestion && veil.text(field.suggestion),
    options: field.options.map(({ value, label }) => ({
      value: veil.text(value),
      label: veil.phrase(label),
    })),
  }))
  const offered = form.fields.flatMap(({ key, type, suggestion }) => {
    const value = values?.[key]
    return typeof value === 'string' && (type === 'choice' || suggestion) ? [[key, veil.text(value)]] : []
  })
  return {
    ...question,
    form: { ...form, prompt: veil.phrase(form.prompt), fields },
    values: values && { ...values, ...Object.fromEntries(offered) },
  }
}
