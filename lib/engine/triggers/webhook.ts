import { AppError, isAppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { storedTrigger, unsealKey } from '@/lib/engine/library/trigger-rows'
import { type Webhook, webhookSchema } from '@/lib/engine/library/trigger-settings'
import { plugins } from '@/lib/engine/plugins/plugin'
import { storedRun } from '@/lib/engine/runs/columns'
import { withHandOff } from '@/lib/engine/runs/hand-off'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import { db } from '@/lib/platform/db/client'
import type { Trigger } from '@/lib/platform/db/generated/client'
import { checkKey, type Signed, verifierOf } from './credentials'
import { errorColumn, fire } from './fire'
import { findRepeated, keepReceipts, receiptsFor } from './receipts'
import { type Delivery, inputOf, readBody } from './request-input'
import { type HookReply, hookQuerySchema } from './schemas'
import { lockTrigger, triggerNotFound } from './store'

type Started = Pick<HookReply, 'id' | 'repeated'>

/** Starts a run for a request from outside. Until it has shown the key, nothing is written. */
export async function receiveWebhook(id: string, request: Request): Promise<HookReply> {
  const trigger = await db().trigger.findUnique({ where: { id: lookupKey(id) } })
  if (trigger?.type !== 'webhook') throw triggerNotFound(id)
  const webhook = webhookSchema.safeParse(storedTrigger.settings.read(trigger.settingsJson)).data
  if (trigger.sealedKey === null || !webhook) throw disabled()
  const key = unsealKey(id, trigger.sealedKey)
  const read = await authenticate(webhook, key, request)
  if (!trigger.enabled) throw disabled()
  const { wait } = parseWith(hookQuerySchema, Object.fromEntries(new URL(request.url).searchParams))
  const started = await recordingRefusal(id, async () => {
    const pathParams = { workflow_id: trigger.workflowId, trigger_id: id }
    const bytes = read?.bytes ?? (await readBody(request))
    return start(trigger, { webhook, key, request, pathParams, bytes }, read?.signed ?? null)
  })
  if (started.id !== null) await waitForRun(started.id, wait, request.signal)
  return replyOf(started)
}

/** Returns the body if it had to be read. */
async function authenticate(
  webhook: Webhook,
  key: string,
  request: Request,
): Promise<{ bytes: Buffer; signed: Signed } | null> {
  if (webhook.auth === 'key') {
    checkKey(webhook, key, request)
    return null
  }
  const verify = verifierOf(webhook, key, request)
  const bytes = await readBody(request)
  return { bytes, signed: verify(bytes) }
}

async function start(
  { id, sealedKey }: Trigger,
  delivery: Delivery,
  signed: Signed | null,
): Promise<Started> {
  const receipts = receiptsFor(id, delivery, signed)
  return withHandOff(async (tx) => {
    // Under the row's lock, so that parallel requests see each other's runs.
    const trigger = await lockTrigger(tx, id)
    // A body can be slow to arrive, and the webhook may have been shut meanwhile.
    if (!trigger.enabled) throw disabled()
    if (trigger.sealedKey !== sealedKey) {
      throw new AppError('unauthenticated', {
        en: 'The webhook’s key has just been replaced.',
        zh: 'Webhook 的密钥刚刚已被更换。',
      })
    }
    const first = await findRepeated(tx, receipts, delivery)
    if (first) {
      // A retry may be signed afresh, and could then be replayed without its Idempotency-Key.
      await keepReceipts(
        tx,
        receipts.filter(({ kind }) => kind === signed?.kind),
        first.runId,
      )
      return { id: first.runId, repeated: true }
    }
    const input = inputOf(delivery)
    const { noOverlap, input: fixed } = delivery.webhook
    const runId = input && (await fire(tx, trigger, { input, fixed, noOverlap, at: trigger.now }))
    if (runId) await keepReceipts(tx, receipts, runId)
    return { id: runId, repeated: false }
  })
}

/** Senders rarely show the errors that they get, so the Triggers page does. */
async function recordingRefusal(id: string, work: () => Promise<Started>): Promise<Started> {
  try {
    return await work()
  } catch (error) {
    if (isAppError(error))
      await db().trigger.updateMany({ where: { id }, data: errorColumn(error, new Date()) })
    throw error
  }
}

async function replyOf({ id, repeated }: Started): Promise<HookReply> {
  if (id === null)
    return { id, status: repeated ? 'removed' : 'filtered', repeated, output: null, error: null }
  const { status, outputJson, errorJson } = await db().run.findUniqueOrThrow({
    where: { id },
    select: { status: true, outputJson: true, errorJson: true },
  })
  const failure = storedRun.error.read(errorJson)
  const error = failure && { code: failure.code, message: failure.message }
  // A repeat may come long after, when answers in the run have been corrected.
  const renewing = repeated && plugins().find((plugin) => plugin.readCurrentOutput)?.readCurrentOutput
  const output = renewing ? await renewing(id) : storedRun.output.read(outputJson)
  return { id, status, repeated, output, error }
}

function disabled(): AppError {
  return new AppError('trigger-disabled', {
    en: 'This webhook is disabled. An editor can enable it on the workflow’s Triggers page.',
    zh: '此 Webhook 已停用。编辑者可在工作流的“触发器”页面启用。',
  })
}
