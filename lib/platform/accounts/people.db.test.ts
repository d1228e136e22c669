import { createHmac } from 'node:crypto'
import { parse } from 'csv-parse/sync'
import { beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { listEvents } from '@/lib/ops/audit/events'
import { exportEvents } from '@/lib/ops/audit/export'
import { installationSecret } from '@/lib/platform/config/secret'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { listOpenQuestions } from '@/lib/triage/inbox/list'
import { useDatabase } from '@/test/database'
import { ASK, answer, drive, startWorkflow } from '@/test/runs'
import { assigneeChoices, nameOfAssignee, peopleOf } from './assignees'
import { CLIENT_HEADER } from './client-address'
import { deleteGroup, listGroups, saveGroup } from './groups'
import { COMMAND_LINE } from './roles'
import { actorOfSession, changePassword, signIn } from './sessions'
import { createFirstAdmin, pendingSetupCode } from './setup'
import { actorOfToken, createOwnToken, createTokenFor } from './tokens'
import { limitTries, TRY_LIMITS } from './try-limit'
import { activeActor, hashOf, renameUser, resetPassword, setActive, setRole, storePassword } from './users'

const PASSWORD = 'a long enough phrase'
let hash: string

useDatabase()
beforeAll(async () => {
  hash = await hashOf(PASSWORD)
})
beforeEach(() =>
  db().$transaction([
    db().user.deleteMany(),
    db().group.deleteMany(),
    db().signInTry.deleteMany(),
    db().auditEvent.deleteMany(),
  ]),
)

async function addUser(name, role = 'analyst') {
  await db().user.create({ data: { id: name, name, email: `${name}@example.test`, role } })
  await storePassword(db(), name, hash)
  return activeActor(name)
}

const from = (client) => new Headers({ [CLIENT_HEADER]: client })
const enter = (name, password = PASSWORD, client = '192.0.2.1') =>
  signIn(from(client), `${name}@example.test`, password)
const refusal = (work) =>
  work.then(
    () => null,
    ({ code, message }) => ({ code, message }),
  )
const logged = async (query = {}) => (await listEvents(COMMAND_LINE, query)).events

async function sessionOf(userId) {
  await enter(userId)
  const { token } = await db().session.findFirstOrThrow({ where: { userId } })
  const signature = createHmac('sha256', installationSecret()).update(token).digest('base64')
  return new Headers({ cookie: `paicha.session_token=${encodeURIComponent(`${token}.${signature}`)}` })
}

/** Failures at once, without the cost of hashing. */
function fail(count, accountOf, client = null) {
  const failure = { action: 'sign-in.failed', subjectId: 'unknown' }
  return Promise.all(
    Array.from({ length: count }, (_, n) =>
      refusal(limitTries({ account: accountOf(n), client, failure }, async () => false)),
    ),
  )
}

describe('people', () => {
  it('lose their sessions and tokens when deactivated, and may come back', async () => {
    const li = await addUser('li')
    const [session, token] = [await sessionOf('li'), await createOwnToken(li, 'SOAR')]
    expect(await actorOfSession(session)).toMatchObject({ id: 'li' })
    await setActive(COMMAND_LINE, 'li', false)
    expect([await actorOfSession(session), await actorOfToken(token)]).toEqual([null, null])
    expect(await refusal(enter('li'))).toMatchObject({ code: 'wrong-credentials' })
    expect(await refusal(createTokenFor(COMMAND_LINE, li))).toMatchObject({ code: 'user-deactivated' })
    expect(await peopleOf(li.email)).toEqual([])
    await setActive(COMMAND_LINE, 'li', true)
    await enter('li')
    expect([await actorOfSession(session), await actorOfToken(token)]).toEqual([null, null])
  })

  it('keep their old name in the log', async () => {
    await createOwnToken(await addUser('li'), 'SOAR')
    await renameUser(COMMAND_LINE, 'li', { name: '李明' })
    expect(await activeActor('li')).toMatchObject({ name: '李明' })
    expect(await logged({ person: 'LI@example.test' })).toMatchObject([{ person: { name: 'li' } }])
  })

  it('keep an admin when two remove each other at once', async () => {
    const [li, wang] = [await addUser('li', 'admin'), await addUser('wang', 'admin')]
    const refusals = await Promise.all([
      refusal(setActive(li, 'wang', false)),
      refusal(setRole(wang, 'li', 'viewer')),
    ])
    expect(refusals.filter(Boolean)).toMatchObject([{ code: 'last-admin' }])
    expect(await peopleOf('admin')).toHaveLength(1)
  })
})

describe('a group', () => {
  it('gets the question that names it, also after a rename, and only its members answer', async () => {
    const [, wang] = [await addUser('li'), await addUser('wang')]
    const id = await saveGroup(COMMAND_LINE, null, { name: 'Net Ops', memberIds: ['li'] })
    const run = await drive(await startWorkflow({ q: { ...ASK, assignee: 'group:Net Ops' } }))
    await saveGroup(COMMAND_LINE, id, { name: '网络组', memberIds: ['li'] })
    const li = await activeActor('li')
    expect((await listOpenQuestions(li)).items).toMatchObject([{ runId: run.id }])
    expect((await listOpenQuestions(wang)).total).toBe(0)
    expect(await nameOfAssignee(`group:${id}`)).toMatchObject({ zh: '网络组' })
    expect(await refusal(answer(run.id, 'q', { finding: 'no' }, wang))).toEqual({
      code: 'not-assignee',
      message: 'This question is for a group that you are not in.',
    })
    expect(await refusal(deleteGroup(COMMAND_LINE, id))).toMatchObject({ code: 'group-in-use' })
    await answer(run.id, 'q', { finding: 'no' }, li)
    await db().unit.create({ data: { name: 'East', key: 'east', assignee: `group:${id}` } })
    expect((await refusal(deleteGroup(COMMAND_LINE, id))).message).toContain('East')
    await db().unit.deleteMany()
    await deleteGroup(COMMAND_LINE, id)
    expect(await listGroups()).toEqual([])
  })

  it('refuses a repeated name and a missing person, and keeps a deactivated member’s place', async () => {
    await addUser('li')
    const save = (id, name, memberIds) => saveGroup(COMMAND_LINE, id, { name, memberIds })
    const id = await save(null, 'Ops', ['li'])
    expect(await refusal(save(null, 'ＯＰＳ', []))).toMatchObject({ code: 'group-exists' })
    expect(await refusal(save(id, 'Ops', ['nobody']))).toMatchObject({ code: 'user-not-found' })
    await setActive(COMMAND_LINE, 'li', false)
    expect((await assigneeChoices()).map(({ value }) => value)).toEqual([
      `group:${id}`,
      'analyst',
      'editor',
      'admin',
    ])
    await save(id, 'Ops', [])
    await setActive(COMMAND_LINE, 'li', true)
    expect(await peopleOf(`group:${id}`)).toMatchObject([{ id: 'li' }])
  })
})

describe('failed tries', () => {
  const { perAccount, perClient } = TRY_LIMITS

  it('lock an account, existing or not, however many come at once, until a reset', async () => {
    await addUser('li')
    for (const name of ['li', 'nobody']) {
      const refusals = await fail(perAccount + 5, () => `${name}@example.test`)
      expect(refusals.filter(Boolean)).toHaveLength(5)
      expect(await refusal(enter(` ${name.toUpperCase()}`))).toEqual({
        code: 'too-many-tries',
        message: 'Too many failed tries. Wait 15 minutes and try again.',
      })
    }
    await resetPassword(COMMAND_LINE, 'li', 'another long phrase')
    await enter('li', 'another long phrase')
  })

  it('lock a client and no other, and lapse', async () => {
    await addUser('li')
    await fail(perClient, String, '192.0.2.1')
    const age = (minutes) =>
      db().signInTry.updateMany({ data: { at: new Date(Date.now() - minutes * 60_000) } })
    await age(12)
    expect((await refusal(enter('li'))).message).toContain('Wait 3 minutes')
    await enter('li', PASSWORD, '192.0.2.2')
    await age(15.1)
    await enter('li')
    expect(await db().signInTry.count()).toBe(0)
  })

  it('count at the change of password', async () => {
    await addUser('li')
    const session = await sessionOf('li')
    await fail(perAccount - 1, () => 'li@example.test')
    expect(await refusal(changePassword(session, 'a slip', PASSWORD))).toMatchObject({
      code: 'wrong-credentials',
    })
    expect(await refusal(changePassword(session, PASSWORD, PASSWORD))).toMatchObject({
      code: 'too-many-tries',
    })
  })

  it('at the setup code keep out only the client that made them', async () => {
    const [code, account] = [
      await pendingSetupCode(),
      { name: 'li', email: 'li@example.test', password: PASSWORD },
    ]
    for (let n = 0; n < perAccount; n++) await refusal(createFirstAdmin('wrong', account, '192.0.2.1'))
    expect(await refusal(createFirstAdmin(code, account, '192.0.2.1'))).toMatchObject({
      code: 'too-many-tries',
    })
    await createFirstAdmin(code, account, '192.0.2.2')
  })

  it('are logged beside the successes, without what was typed', async () => {
    await addUser('li')
    expect(await refusal(signIn(from('192.0.2.1'), 'hunter2\0', 'x'))).toEqual(
      await refusal(enter('li', 'hunter2')),
    )
    await enter('li')
    const events = await logged({ action: 'sign-in' })
    expect(events).toMatchObject([
      { action: 'sign-in.succeeded', person: { id: 'li' }, detail: { client: '192.0.2.1' } },
      { action: 'sign-in.failed', person: { id: null }, subject: { href: '/settings/people#li' } },
      { action: 'sign-in.failed', subject: { name: { en: 'No account' } } },
    ])
    expect(JSON.stringify([events, await db().signInTry.findMany()])).not.toContain('hunter2')
  })
})

describe('the audit log', () => {
  const EVENT = { actorName: '=1+1', action: 'thing.was-done', subjectId: 'a' }

  it('pages without a gap or a repeat while it grows, and exports every row as text', async () => {
    await db().auditEvent.createMany({ data: Array(1001).fill(EVENT) })
    const first = await listEvents(COMMAND_LINE, {})
    await db().auditEvent.create({ data: { ...EVENT, action: 'things.other' } })
    const ids = [...first.events, ...(await logged({ before: first.next }))].map(({ id }) => Number(id))
    expect(ids).toEqual(Array.from({ length: 100 }, (_, n) => ids[0] - n))
    const file = await new Response(await exportEvents(COMMAND_LINE, { action: 'thing', lang: 'zh' })).text()
    const rows = parse(file, { columns: true })
    expect(rows).toHaveLength(1001)
    expect(rows[1000]).toMatchObject({ 操作人: "'=1+1", 操作: 'Thing was done' })
  })

  it('filters by the organisation’s days and by subject, and names a bad filter', async () => {
    const times = [
      '2026-03-01T15:59:59.999Z',
      '2026-03-01T16:00:00Z',
      '2026-03-02T15:59:59.999Z',
      '2026-03-02T16:00:00Z',
    ]
    await db().auditEvent.createMany({ data: times.map((at, n) => ({ ...EVENT, at, subjectId: `s${n}` })) })
    expect(await logged({ from: '2026-03-02', to: '2026-03-02' })).toMatchObject([
      { subject: { id: 's2' } },
      { subject: { id: 's1' } },
    ])
    expect(await logged({ subject: 's3', person: '=1+1' })).toHaveLength(1)
    expect((await refusal(logged({ from: '2026-02-30' }))).message).toContain('from: must be a date')
    expect(await refusal(logged({ from: '2026-03-02', to: '2026-03-01' }))).toMatchObject({
      code: 'invalid-dates',
    })
  })

  it('neither stores nor shows a secret in a detail', async () => {
    const detail = {
      input: { apiKey: 'hunter2' },
      url: 'https://me:hunter2@a.test/?access_token=hunter2&x=1',
    }
    await audit(db(), COMMAND_LINE, 'thing.done', 'a', detail)
    expect((await db().auditEvent.findFirstOrThrow()).detailJson).not.toContain('hunter2')
    await db().auditEvent.create({ data: { ...EVENT, detailJson: JSON.stringify(detail) } })
    expect((await logged())[0].detail).toEqual({
      input: { apiKey: '[hidden]' },
      url: 'https://[hidden]@a.test/?access_token=[hidden]&x=1',
    })
  })
})
