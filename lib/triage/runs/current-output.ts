import { isAppError } from '@/lib/base/errors'
import { isObject, type JsonObject, jsonEqual } from '@/lib/base/json'
import { isLanguage } from '@/lib/base/language'
import { runnableAt } from '@/lib/engine/library/runnable'
import { askOutputs } from '@/lib/engine/nodes/ask'
import { type StepDetail, stepDetails } from '@/lib/engine/runs/read/get-step'
import type { RunQuestion, RunState } from '@/lib/engine/runs/read/read-run'
import { db } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import type { StoredCase } from '@/lib/triage/cases/load-case'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { summarize } from '@/lib/triage/rules/wording/summary'
import { typeOf, type WorkflowNode } from '@/lib/workflow/definition'
import { getPath } from '@/lib/workflow/path'
import { renderValue } from '@/lib/workflow/template/render'
import { WHOLE_PAYLOAD } from '@/lib/workflow/template/syntax'
import { isCall, isGate, isRouter } from '@/lib/workflow/vocabulary'

export interface CurrentOutput {
  output: JsonObject | null
  /** Some of it is `null`, as it came from findings that have changed by a step that cannot be done again. */
  isPartlyWithheld: boolean
}

/** A report that the run stored, and what stands in for it today. */
interface RunReport {
  id: string
  current?: unknown
}

interface EndedRun extends Pick<RunState, 'id' | 'workflowId' | 'revision' | 'output'> {
  triage: StoredCase | null
  reports: RunReport[]
  hasChildren: boolean
}

type ReadChild = (runId: string) => Promise<CurrentOutput>

/** What a step would give today. The `withheld` keys are `null`, or hold something that is. */
interface Redone {
  output: JsonObject
  withheld: string[]
}

interface DoneStep extends StepDetail {
  /** With today's values in it. */
  input: JsonObject
  output: JsonObject
  /** The keys of `input` that have changed, and those among them that are withheld. */
  changed: string[]
  withheld: string[]
  /** A branch before it would not decide as it did. */
  isRerouted: boolean
}

/**
 * A triage goes on changing after its run has ended. This is the run's output with today's answers, verdict,
 * summary and report in it, also where `set` nodes or child runs passed them on. What other steps made of the
 * earlier findings is withheld. The steps keep what they gave.
 */
export async function renewOutput(run: EndedRun, readChild: ReadChild): Promise<CurrentOutput> {
  const { output, triage, reports } = run
  if (!output || !(triage || (run.hasChildren && (await holdsTriage([run.id]))))) {
    return { output, isPartlyWithheld: false }
  }
  // The built-in triage ends with its report alone, which needs no step to be read.
  if (Object.values(output).every((value) => value === null || findReport(value, reports))) {
    return { output: withCurrentReports(output, reports), isPartlyWithheld: false }
  }
  const { vertices } = await runnableAt(run.workflowId, run.revision)
  const renewed = new Map<string, { was: unknown; now: unknown; isWithheld: boolean }>()
  const renew = (values: JsonObject): Redone & { changed: string[] } => {
    const changed = [...renewed].filter(([key, { was }]) => jsonEqual(was, values[key]))
    return {
      output: { ...values, ...Object.fromEntries(changed.map(([key, { now }]) => [key, now])) },
      changed: changed.map(([key]) => key),
      withheld: changed.filter(([, { isWithheld }]) => isWithheld).map(([key]) => key),
    }
  }
  const rerouted = new Set<string>()
  for (const step of await stepDetails(run.id)) {
    const vertex = vertices.get(step.nodeId)
    if (!vertex || !step.output || !step.input) continue
    const { node, outgoing } = vertex
    const { output: input, ...changes } = renew(step.input)
    const done = { ...step, ...changes, input, output: step.output, isRerouted: rerouted.has(node.id) }
    const redone = await redoStep(run, node, done, readChild)
    const isStale = !redone && (done.isRerouted || readsChange(run, node, step.input, done))
    const now = redone ?? (isStale ? withhold(step.output) : null)
    if (done.isRerouted || (isStale && choosesWay(node))) for (const { to } of outgoing) rerouted.add(to.id)
    for (const [key, value] of Object.entries(now?.output ?? {})) {
      const [was, isWithheld] = [step.output[key], now?.withheld.includes(key) ?? false]
      if (isWithheld || !jsonEqual(was, value)) renewed.set(key, { was, now: value, isWithheld })
    }
  }
  const current = renew(output)
  return { output: current.output, isPartlyWithheld: current.withheld.length > 0 }
}

function withhold(output: JsonObject): Redone {
  return { output: mapValues(output, () => null), withheld: Object.keys(output) }
}

/** `null` for a step that could reach outside, or that chose the run's way. */
async function redoStep(
  run: EndedRun,
  node: WorkflowNode,
  step: DoneStep,
  readChild: ReadChild,
): Promise<Redone | null> {
  const type = typeOf(node)
  if (type === 'set') return redoSet(node.values as JsonObject, step)
  if (type === 'subworkflow' || type === 'foreach') return redoCall(type === 'foreach', step, readChild)
  const output = await redoOwnStep(run, node, step)
  return output && { output, withheld: [] }
}

