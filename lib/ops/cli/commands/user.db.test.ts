import { Readable } from 'node:stream'
import { verifyPassword } from 'better-auth/crypto'
import { beforeAll, expect, test, vi } from 'vitest'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { createUser } from '@/lib/platform/accounts/users'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { createProgram } from '../main'

useDatabase()
vi.mock('../with-database', () => ({ withDatabase: (work) => work() }))

const email = 'li@example.test'
beforeAll(() =>
  createUser(COMMAND_LINE, { name: '李', email, password: 'the first password', role: 'admin' }),
)

async function user(args, input = '') {
  const spies = [
    vi.spyOn(process.stdout, 'write').mockReturnValue(true),
    vi.spyOn(process.stderr, 'write').mockReturnValue(true),
    vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)])),
  ]
  try {
    await createProgram().parseAsync(['user', ...args], { from: 'user' })
    return spies[0].mock.calls.join('').trim()
  } finally {
    for (const spy of spies) spy.mockRestore()
  }
}

const opens = async (password) =>
  verifyPassword({ hash: (await db().account.findFirstOrThrow()).password, password })

test('lists people', async () => {
  expect(await user(['list'])).toMatch(/^li@example\.test +admin +active +李$/)
})

test('prints a random password, or takes a piped one without showing it', async () => {
  expect(await opens(await user(['reset-password', 'LI@example.test']))).toBe(true)
  expect(await user(['reset-password', email, '--password-stdin'], '一个新的 password\r\n')).not.toContain(
    '新的',
  )
  expect(await opens('一个新的 password')).toBe(true)
})

test.each([
  ['nobody@example.test', 'a long enough password', 'user-not-found'],
  [email, '', 'invalid-password'],
  [email, 'the first line\nand a second', 'invalid-password'],
])('changes nothing for %s with %j', async (address, input, code) => {
  const before = await db().account.findMany()
  await expect(user(['reset-password', address, '--password-stdin'], input)).rejects.toMatchObject({ code })
  expect(await db().account.findMany()).toEqual(before)
})
