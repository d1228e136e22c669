import { describe, expect, onTestFinished, test } from 'vitest'
import { answerQuestion } from '@/lib/engine/runs/answers'
import { sendDelivery } from '@/lib/ops/chores'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { queue } from '@/lib/platform/db/queue'
import { listChannels, saveChannel, testChannel } from '@/lib/platform/notify/channels'
import { retryDelivery } from '@/lib/platform/notify/deliveries'
import { MOST_TRIES, recoverDeliveries, startSender } from '@/lib/platform/notify/sender'
import { setNetwork } from '@/lib/platform/outbound/allowed-hosts'
import { getInbox } from '@/lib/report/editions/inbox'
import { decideEdition } from '@/lib/report/editions/review'
import { useDatabase } from '@/test/database'
import { editionIn, seen } from '@/test/editions'
import { freePort } from '@/test/free-port'
import {
  ask,
  BOSS,
  chatGroup,
  deliverDue,
  deliveries,
  dump,
  inHours,
  LI,
  mailAt,
  mailServer,
  NO,
  setUpInbox,
  team,
  timePasses,
  triageWithUnits,
  WU,
  work,
  YES,
} from '@/test/inbox'
import { mockService } from '@/test/mock-service'
import { EVENTUALLY, openTriage } from '@/test/runs'
import type { Mail } from '@/test/smtp-server'
import { announceOccasions } from './announce'
import { assignQuestion } from './assign'
import { remindOfQuestion, remindUnits } from './remind'
import { getThread } from './threads'
import { setTiming } from './timing'

useDatabase()
setUpInbox()

/** Takes the mails that have come, as “wu: Due soon”. */
function heard(mails: Mail[]): string[] {
  return mails
    .splice(0)
    .map(({ to, subject }) => `${to[0].split('@')[0]}: ${/] (.*?):/.exec(subject)[1]}`)
    .sort()
}