/** Words that were written for one arm may not fit another, so there only a renewed value is passed on. */
function redoSet(templates: JsonObject, { input, output, changed, withheld, isRerouted }: DoneStep): Redone {
  const now: Redone = { output: { ...output }, withheld: [] }
  if (!isRerouted && changed.length === 0) return now
  for (const [key, template] of Object.entries(templates)) {
    const passedOn = typeof template === 'string' && /^\{\{\s*(\w+)[\w.]*\s*\}\}$/.exec(template)?.[1]
    const isSound =
      !mentions(template, withheld) && (!isRerouted || changed.some((name) => name === passedOn))
    const rendered = isSound ? renderAgain({ [key]: template }, input) : null
    now.output[key] = rendered ? rendered[key] : null
    if (!rendered) now.withheld.push(key)
  }
  return now
}

/** A child with no triage in it has nothing newer to say of what it was given. */
async function redoCall(isList: boolean, step: DoneStep, readChild: ReadChild): Promise<Redone | null> {
  if (!(await holdsTriage(step.children.map(({ id }) => id)))) return null
  const children: CurrentOutput[] = []
  for (const { id } of step.children) children.push(await readChild(id))
  const outputs = children.map(({ output }) => output)
  return {
    output: mapValues(step.output, () => (isList ? outputs : outputs[0])),
    withheld: children.some(({ isPartlyWithheld }) => isPartlyWithheld) ? Object.keys(step.output) : [],
  }
}

async function redoOwnStep(
  { id: runId, triage, reports }: EndedRun,
  node: WorkflowNode,
  { input, output, startedAt }: DoneStep,
): Promise<JsonObject | null> {
  switch (typeOf(node) === 'tool' ? node.tool_name : typeOf(node)) {
    case 'report':
      return withCurrentReports(output, reports)
    case 'ask': {
      const correction = await db().question.findFirst({
        where: {
          runId,
          nodeId: node.id,
          unitId: null,
          sequence: { gt: 0 },
          state: 'answered',
          supersededAt: null,
        },
        orderBy: { id: 'desc' },
      })
      return correction ? askOutputs(correction) : output
    }
    case 'triage.collect':
      return triage && mapValues(output, () => assess(triage).facts)
    case 'triage.verdict':
      return triage && mapValues(output, () => assess(triage).verdict)
    case 'triage.summary': {
      if (!triage) return null
      const args = { ...(node.tool_args as JsonObject), ...input, ...renderAgain(node.args ?? {}, input) }
      const language = isLanguage(args.lang) ? args.lang : 'zh'
      const timeZone = await getTimeZone()
      const asOf = (triage.changedAt ?? '') > startedAt ? (triage.closedAt ?? startedAt) : startedAt
      return mapValues(output, () => summarize(triage, { language, timeZone, asOf }))
    }
    default:
      return null
  }
}

/** `null` if a corrected answer lacks a value that the template reads. */
function renderAgain(templates: unknown, input: JsonObject): JsonObject | null {
  try {
    return renderValue(templates, input) as JsonObject
  } catch (error) {
    if (isAppError(error)) return null
    throw error
  }
}

function choosesWay(node: WorkflowNode): boolean {
  return isRouter(node) || isGate(node)
}

function readsChange({ triage }: EndedRun, node: WorkflowNode, was: JsonObject, step: DoneStep): boolean {
  // Code can ask for the findings itself.
  const asksTriage = typeof node.code === 'string' && /triage\.(collect|verdict|summary)/.test(node.code)
  if (asksTriage && (triage?.changedAt ?? '') > step.startedAt) return true
  if (isRouter(node) && !node.code && typeof node.select_key === 'string')
    return !jsonEqual(getPath(was, node.select_key), getPath(step.input, node.select_key))
  const seesAll = node.code || isRouter(node) || isCall(node) || typeOf(node) === 'tool'
  return seesAll ? step.changed.length > 0 : mentions(node, step.changed)
}

/** Whether a template in these settings may read one of the keys. */
function mentions(settings: unknown, keys: string[]): boolean {
  const text = JSON.stringify(settings)
  return keys.some((key) => text.includes(key) || text.includes(WHOLE_PAYLOAD))
}

function withCurrentReports(values: JsonObject, reports: RunReport[]): JsonObject {
  return mapValues(values, (value) => findReport(value, reports)?.current ?? value)
}

function findReport(value: unknown, reports: RunReport[]): RunReport | undefined {
  return isObject(value) ? reports.find(({ id }) => id === value.id) : undefined
}

function mapValues(values: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, change(value, key)]))
}

/** Whether one of the runs, or a run below them, has a triage. */
async function holdsTriage(runIds: string[]): Promise<boolean> {
  const [{ found }] = await db().$queryRaw<[{ found: boolean }]>`
    WITH RECURSIVE below AS (
      SELECT id FROM "Run" WHERE id = ANY(${runIds}::text[])
      UNION ALL SELECT child.id FROM "Run" child JOIN below ON child."parentId" = below.id
    ) SELECT EXISTS (SELECT FROM "Triage" JOIN below ON "runId" = below.id) AS found`
  return found
}

/** Units, corrections and hosts go on after a summary was suggested, and it must not clear what they reopen. */
export function withCurrentSummary(
  question: RunQuestion,
  triage: StoredCase,
  { input }: Pick<RunState, 'input'>,
  timeZone: string,
): RunQuestion {
  if (!triage.units?.length && (triage.changedAt ?? '') <= (question.askedAt ?? '')) return question
  const language = isLanguage(input.lang) ? input.lang : 'zh'
  const suggestion = summarize(triage, { language, timeZone, asOf: new Date().toISOString() })
  const fields = question.form.fields.map((field) =>
    field.key === 'summary' && field.suggestion !== null ? { ...field, suggestion } : field,
  )
  return { ...question, form: { ...question.form, fields } }
}
