import { describe, expect, onTestFinished, test } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { getInbox } from '@/lib/report/editions/inbox'
import { answerFlaws } from '@/lib/triage/notices/answer-flaws'
import { sendNotice } from '@/lib/triage/notices/send-notice'
import { startFlaw } from '@/lib/triage/notices/start-notice'
import { getBoard } from '@/lib/triage/units/board'
import { listUnits, updateUnit } from '@/lib/triage/units/units'
import { formWith, refused, send } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import {
  ask,
  BOSS,
  chatGroup,
  dump,
  inHours,
  LI,
  mailServer,
  NO,
  setUpInbox,
  team,
  tokenOf,
  triageWithUnits,
  WU,
  work,
} from '@/test/inbox'
import { ANALYST, drive } from '@/test/runs'
import { confirmNotice, none, openNodes } from '@/test/sent-notice'
import { assignQuestion } from './assign'
import { answerFlawsThroughLink, answerThroughLink, viewLink } from './link-holder'
import { createLink, revokeLink } from './links'
import { listUndelivered } from './matter'
import { setNoticeDue, setUnitDue } from './move-due'
import { remindNoticeUnits, remindUnits } from './remind'
import { getSending } from './sending'
import { getThread } from './threads'
import { listNoticeLinks } from './unit-links'

useDatabase()
setUpInbox()

const LEDGER = [
  'unit,host,product,version,exposure,owner',
  'North,north-gate,Acme Gate,1.0,yes,Zhao',
  'South,south-gate,Acme Gate,1.1,no,Qian',
  ',head-gate,Acme Gate,1.2,no,Sun',
].join('\n')

async function sent(options = {}) {
  const [notice, [north, south]] = [await confirmNotice(options), await listUnits()]
  await sendNotice(ANALYST, notice.id, { unitIds: [north.id, south.id], due: inHours(24).toISOString() })
  return { ...notice, north: north.id, south: south.id }
}

const tokens = async (id) => (await listNoticeLinks(ANALYST, id)).links.map(({ url }) => tokenOf(url))
const endOf = async ({ url }) => (await viewLink(tokenOf(url))).ended?.code