describe('messages', () => {
  test('tell, remind and escalate once each, however many workers there are', async () => {
    const mails = await mailServer()
    await setTiming(COMMAND_LINE, {
      remindHoursBefore: 2,
      escalateHoursAfter: 3,
      escalateTo: BOSS,
      linkDays: 7,
    })
    const { id } = await ask()
    const assignment = { assignee: team.group, due: inHours(10).toISOString() }
    await Promise.all([assignQuestion(team.li, id, assignment), assignQuestion(team.li, id, assignment)])
    const heardAt = async (hours) => {
      await work(inHours(hours))
      return heard(mails)
    }
    expect(await heardAt(0)).toEqual(['wu: A question was assigned'])
    expect(await heardAt(7)).toEqual([])
    expect(await heardAt(9)).toEqual(['li: Due soon', 'wu: Due soon'])
    expect(await heardAt(11)).toEqual(['li: Now due', 'wu: Now due'])
    expect(await heardAt(14)).toEqual(['boss: Overdue and escalated'])
    expect(await heardAt(500)).toEqual([])
  })

  test('an unreachable mail server loses nothing and repeats nothing', async () => {
    const port = await freePort()
    await saveChannel(COMMAND_LINE, null, mailAt(port))
    const { id, north } = await triageWithUnits()
    await work()
    await work()
    const [shown] = (await getThread(team.li, north.id)).deliveries
    expect(shown).toMatchObject({
      state: 'pending',
      tries: 1,
      error: { en: expect.stringContaining('ECONNREFUSED') },
    })
    await db().delivery.updateMany({ data: { tries: MOST_TRIES - 1 } })
    await timePasses()
    await work()
    expect(await deliveries()).toMatchObject([{ state: 'failed' }])

    const mails = await mailServer({ port })
    for (const _click of [1, 2]) {
      await retryDelivery(team.li, shown.id)
      await work()
    }
    expect([mails.length, await db().answerLink.count({ where: { runId: id } })]).toEqual([1, 1])
  })

  test('the pause between tries doubles up to half an hour, and “Try again” starts it over', async () => {
    await saveChannel(COMMAND_LINE, null, mailAt(await freePort()))
    await ask({ assignee: LI })
    async function pauseAfterTry(): Promise<number> {
      await timePasses()
      const before = Date.now()
      await work()
      return ((await deliveries())[0].at.getTime() - before) / 1000
    }
    for (let tries = 0; tries < 12; tries++)
      expect(await pauseAfterTry()).toBeGreaterThanOrEqual(Math.min(3 * 2 ** tries, 1800) - 0.01)
    expect(await pauseAfterTry()).toBeLessThan(1900)
    await retryDelivery(team.li, (await deliveries())[0].id)
    expect(await pauseAfterTry()).toBeLessThan(100)
  })

  test('a server that does not answer holds back only its own channel', async () => {
    const held = []
    const { url } = await mockService((reply) => held.push(reply))
    await saveChannel(COMMAND_LINE, null, { kind: 'webhook', name: 'Slow', language: 'en', url })
    const chat = await chatGroup()
    for (const assignee of [LI, WU, BOSS]) await ask({ assignee })
    await announceOccasions()
    const stop = await startSender(sendDelivery)
    await expect.poll(() => [chat.length, held.length], EVENTUALLY).toEqual([3, 1])
    const stopped = stop()
    held[0].end()
    await stopped
    const states = (await deliveries()).map(({ state }) => state).sort()
    expect(states).toEqual([...Array(4).fill('delivered'), 'pending', 'pending'])
  })

  test('one that may have arrived is not repeated, after a lost reply or a dead worker', async () => {
    const mails = await mailServer({ react: () => 'hang-up' })
    await Promise.all([ask({ assignee: LI }), ask({ assignee: WU })])
    await announceOccasions()
    const [{ id }] = await (await queue()).fetch('deliver')
    await db().delivery.update({ where: { id }, data: { state: 'sending', tries: 1 } })
    await db().$executeRaw`UPDATE pgboss.job SET heartbeat_on = now() - interval '11 seconds'`
    await db().$executeRaw`UPDATE pgboss.queue SET monitor_claim_on = NULL`
    await recoverDeliveries()
    await work()
    await timePasses()
    await work()
    const unsure = { state: 'failed', errorJson: expect.stringContaining('may have arrived') }
    expect([mails.length, await deliveries()]).toMatchObject([1, [unsure, unsure]])
  })

  test('a reminder task is judged by its own completion rule, and a rejected completion spawns no fix task', async () => {
    let refusal = 550
    const mails = await mailServer({ react: () => refusal })
    const { id, north } = await triageWithUnits()
    await work()
    await expect(answerQuestion(team.li, north.id, { finding: 'perhaps' })).rejects.toMatchObject({
      kind: 'invalid',
    })
    await timePasses()
    await work()
    expect(await deliveries()).toMatchObject([
      { state: 'failed', tries: 1, errorJson: expect.stringContaining('/answer/[hidden]') },
    ])

    refusal = undefined
    const clicks = await Promise.all([remindUnits(team.li, id, {}), remindOfQuestion(team.li, north.id)])
    expect(clicks[0].queued + clicks[1].queued).toBe(1)
    expect(clicks[0].unreached).toEqual(['South'])
    await work()
    await timePasses()
    await work()
    expect((await deliveries()).map(({ state }) => state)).toEqual(['failed', 'delivered'])
    expect([mails.length, await db().question.count({ where: { runId: id, state: 'open' } })]).toEqual([1, 3])

    await remindOfQuestion(team.li, north.id)
    await answerQuestion(team.li, north.id, NO)
    await work()
    expect([mails.length, (await deliveries()).at(-1).state]).toEqual([1, 'dropped'])
  })

  test('an approval is asked once, and sending the report back asks nothing of anyone', async () => {
    const mails = await mailServer()
    const id = await editionIn('review', (await openTriage('CVE-2026-40887')).id)
    await work()
    expect(mails.flatMap(({ to }) => to).sort()).toEqual([BOSS, LI, WU])
    expect(mails[0].text).toContain(`/reports/${id}`)
    expect((await getInbox(team.li)).approvals).toMatchObject([{ id }])
    await decideEdition(team.li, id, await seen(id, { approve: false, comment: 'Name the hosts.' }))
    await work()
    expect([(await deliveries()).length, (await getInbox(team.li)).approvals]).toEqual([3, []])
  })

  test('a test run notifies nobody', async () => {
    await Promise.all([mailServer(), chatGroup()])
    const { id, runId } = await ask({ assignee: LI })
    await db().run.update({ where: { id: runId }, data: { purpose: 'test' } })
    await assignQuestion(team.li, id, { assignee: WU, due: inHours(1).toISOString() })
    await expect(remindOfQuestion(team.li, id)).rejects.toMatchObject({ code: 'test-run' })
    await work(inHours(2))
    expect([await deliveries(), (await getInbox(team.li)).counts.all]).toEqual([[], 0])
  })

  test('users’ text starts no header', async () => {
    const mails = await mailServer()
    const { id } = await openTriage('CVE-2026-40887')
    await db().triage.update({ where: { runId: id }, data: { vulnerabilityId: '漏洞\r\nBcc: a@b.example' } })
    await remindOfQuestion(team.li, (await getInbox(team.li)).items[0].id)
    await work()
    expect(mails[0].subject).toBe('[Paicha] Reminder: 漏洞 Bcc: a@b.example')
    expect(mails[0].headers).not.toHaveProperty('bcc')
  })

  test('that wait out an outage call nothing overdue whose date was put off, nor “soon” what has passed', async () => {
    const port = await freePort()
    await saveChannel(COMMAND_LINE, null, mailAt(port))
    await setTiming(COMMAND_LINE, {
      remindHoursBefore: 2,
      escalateHoursAfter: 3,
      escalateTo: BOSS,
      linkDays: 7,
    })
    const [putOff, late] = [await ask({ assignee: LI }), await ask({ assignee: WU })]
    for (const { id } of [putOff, late])
      await db().question.update({ where: { id }, data: { createdAt: inHours(-20), dueAt: inHours(-10) } })
    for (const hours of [-20, -11, -9, -6]) await announceOccasions(inHours(hours))
    await deliverDue()
    await assignQuestion(team.li, putOff.id, { due: inHours(100).toISOString() })
    const mails = await mailServer({ port })
    await work()
    expect(heard(mails)).toEqual([
      'boss: Overdue and escalated',
      'li: Questions to answer',
      'wu: Now due',
      'wu: Questions to answer',
    ])
  })

  test('for someone who has left, or a role that nobody holds, go to those who can step in', async () => {
    const mails = await mailServer()
    await setTiming(COMMAND_LINE, {
      remindHoursBefore: 0,
      escalateHoursAfter: 3,
      escalateTo: WU,
      linkDays: 7,
    })
    const { id } = await ask({ assignee: WU })
    await db().question.update({ where: { id }, data: { dueAt: inHours(1) } })
    await work()
    expect(heard(mails)).toEqual(['wu: Questions to answer'])
    onTestFinished(async () => {
      await db().user.updateMany({ data: { role: 'analyst', deactivatedAt: null } })
    })
    await db().user.update({ where: { id: BOSS }, data: { role: 'admin' } })
    await db().user.update({ where: { id: WU }, data: { deactivatedAt: new Date() } })
    await ask({ assignee: 'editor' })
    await work(inHours(5))
    expect(heard(mails)).toEqual([
      'boss: Now due',
      'boss: Overdue and escalated',
      'boss: Questions to answer',
    ])
  })

  test('a unit’s follow-up questions are announced once, though they were opened moments apart', async () => {
    const mails = await mailServer()
    const { id: runId, north } = await triageWithUnits()
    await answerQuestion(team.li, north.id, { ...YES, hosts: [{ host: 'north-web' }] })
    const first = await db().question.findFirst({ where: { runId, unitId: north.unitId, state: 'open' } })
    await db().question.update({ where: { id: first.id }, data: { createdAt: inHours(-0.1) } })
    for (const hours of [0.2, 0.3]) await work(inHours(hours))
    expect(mails).toHaveLength(1)
  })

  test('a fault in the database is tried again before the mail has gone, and not after', async () => {
    const mails = await mailServer()
    await triageWithUnits()
    async function workWithoutWriting(table: string): Promise<void> {
      await db().$executeRawUnsafe(`ALTER TABLE "${table}" ADD CONSTRAINT broken CHECK (false) NOT VALID`)
      await work()
      await db().$executeRawUnsafe(`ALTER TABLE "${table}" DROP CONSTRAINT broken`)
      await timePasses()
    }
    await workWithoutWriting('AnswerLink')
    expect([mails.length, await deliveries()]).toMatchObject([0, [{ state: 'pending', tries: 1 }]])
    await workWithoutWriting('AuditEvent')
    await work()
    expect([mails.length, await deliveries()]).toMatchObject([1, [{ state: 'delivered' }]])
  })
})

