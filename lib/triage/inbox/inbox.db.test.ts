import { describe, expect, test } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { addAttachment } from '@/lib/engine/questions/attachments'
import { db } from '@/lib/platform/db/client'
import { getInbox } from '@/lib/report/editions/inbox'
import { setHosts } from '@/lib/triage/cases/change-case'
import { addUnits, updateUnit } from '@/lib/triage/units/units'
import { formWith, refused, send } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import {
  ask,
  chatGroup,
  deliveries,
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
  YES,
} from '@/test/inbox'
import { ANALYST } from '@/test/runs'
import { assignQuestion } from './assign'
import { answerThroughLink, viewLink } from './link-holder'
import { createLink, revokeLink } from './links'
import { addComment, getThread } from './threads'

useDatabase()
setUpInbox()

describe('the inbox', () => {
  test('has my own, my groups’ and unassigned questions, overdue first, and queues nothing with no channel', async () => {
    const [free, ours, mine, theirs] = [await ask(), await ask(), await ask(), await ask({ assignee: WU })]
    await assignQuestion(ANALYST, ours.id, { assignee: team.group, due: '2099-01-01' })
    await assignQuestion(ANALYST, mine.id, { assignee: LI, due: '2020-01-01' })
    expect(await getInbox(team.li)).toMatchObject({
      items: [{ id: mine.id, overdue: true }, { id: ours.id, assigneeName: { en: 'Ops' } }, { id: free.id }],
      counts: { mine: 3, all: 4 },
    })
    expect((await getInbox({ ...team.li, role: 'viewer' })).total).toBe(0)
    await assignQuestion(ANALYST, mine.id, { assignee: WU })
    await expect(assignQuestion(team.li, theirs.id, { assignee: LI })).rejects.toMatchObject({
      code: 'not-assignee',
    })
    await expect(createLink(team.li, theirs.id, { days: 1 })).rejects.toMatchObject({ code: 'not-assignee' })
    await expect(assignQuestion(team.li, free.id, { assignee: 'x@y.z' })).rejects.toMatchObject({
      code: 'unknown-assignee',
    })
    await work()
    expect([await deliveries(), await db().occasion.count()]).toEqual([[], 0])
  })

  test('keeps a comment as typed, with its evidence, and the question open', async () => {
    const { id, runId } = await ask()
    const file = await addAttachment(team.li, runId, { name: 'waf.log', bytes: new Uint8Array(3) })
    await addComment(team.li, id, { text: 'a\0<b>', attachmentIds: [file.id] })
    await expect(addComment(team.li, id, { text: ' ' })).rejects.toThrow('needs a text or a file')
    expect(await getThread(team.li, id)).toMatchObject({
      open: true,
      comments: [{ by: 'li', text: 'a\0<b>', files: [file] }],
    })
  })
})

