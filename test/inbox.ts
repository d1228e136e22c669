import { afterEach, beforeAll, beforeEach, onTestFinished } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { sendDelivery } from '@/lib/ops/chores'
import { saveGroup } from '@/lib/platform/accounts/groups'
import { type Actor, COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { activeActor } from '@/lib/platform/accounts/users'
import { db } from '@/lib/platform/db/client'
import { queue } from '@/lib/platform/db/queue'
import { saveChannel } from '@/lib/platform/notify/channels'
import { startSender } from '@/lib/platform/notify/sender'
import { setNetwork } from '@/lib/platform/outbound/allowed-hosts'
import { announceApprovals } from '@/lib/report/editions/inbox'
import { announceOccasions } from '@/lib/triage/inbox/announce'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { mockService } from './mock-service'
import { ANALYST, ASK, drive, openTriage, startWorkflow } from './runs'
import { startSmtp } from './smtp-server'

export const [LI, WU, BOSS] = ['li@example.test', 'wu@example.test', 'boss@example.test']
export const [YES, NO] = [{ finding: 'yes' }, { finding: 'no' }]
export const inHours = (hours: number): Date => new Date(Date.now() + hours * 3600_000)
export const tokenOf = (url: string): string => url.slice(url.lastIndexOf('/') + 1)
export const deliveries = () => db().delivery.findMany({ orderBy: { id: 'asc' } })
export async function timePasses(): Promise<void> {
  await db().delivery.updateMany({ data: { at: new Date(0), createdAt: new Date(0) } })
  await db().$executeRaw`UPDATE pgboss.job SET start_after = now() WHERE name = 'deliver'`
}
/** Filled in by `setUpInbox`. */
export const team = { li: {} as Actor, group: '' }

/** Gives the file three analysts, a group of two and two units, and each test an empty inbox. */
export function setUpInbox(): void {
  beforeAll(async () => {
    await installBuiltIns()
    const users = [LI, WU, BOSS].map((email) => ({
      id: email,
      email,
      name: email.slice(0, email.indexOf('@')),
      role: 'analyst' as const,
    }))
    await db().user.createMany({ data: users })
    team.group = `group:${await saveGroup(COMMAND_LINE, null, { name: 'Ops', memberIds: [LI, WU] })}`
    team.li = (await activeActor(LI)) as Actor
    await addUnits(ANALYST, { text: 'North, it@north.example\nSouth' })
  })
  beforeEach(() => setNetwork(COMMAND_LINE, { allowedHosts: ['127.0.0.1'] }))
  afterEach(async () => {
    await db().channel.deleteMany()
    await (await queue()).deleteAllJobs('deliver')
    await db().setting.deleteMany()
    await db().question.updateMany({ where: { state: 'open' }, data: { state: 'closed' } })
  })
}

export async function ask(rest = {}) {
  return (await drive(await startWorkflow({ a: { ...ASK, ...rest } }))).questions[0]
}

export async function triageWithUnits() {
  const [{ id, questions }, units] = [await openTriage('CVE-2026-40887'), await listUnits()]
  await sendToUnits(ANALYST, id, { unitIds: units.map((unit) => unit.id), due: inHours(24).toISOString() })
  const [north, south] = await db().question.findMany({
    where: { runId: id, sequence: { gt: 0 } },
    orderBy: { id: 'asc' },
  })
  return { id, own: questions[0], north, south }
}

export const mailAt = (port: number, rest = {}) => ({
  kind: 'email',
  language: 'en',
  host: '127.0.0.1',
  port,
  security: 'none',
  from: 'paicha@example.test',
  ...rest,
})

export async function mailServer(options = {}, settings = {}) {
  const smtp = await startSmtp(options)
  onTestFinished(smtp.close)
  await saveChannel(COMMAND_LINE, null, mailAt(smtp.port, settings))
  return smtp.messages
}

export async function chatGroup(reply = '{"errcode":0}') {
  const { url, requests } = await mockService((response) => response.end(reply))
  await saveChannel(COMMAND_LINE, null, {
    kind: 'wecom',
    name: 'Ops',
    language: 'zh',
    url: `${url}/?key=robot-key-123456`,
  })
  return requests
}

/** Three workers at once. */
export async function work(now?: Date): Promise<void> {
  await Promise.all([1, 2, 3].map(() => announceOccasions(now).then(announceApprovals)))
  await deliverDue()
}

export async function deliverDue(): Promise<void> {
  const stop = await startSender(sendDelivery)
  await (await queue()).drain('deliver').finally(stop)
}

/** Everything stored, as text. */
export async function dump(): Promise<string> {
  const tables = ['AnswerLink', 'AuditEvent', 'Channel', 'Delivery', 'Occasion', 'Question', 'Run', 'Setting']
  const rows = tables.map((name) => db().$queryRawUnsafe(`SELECT t::text FROM "${name}" t ORDER BY 1`))
  return JSON.stringify(await Promise.all(rows))
}