describe('a channel', () => {
  test('keeps its password sealed, and for the same server only', async () => {
    const login = { user: 'paicha', password: 'smtp pass phrase' }
    const mails = await mailServer({ login }, login)
    const [{ id, port }] = await listChannels()
    const change = (rest) => saveChannel(COMMAND_LINE, id, mailAt(port, { user: 'paicha', ...rest }))
    await change({ language: 'zh' })
    await testChannel({ ...team.li, role: 'admin' }, id)
    expect(mails).toMatchObject([{ to: [LI], subject: '【排查】测试消息' }])
    expect(await dump()).not.toContain(login.password)
    await expect(change({ port: 1 })).rejects.toThrow('Enter the password')
    await change({ password: 'wrong' })
    await expect(testChannel(COMMAND_LINE, id)).rejects.toThrow('535')
    await change({ ...login, security: 'starttls' })
    await expect(testChannel(COMMAND_LINE, id)).rejects.toThrow('STARTTLS')
    expect(mails).toHaveLength(1)
  })

  test('shows a refusal that came with HTTP 200, and reaches only allowed hosts', async () => {
    const [mails, chat] = [
      await mailServer(),
      await chatGroup('{"errcode":93000,"errmsg":"bad robot-key-123456"}'),
    ]
    const channels = await listChannels()
    await expect(testChannel(COMMAND_LINE, channels[1].id)).rejects.toThrow('93000 bad [hidden]')
    await setNetwork(COMMAND_LINE, { allowedHosts: [] })
    for (const { id } of channels)
      await expect(testChannel(COMMAND_LINE, id)).rejects.toThrow('Settings → Network')
    expect([mails.length, chat.length]).toEqual([0, 1])
  })
})
