import { beforeEach, describe, expect, it } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { person } from '@/test/runs'
import { COMMAND_LINE } from './roles'
import { actorOfSession, signIn } from './sessions'
import { createFirstAdmin, needsSetup, pendingSetupCode } from './setup'
import { actorOfToken, createOwnToken, createTokenFor, listTokens, revokeToken } from './tokens'
import { actorOf, createUser, listUsers, resetPassword, setRole } from './users'

useDatabase()
beforeEach(() => db().user.deleteMany())

const PASSWORD = 'a long enough phrase'
const account = (name) => ({ name, email: `${name}@example.test`, password: PASSWORD })

async function addUser(name, role) {
  await createUser(COMMAND_LINE, { ...account(name), role })
  return actorOf(await db().user.findUniqueOrThrow({ where: { email: account(name).email } }))
}

describe('the first admin', () => {
  it('needs the setup code, which then stops working', async () => {
    const code = await pendingSetupCode()
    for (const wrong of ['', code.slice(1)]) {
      await expect(createFirstAdmin(wrong, account('li'))).rejects.toMatchObject({ code: 'wrong-setup-code' })
    }
    await createFirstAdmin(` ${code}\n`, account('li'))
    expect(await pendingSetupCode()).toBeNull()
    await expect(createFirstAdmin(code, account('wang'))).rejects.toMatchObject({ code: 'already-set-up' })
    expect(await listUsers(COMMAND_LINE)).toMatchObject([{ name: 'li', role: 'admin', canSignIn: true }])
  })

  it('is one of two who race', async () => {
    const code = await pendingSetupCode()
    const replies = await Promise.allSettled(
      ['li', 'wang'].map((name) => createFirstAdmin(code, account(name))),
    )
    expect(replies.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['already-set-up'])
    expect(await db().user.count()).toBe(1)
  })

  it('is still needed after the command line made an admin with no password', async () => {
    await createTokenFor(COMMAND_LINE, { email: 'li@example.test', role: 'admin' })
    expect(await needsSetup()).toBe(true)
    await createFirstAdmin(await pendingSetupCode(), account('li'))
    expect(await listUsers(COMMAND_LINE)).toMatchObject([{ name: 'li', canSignIn: true }])
  })
})

describe('users', () => {
  it('are managed only by an admin', async () => {
    const editor = await addUser('li', 'editor')
    for (const action of [
      () => listUsers(editor),
      () => createUser(editor, { ...account('wang'), role: 'viewer' }),
      () => setRole(editor, editor.id, 'admin'),
      () => resetPassword(editor, editor.id, PASSWORD),
      () => createTokenFor(editor, { email: editor.email, role: 'admin' }),
    ]) {
      await expect(action()).rejects.toMatchObject({ code: 'forbidden' })
    }
  })

  it.each([
    [{ password: 'short' }, '10 to 128'],
    [{ email: 'li' }, 'must be an email address'],
    [{ email: `${'l'.repeat(255)}@example.test` }, 'email: '],
    [{ name: 'l\0i' }, 'control characters'],
    [{ role: 'owner' }, 'role: '],
  ])('are not made from bad input (%#)', async (wrong, cause) => {
    await expect(createUser(COMMAND_LINE, { ...account('li'), role: 'viewer', ...wrong })).rejects.toThrow(
      cause,
    )
  })

  it('have one account for an address, in any case', async () => {
    await addUser('li', 'viewer')
    await expect(addUser('LI', 'admin')).rejects.toMatchObject({ code: 'user-exists' })
  })

  it('cannot be changed if they do not exist', async () => {
    await expect(setRole(person('admin'), 'a\0b', 'viewer')).rejects.toMatchObject({ code: 'user-not-found' })
  })

  it('keep one admin who can sign in, even when two demote each other at once', async () => {
    const [li, wang] = [await addUser('li', 'admin'), await addUser('wang', 'admin')]
    await createTokenFor(COMMAND_LINE, { email: 'script@example.test', role: 'admin' })
    const replies = await Promise.allSettled([setRole(li, wang.id, 'viewer'), setRole(wang, li.id, 'viewer')])
    expect(replies.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['last-admin'])
    const { email } = replies[0].status === 'fulfilled' ? li : wang
    await expect(createTokenFor(COMMAND_LINE, { email, role: 'viewer' })).rejects.toMatchObject({
      code: 'last-admin',
    })
  })

  it('sign in with their password, and are signed out when it is reset', async () => {
    const li = await addUser('li', 'analyst')
    await signIn(new Headers(), ' LI@example.test', PASSWORD)
    expect(await db().session.count({ where: { userId: li.id } })).toBe(1)
    await resetPassword(COMMAND_LINE, li.id, 'another long phrase')
    expect(await db().session.count()).toBe(0)
    for (const email of [li.email, 'nobody@example.test', 'l\0i@example.test']) {
      await expect(signIn(new Headers(), email, PASSWORD)).rejects.toMatchObject({
        code: 'wrong-credentials',
      })
    }
    expect(await actorOfSession(new Headers())).toBeNull()
  })
})

describe('a token', () => {
  it('is refused with the name of what is wrong', async () => {
    await expect(createTokenFor(COMMAND_LINE, { email: 'li' })).rejects.toThrow('email: must be')
    await expect(createOwnToken(await addUser('li', 'viewer'), ' ')).rejects.toThrow('label: must not')
  })

  it('acts with its user’s present role, and is stored nowhere', async () => {
    const { token } = await createTokenFor(COMMAND_LINE, { email: ' Li@Example.test ' })
    const li = await actorOfToken(token)
    expect(li).toMatchObject({ email: 'li@example.test', role: 'analyst' })
    await setRole(COMMAND_LINE, li.id, 'viewer')
    expect((await createTokenFor(COMMAND_LINE, { email: li.email })).role).toBe('viewer')
    expect((await actorOfToken(token)).role).toBe('viewer')
    expect(await actorOfToken(`${token}x`)).toBeNull()
    const stored = [await db().apiToken.findMany(), await db().auditEvent.findMany({ omit: { id: true } })]
    expect(JSON.stringify(stored)).not.toContain(token)
  })

  it('is listed and revoked only by its owner', async () => {
    const [li, wang] = [await addUser('li', 'viewer'), await addUser('wang', 'editor')]
    const token = await createOwnToken(li, 'nightly')
    const [{ id }] = await listTokens(li)
    expect(await listTokens(wang)).toEqual([])
    await revokeToken(wang, id)
    await revokeToken(li, 'a\0b')
    expect(await actorOfToken(token)).toEqual(li)
    expect(await listTokens(li)).toMatchObject([{ label: 'nightly', lastUsedAt: expect.any(Date) }])
    await revokeToken(li, id)
    expect(await actorOfToken(token)).toBeNull()
  })
})