describe('a unit that is sent a notice', () => {
  test('gets one message with every flaw, and the same link in each reminder and in the copied list', async () => {
    const [mails, chat] = [await mailServer(), await chatGroup()]
    const { id, runIds, north } = await sent({ driven: false })
    await drive(runIds[0])
    await work()
    expect(mails).toEqual([])
    for (const runId of runIds) await drive(runId)
    await work()
    expect(mails).toMatchObject([
      { to: ['it@north.example'], subject: '[Paicha] Questions to answer: Three flaws' },
    ])
    expect(mails[0].text).toMatch(
      /1\. Acme Gate flaw.*Affected versions: < 2\.0.*Conditions: Only with writes enabled.*2\. Borg.*3\. Cobalt/s,
    )
    expect(chat).toMatchObject([{ body: expect.stringMatching(/North · 3 个漏洞.*South · 3 个漏洞/) }])

    await answerFlaws(ANALYST, id, { unitId: north, answers: none([runIds[0]]) })
    expect(await remindNoticeUnits(team.li, id, {})).toEqual({ queued: 2, unreached: ['South'] })
    expect((await remindUnits(team.li, runIds[2], {})).queued).toBe(0)
    await work()
    await work(inHours(21))
    expect(mails.map(({ subject }) => /] (.*?):/.exec(subject)[1])).toEqual([
      'Questions to answer',
      'Reminder',
      'Due soon',
    ])
    expect(mails[1].text).not.toContain('Acme')
    const [token] = await tokens(id)
    expect(mails.map(({ link }) => tokenOf(link))).toEqual([token, token, token])
    expect((await dump()) + JSON.stringify(chat)).not.toContain(token)
  })

  test('sees its own matches and nobody else’s, and answers many flaws through its link', async () => {
    const { id, runIds, north, south } = await sent({ ledger: LEDGER, unstarted: 2 })
    const [token] = await tokens(id)
    const view = await viewLink(token)
    expect(view.reply.flaws).toMatchObject([
      { hosts: [{ host: 'north-gate', exposure: 'yes' }] },
      { hosts: [] },
    ])
    expect(JSON.stringify(view)).not.toMatch(/south|head-gate|Zhao/i)

    const answer = (answers) =>
      answerFlawsThroughLink(token, { name: '李工', phone: '5550100', answers, unitId: south, correct: true })
    expect((await answer(none(runIds.slice(0, 2)))).flaws).toMatchObject([
      { error: { code: 'justification-needed' } },
      { outcome: 'answered' },
    ])
    expect((await answer(none([runIds[1]], { finding: 'yes' }))).flaws).toMatchObject([
      { error: { code: 'already-answered' } },
    ])
    expect(await answer(none([runIds[0]], { justification: 'Retired in March' }))).toMatchObject({ open: 0 })
    expect((await openNodes(runIds.slice(0, 2), south)).map(({ length }) => length)).toEqual([5, 1])
    expect(await viewLink(token)).toMatchObject({
      ended: { code: 'link-used' },
      reply: { respondent: { name: '李工', phone: '5550100' } },
    })

    const late = await startFlaw(ANALYST, id, 2)
    await drive(late)
    const upload = (runId) =>
      send(`POST /answer/${token}/attachments?runId=${runId}`, {
        as: null,
        body: formWith(new Uint8Array(3), 'a.log'),
      })
    await refused(upload(runIds[0]), 403, 'not-on-link')
    const attachments = [(await (await upload(late)).json()).id]
    const { id: questionId } = await db().question.findFirst({ where: { runId: late, unitId: north } })
    expect(
      await answerThroughLink(token, { questionId, name: 'Al', values: { ...NO, attachments } }),
    ).toEqual({ open: 0 })
  })

  test('has another link once the first is revoked, or its address has changed', async () => {
    const mails = await mailServer()
    const { id, runIds, north } = await sent()
    await work()
    const question = await db().question.findFirst({ where: { runId: runIds[2], unitId: north } })
    const { links, deliveries } = await getThread(team.li, question.id)
    expect([links.length, deliveries.length]).toEqual([1, 1])
    await revokeLink(team.li, links[0].id)
    const [second] = (await listNoticeLinks(ANALYST, id)).links
    expect([await endOf({ url: mails[0].link }), await endOf(second)]).toEqual(['link-revoked', undefined])
    await remindNoticeUnits(team.li, id, {})
    await work()
    onTestFinished(
      async () => void (await updateUnit(ANALYST, north, { name: 'North', email: 'it@north.example' })),
    )
    await updateUnit(ANALYST, north, { name: 'North', email: 'new@north.example' })
    await work()
    expect(mails.slice(2)).toMatchObject([{ to: ['new@north.example'] }])
    expect([await endOf(second), await endOf({ url: mails[2].link })]).toEqual(['link-revoked', undefined])
  })

  test('is one entry in the inbox, where the notice’s report asks nothing', async () => {
    const { id, runIds, north, south } = await sent()
    await db().question.updateMany({ where: { unitId: north }, data: { assignee: LI } })
    await db().question.updateMany({ where: { unitId: south }, data: { assignee: WU } })
    await answerFlaws(ANALYST, id, { answers: none(runIds) })
    for (const runId of runIds) await drive(runId)
    expect(await getInbox(team.li)).toMatchObject({
      items: [
        { title: { en: 'Three flaws' }, notice: { id, flaws: 3 }, path: `/notices/${id}/units/${north}` },
      ],
      counts: { mine: 1, all: 2 },
    })
  })

  test('has one due date, however it is moved, hears of the move once, and keeps its link', async () => {
    const mails = await mailServer()
    const { id, runIds, north } = await sent()
    await work()
    const question = await db().question.findFirst({ where: { runId: runIds[1], unitId: north } })
    const moves = [
      (due) => assignQuestion(team.li, question.id, { due }),
      (due) => setUnitDue(team.li, runIds[2], north, { due }),
      (due) => setNoticeDue(team.li, id, { due, unitIds: [north] }),
    ]
    for (const [at, move] of moves.entries()) {
      const due = inHours(1000 * (at + 1))
      for (const _click of [1, 2]) await move(due.toISOString())
      await work()
      const [where, select] = [{ runId: { in: runIds }, unitId: north }, { dueAt: true }]
      expect([
        ...(await db().question.findMany({ where, select })),
        ...(await db().triageUnit.findMany({ where, select })),
        await db().noticeUnit.findFirst({ where: { noticeId: id, unitId: north }, select }),
      ]).toEqual(Array(7).fill({ dueAt: due }))
      expect(mails.slice(at + 1)).toMatchObject([
        { subject: expect.stringContaining('due date has changed'), link: mails[0].link },
      ])
      expect((await viewLink(tokenOf(mails[0].link))).reply.expiresAt > due.toISOString()).toBe(true)
    }
    expect((await getBoard(runIds[0])).units[1].dueAt < inHours(25).toISOString()).toBe(true)
  })

  test('is no longer shown as unreached once a mail has arrived', async () => {
    let refusal = 550
    await mailServer({ react: () => refusal })
    const { id, runIds, north } = await sent()
    await work()
    expect([await listUndelivered(runIds[2]), (await getSending(id)).undelivered]).toEqual([
      [north],
      ['North'],
    ])
    refusal = undefined
    await remindNoticeUnits(team.li, id, {})
    await work()
    expect(await listUndelivered(runIds[2])).toEqual([])
  })
})

