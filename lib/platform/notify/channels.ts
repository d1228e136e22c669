import { randomUUID } from 'node:crypto'
import type { z } from 'zod'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { verbatim } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { environment, formatServerAddress } from '@/lib/platform/config/environment'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Channel } from '@/lib/platform/db/generated/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { queue } from '@/lib/platform/db/queue'
import { seal, unseal } from '@/lib/platform/secrets/seal'
import {
  type ChannelSettings,
  channelSchema,
  channelSettingsSchema,
  type Hook,
  type ListedChannel,
  type MailServer,
  wholeChannelSchema,
} from './channel-schema'
import { sendMail } from './email'
import { sendHook } from './hook'
import type { Message, SendFailure } from './message'
import { moveDeliveries } from './sender'

/** There is one mail server at most. */
export const MAIL_ID = 'email'

const storedChannel = {
  settings: jsonColumn('Channel.settingsJson', channelSettingsSchema),
  whole: jsonColumn('Channel.sealed', wholeChannelSchema),
}

export async function listChannels(): Promise<ListedChannel[]> {
  const rows = await db().channel.findMany({ orderBy: [{ kind: 'asc' }, { id: 'asc' }] })
  return rows.filter(({ settingsJson }) => storedChannel.settings.readOrSkip(settingsJson)).map(listed)
}

export function listed({ id, settingsJson }: Pick<Channel, 'id' | 'settingsJson'>): ListedChannel {
  return { id, ...storedChannel.settings.read(settingsJson) }
}

/** A blank credential keeps the stored one, as long as it would go to the same place. */
export async function saveChannel(actor: Actor, existingId: string | null, input: unknown): Promise<string> {
  requireRole(actor, 'admin')
  const given = parseWith(channelSchema, input)
  const before = existingId === null ? null : await getChannel(existingId)
  if (before && before.kind !== given.kind) throw channelNotFound()
  const id = given.kind === 'email' ? MAIL_ID : (existingId ?? randomUUID())
  const whole = given.kind === 'email' ? withPassword(given, before) : withAddress(given, before)
  const settings = settingsOf(whole)
  const data = {
    kind: given.kind,
    settingsJson: storedChannel.settings.write(settings),
    sealed: seal(storedChannel.whole.write(whole), ownerOf(id)),
  }
  await queue()
  await db().$transaction(async (tx) => {
    await tx.channel.upsert({ where: { id }, create: { id, ...data }, update: data })
    await moveDeliveries(tx, { channelId: id }, { at: new Date() })
    await audit(tx, actor, 'channel.saved', id, settings)
  })
  return id
}

function withPassword(given: MailServer, before: Channel | null): MailServer {
  if (given.user === null && given.password !== null) {
    throw new AppError('invalid-input', {
      en: 'A password needs a user name.',
      zh: '填写密码时须同时填写用户名。',
    })
  }
  if (given.user === null || given.password !== null) return given
  const stored = before && (opened(before) as MailServer)
  if (stored && (['host', 'port', 'security', 'user'] as const).every((key) => stored[key] === given[key])) {
    return { ...given, password: stored.password }
  }
  throw new AppError('invalid-input', {
    en: 'Enter the password. A stored one is kept only for the same server and user.',
    zh: '请填写密码。只有服务器和用户名不变时才沿用已保存的密码。',
  })
}

function withAddress(
  given: Exclude<z.output<typeof channelSchema>, MailServer>,
  before: Channel | null,
): Hook {
  if (given.url !== null) return { ...given, url: given.url }
  if (!before)
    throw new AppError('invalid-input', { en: 'Enter the webhook’s address.', zh: '请填写 Webhook 地址。' })
  const stored = opened(before) as Hook
  return { ...given, url: stored.url, secret: given.secret ?? stored.secret }
}

function settingsOf(channel: MailServer | Hook): ChannelSettings {
  if (channel.kind === 'email') {
    const { password: _, ...settings } = channel
    return settings
  }
  const { url, secret, ...settings } = channel
  return { ...settings, host: new URL(url).host, signed: secret !== null }
}

/** Its deliveries go with it. */
export async function deleteChannel(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'admin')
  const channel = await getChannel(id)
  await db().$transaction(async (tx) => {
    await tx.channel.deleteMany({ where: { id } })
    await audit(tx, actor, 'channel.deleted', id, listed(channel))
  })
}

/** Sends a message at once. Mail goes to whoever asks. */
export async function testChannel(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'admin')
  const channel = await getChannel(id)
  const subject = { en: '[Paicha] Test message', zh: '【排查】测试消息' }[listed(channel).language]
  const message = {
    id: randomUUID(),
    event: 'test',
    subject,
    lines: [],
    url: formatServerAddress(environment()),
  }
  const failure = await sendThrough(channel, actor.email, message)
  await audit(db(), actor, 'channel.tested', id, { delivered: failure === null })
  if (failure) throw new AppError('not-delivered', failure.reason)
}

/** Null once it is delivered. Never rejects. */
export async function sendThrough(
  row: Channel,
  recipient: string | null,
  message: Message,
): Promise<SendFailure | null> {
  try {
    const channel = opened(row)
    if (channel.kind !== 'email') return await sendHook(channel, message)
    return await sendMail(channel, recipient ?? channel.from, message)
  } catch (error) {
    return { kind: 'refused', reason: isAppError(error) ? error.phrase : verbatim(messageOf(error)) }
  }
}

export function opened({ id, sealed }: Channel): MailServer | Hook {
  return storedChannel.whole.read(unseal(sealed, ownerOf(id)))
}

function ownerOf(id: string): string {
  return `channel ${id}`
}

async function getChannel(id: string): Promise<Channel> {
  const channel = await db().channel.findUnique({ where: { id: lookupKey(id) } })
  if (channel) return channel
  throw channelNotFound()
}

function channelNotFound(): AppError {
  return new AppError('channel-not-found', { en: 'There is no such channel.', zh: '该通知渠道不存在。' })
}