describe('an answer link', () => {
  test('is mailed to the unit alone, shows only its part, and takes its later questions', async () => {
    const [mails, chat] = [await mailServer({}, { language: 'zh' }), await chatGroup()]
    const { id, own, north, south } = await triageWithUnits()
    await setHosts(ANALYST, id, [{ host: 'head-office-db', status: 'unknown', exposure: 'unknown' }], 0)
    await work()
    expect(mails).toMatchObject([{ to: ['it@north.example'], subject: '【排查】请反馈：CVE-2026-40887' }])
    expect(chat).toMatchObject([{ body: expect.stringMatching(/North.*South/) }])
    const [token, before] = [tokenOf(mails[0].link), await dump()]
    expect(before + JSON.stringify(chat)).not.toContain(token)
    expect(before).not.toContain('robot-key')

    const view = await viewLink(token)
    expect(await dump()).toBe(before)
    expect(view.content).toMatchObject({ unit: 'North', open: [{ id: north.id }] })
    expect(view.content.open[0].guidance).not.toEqual([])
    expect(JSON.stringify(view)).not.toMatch(/head-office-db|South/)
    const answer = (questionId, values) => answerThroughLink(token, { questionId, name: '李工', values })
    for (const other of [own, south])
      await expect(answer(other.id, NO)).rejects.toMatchObject({ code: 'not-on-link' })
    expect(await answer(north.id, { ...YES, hosts: [{ host: 'north-web' }] })).toEqual({ open: 4 })
    const { open, hosts } = (await viewLink(token)).content
    expect(hosts).toMatchObject([{ host: 'north-web' }])
    expect(await answer(open[0].id, { finding: 'unknown' })).toEqual({ open: 3 })
    expect(await db().question.findUnique({ where: { id: north.id } })).toMatchObject({
      answeredByName: '李工（经链接）',
    })

    await work()
    expect(mails).toHaveLength(1)
    await work(inHours(1))
    expect(mails).toHaveLength(2)
  })

  test('that is used, expired or revoked says so and records nothing more', async () => {
    const { id } = await ask()
    const [used, expired, revoked] = await Promise.all(
      [1, 2, 3].map((days) => createLink(team.li, id, { days })),
    )
    await db().answerLink.update({ where: { id: expired.id }, data: { expiresAt: new Date(0) } })
    await revokeLink(team.li, revoked.id)
    const post = ({ url }) =>
      send(`POST /answer/${tokenOf(url)}`, { as: null, json: { questionId: id, name: 'Al', values: NO } })
    for (const [link, code] of [
      [expired, 'link-expired'],
      [revoked, 'link-revoked'],
    ]) {
      await refused(post(link), 409, code)
      expect(await viewLink(tokenOf(link.url))).toMatchObject({ ended: { code }, content: null })
    }
    await refused(post({ url: 'wrong' }), 404, 'link-not-found')
    const twice = await Promise.all([post(used), post(used)])
    expect(twice.map(({ status }) => status).sort()).toEqual([200, 409])
    await refused(post(used), 409, 'link-used')
    expect(
      await db().auditEvent.count({ where: { actorId: `link:${used.id}`, actorName: 'Al (via link)' } }),
    ).toBe(1)
  })

  test('takes evidence within its limits', async () => {
    const link = await createLink(team.li, (await ask()).id, { days: 1 })
    const upload = (bytes) =>
      send(`POST /answer/${tokenOf(link.url)}/attachments`, {
        as: null,
        body: formWith(new Uint8Array(bytes), 'a.log'),
      })
    await db().answerLink.update({ where: { id: link.id }, data: { uploads: LIMITS.linkUploads - 1 } })
    await refused(upload(LIMITS.linkUploadBytes + 1), 413, 'too-large')
    expect(await (await upload(3)).json()).toEqual({ id: expect.any(String), fileName: 'a.log', size: 3 })
    await refused(upload(3), 413, 'too-many-files')
  })

  test('records a name without the invisible marks that would disguise it', async () => {
    const { id } = await ask()
    const token = tokenOf((await createLink(team.li, id, { days: 1 })).url)
    const answer = (name) => answerThroughLink(token, { questionId: id, name, values: NO })
    await expect(answer('\u200B\u2060')).rejects.toThrow('must not be blank')
    await answer('boss\u202E')
    expect(await db().question.findUnique({ where: { id } })).toMatchObject({
      answeredByName: 'boss (via link)',
    })
  })

  test('that was mailed ends when the contact’s address is changed, and the new address gets its own', async () => {
    const mails = await mailServer()
    const { north } = await triageWithUnits()
    const handedOver = await createLink(team.li, north.id, { days: 1, wholeUnit: true })
    await work()
    for (const _click of [1, 2])
      await updateUnit(ANALYST, north.unitId, { name: 'North', email: 'new@north.example' })
    await work()
    // Pasting the list again is the other way to change it.
    await addUnits(ANALYST, { text: 'North, it@north.example' })
    await work()
    expect(mails.map(({ to }) => to[0])).toEqual([
      'it@north.example',
      'new@north.example',
      'it@north.example',
    ])
    const urls = [...mails.map(({ link }) => link), handedOver.url]
    const views = await Promise.all(urls.map((url) => viewLink(tokenOf(url))))
    expect(views.map(({ ended }) => ended?.code)).toEqual([
      'link-revoked',
      'link-revoked',
      undefined,
      undefined,
    ])
  })

  test('goes to the corrected address after the first one bounced', async () => {
    let refusal = 550
    const mails = await mailServer({ react: () => refusal })
    const { north } = await triageWithUnits()
    await work()
    expect(await deliveries()).toMatchObject([{ state: 'failed' }])
    refusal = undefined
    await updateUnit(ANALYST, north.unitId, { name: 'North', email: 'right@north.example' })
    await work()
    expect(mails.map(({ to }) => to[0])).toEqual(['right@north.example'])
  })
})
