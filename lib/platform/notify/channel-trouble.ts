import { isAppError } from '@/lib/base/errors'
import { jsonEqual } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { storedAuditDetail } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Channel } from '@/lib/platform/db/generated/client'
import { sendGuarded } from '@/lib/platform/outbound/client'
import type { Hook } from './channel-schema'
import { opened } from './channels'
import { reachMailServer } from './email'
import { storedDeliveryError } from './sender'

const TIMEOUT_SECONDS = 15
/** What many servers say to a method that they have no use for. */
const NOT_IMPLEMENTED = 501

/** Why messages do not get through a channel, as far as that shows without sending one. */
export async function channelTrouble(row: Channel): Promise<Phrase | null> {
  try {
    const channel = opened(row)
    const now = channel.kind === 'email' ? (await reachMailServer(channel))?.reason : await reachHook(channel)
    return now ?? (await lastFailure(row.id))
  } catch (error) {
    if (isAppError(error)) return error.phrase
    throw error
  }
}

/** OPTIONS, since some services act even on a GET. */
async function reachHook({ url }: Hook): Promise<Phrase | null> {
  const { status } = await sendGuarded(
    { method: 'OPTIONS', url },
    { timeoutSeconds: TIMEOUT_SECONDS, setByAdmin: true },
  )
  if (status < 500 || status === NOT_IMPLEMENTED) return null
  return { en: `The reply was HTTP ${status}.`, zh: `对方返回 HTTP ${status}。` }
}

/** A failure counts until a later message or test gets through. One that is still being retried always counts. */
async function lastFailure(channelId: string): Promise<Phrase | null> {
  const [delivery, test] = await Promise.all([
    db().delivery.findFirst({
      where: { channelId, OR: [{ state: 'delivered' }, { errorJson: { not: null } }] },
      orderBy: { at: 'desc' },
    }),
    db().auditEvent.findFirst({
      where: { subjectId: channelId, action: 'channel.tested' },
      orderBy: { id: 'desc' },
    }),
  ])
  if (test && !(delivery && delivery.at > test.at)) {
    if (jsonEqual(storedAuditDetail.read(test.detailJson), { delivered: true })) return null
    return {
      en: 'The last test message failed. Send another under Settings, Notifications.',
      zh: '最近一次测试消息发送失败。请在“设置 → 通知”中重新测试。',
    }
  }
  const reason = storedDeliveryError.read(delivery?.errorJson)
  return reason && { en: `The last message failed. ${reason.en}`, zh: `最近一条消息发送失败。${reason.zh}` }
}
