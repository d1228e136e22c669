import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { runnableAt } from '@/lib/engine/library/runnable'
import { createWorkflow, publishedRevisionOf, publishWorkflow } from '@/lib/engine/library/workflows'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { type Author, audit } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import type { Definition } from '@/lib/workflow/definition'
import { readImported } from '@/lib/workflow/flocks-import'
import { checkInput } from '@/lib/workflow/run-input'
import { refuseErrors } from '@/lib/workflow/validate/problem'
import { validate } from '@/lib/workflow/validate/validate'
import { storedRun } from './columns'
import { callDriver, withHandOff } from './hand-off'

/** A run's title comes from these inputs only, since it is shown far more widely than the input is opened. */
const SUBJECT_KEYS = ['title', 'subject', 'alert_name', 'rule_name', 'summary', 'name']
const PLACE_KEYS = ['host', 'hostname', 'dest_ip', 'dst_ip']
const LONGEST_SUBJECT = 100

/** Queues a run of the published revision, which it keeps to its end. Returns the run's id. */
export async function startRun(
  actor: Actor,
  workflowId: string,
  input: JsonObject,
  startKey?: string,
): Promise<string> {
  requireRole(actor, 'analyst')
  const revision = await publishedRevisionOf(workflowId)
  const { definition } = await runnableAt(workflowId, revision)
  return queueRun(actor, { workflowId, revision, definition, input, purpose: 'real', startKey })
}

export interface NewRun {
  workflowId: string
  revision: number
  definition: Definition
  input: JsonObject
  purpose: 'real' | 'test'
  triggerId?: string
  /** The members of `input` that the trigger fixed. */
  fixedKeys?: string[]
  /** Asked again with the same key, no second run is made. */
  startKey?: string
}

export function queueRun(author: Author, run: NewRun): Promise<string> {
  return withHandOff((tx) => queueRunIn(tx, author, run))
}

/** As part of the caller's transaction, before which `queue()` must have been awaited. */
export async function queueRunIn(tx: Transaction, author: Author, run: NewRun): Promise<string> {
  const { workflowId, revision, purpose, triggerId, startKey, fixedKeys } = run
  const input = await withoutSecrets(tx, run)
  const inputJson = storableInput(input)
  const fixedKeysJson = fixedKeys && storedRun.fixedKeys.write(fixedKeys)
  checkInput(run.definition, run.input)
  const [created] = await tx.run.createManyAndReturn({
    data: {
      workflowId,
      revision,
      purpose,
      triggerId,
      startKey,
      inputJson,
      fixedKeysJson,
      subject: pickSubject(input, fixedKeys),
      startedByName: author.name,
    },
    skipDuplicates: true,
    select: { id: true },
  })
  if (!created) return (await tx.run.findUniqueOrThrow({ where: { startKey }, select: { id: true } })).id
  await audit(tx, author, 'run.started', created.id, {
    workflowId,
    revision,
    triggerId,
    ...(purpose === 'test' && { test: true }),
  })
  await callDriver(tx, created.id)
  return created.id
}

/** Gives other input to a run that no driver has taken yet. The caller holds its lock. False if one has. */
export async function replaceInput(tx: Transaction, runId: string, run: NewRun): Promise<boolean> {
  checkInput(run.definition, run.input)
  const { count } = await tx.run.updateMany({
    where: { id: runId, status: 'queued', leaseId: null, steps: { none: {} } },
    data: { inputJson: storableInput(await withoutSecrets(tx, run)) },
  })
  return count > 0
}

/** A service may quote a secret in the request that it sends back. What an editor fixed is meant as it is. */
async function withoutSecrets(tx: Transaction, { input, fixedKeys = [] }: NewRun): Promise<JsonObject> {
  const masked = (await storedMask(tx)).json(input) as JsonObject
  return { ...masked, ...Object.fromEntries(fixedKeys.map((key) => [key, input[key]])) }
}

/** The input as JSON, unless it is too large. */
export function storableInput(input: JsonObject): string {
  const inputJson = storedRun.input.write(input)
  if (Buffer.byteLength(inputJson) <= LIMITS.stepOutputBytes) return inputJson
  const limit = formatBytes(LIMITS.stepOutputBytes)
  throw new AppError('input-too-large', {
    en: `The input is over the limit of ${limit}.`,
    zh: `输入超过 ${limit} 的上限。`,
  })
}

/** Stores a workflow file, publishes it and starts it. One with errors is refused before it is stored. */
export async function startFile(actor: Actor, file: unknown, input: JsonObject): Promise<string> {
  const definition = readImported(file)
  refuseErrors(validate(definition))
  checkInput(definition, input)
  const { id } = await createWorkflow(actor, definition)
  await publishWorkflow(actor, id)
  return startRun(actor, id, input)
}

/** What tells one run of a workflow from the next. A trigger's fixed input is the same for all, and not for viewers. */
function pickSubject(input: JsonObject, fixedKeys: string[] = []): string | null {
  const firstOf = (keys: string[]): string | undefined =>
    keys.map((key) => (fixedKeys.includes(key) ? '' : lineOf(input[key]))).find(Boolean)
  return [firstOf(SUBJECT_KEYS), firstOf(PLACE_KEYS)].filter(Boolean).join(' · ') || null
}

export function withSubject(name: Phrase, subject: string | null): Phrase {
  return subject ? { en: `${name.en}: ${subject}`, zh: `${name.zh}：${subject}` } : name
}

function lineOf(value: unknown): string {
  if (typeof value !== 'string') return ''
  const line = [
    ...value
      .slice(0, 4 * LONGEST_SUBJECT)
      .replace(/[\s\p{Cc}\p{Cs}\p{Bidi_C}]+/gu, ' ')
      .trim(),
  ]
  return line.length > LONGEST_SUBJECT ? `${line.slice(0, LONGEST_SUBJECT - 1).join('')}…` : line.join('')
}