describe('a question', () => {
  test('whose date is put off tells its assignee, and keeps its link alive', async () => {
    const [mails, { id }] = [await mailServer(), await ask({ assignee: WU })]
    const link = await createLink({ ...team.li, role: 'admin' }, id, { days: 1 })
    await work()
    const due = inHours(500).toISOString()
    await assignQuestion({ ...team.li, role: 'admin' }, id, { due })
    await work()
    expect(mails[1]).toMatchObject({ to: [WU], subject: expect.stringContaining('due date has changed') })
    expect((await viewLink(tokenOf(link.url))).content.expiresAt > due).toBe(true)
  })

  test('that is handed on revokes the links that were made for it, but not its unit’s contact’s', async () => {
    const mails = await mailServer()
    const { own, north, south } = await triageWithUnits()
    await work()
    const links = [
      await createLink(team.li, own.id, { days: 1 }),
      await createLink(team.li, north.id, { days: 1, wholeUnit: true }),
      await createLink(team.li, south.id, { days: 1 }),
      { url: mails[0].link },
    ]
    for (const { id } of [own, north]) await assignQuestion(team.li, id, { assignee: WU })
    expect(await Promise.all(links.map(endOf))).toEqual([
      'link-revoked',
      'link-revoked',
      undefined,
      undefined,
    ])
  })

  test('whose assignee has left is in the inbox of those who can take it over', async () => {
    const [{ id }, { north }] = [await ask({ assignee: WU }), await triageWithUnits()]
    await db().question.updateMany({ where: { id: { not: id }, state: 'open' }, data: { assignee: BOSS } })
    await db().question.update({ where: { id: north.id }, data: { assignee: WU } })
    const listed = async (role) => (await getInbox({ ...team.li, role })).items.map((each) => each.id)
    expect(await listed('admin')).toEqual([])
    onTestFinished(async () => void (await db().user.updateMany({ data: { deactivatedAt: null } })))
    await db().user.update({ where: { id: WU }, data: { deactivatedAt: new Date() } })
    expect([await listed('admin'), await listed('analyst')]).toEqual([[north.id, id], [north.id]])
  })
})
