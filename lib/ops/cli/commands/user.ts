import { randomBytes } from 'node:crypto'
import { buffer } from 'node:stream/consumers'
import type { Command } from 'commander'
import { AppError } from '@/lib/base/errors'
import { COMMAND_LINE, ROLES } from '@/lib/platform/accounts/roles'
import type { UserSummary } from '@/lib/platform/accounts/users'
import { printProgress, printResult } from '../output'

export function register(program: Command): void {
  program
    .command('token')
    .description('manage API tokens')
    .command('create')
    .description('create an API token, and its user if missing')
    .requiredOption('--user <email>', 'whom the token acts as')
    .option('--role <role>', `set the user's role: ${ROLES.join(', ')} (a new user is an analyst)`)
    .action(async ({ user, role }: { user: string; role?: string }) => {
      const { createTokenFor } = await import('@/lib/platform/accounts/tokens')
      const { withDatabase } = await import('../with-database')
      const created = await withDatabase(() => createTokenFor(COMMAND_LINE, { email: user, role }))
      printProgress(`The token acts as ${created.email} (${created.role}). It is shown only this once.`)
      printResult({ token: created.token }, created.token)
    })
  const user = program.command('user').description('list people, and reset a password')
  user.command('list').description('list everyone who has an account').action(list)
  user
    .command('reset-password')
    .description('give a person a new password, sign them out and lift their sign-in lock')
    .argument('<email>')
    .option('--password-stdin', 'read the password from stdin, instead of printing a random one')
    .action(reset)
}

async function list(): Promise<void> {
  const { listUsers } = await import('@/lib/platform/accounts/users')
  const { withDatabase } = await import('../with-database')
  const users = await withDatabase(() => listUsers(COMMAND_LINE))
  const width = Math.max(...users.map(({ email }) => email.length))
  const lines = users.map(
    (each) =>
      `${each.email.padEnd(width)}  ${each.role.padEnd(7)}  ${stateOf(each).padEnd(11)}  ${each.name}`,
  )
  printResult({ users }, lines.join('\n') || 'Nobody has an account yet.')
}

function stateOf({ active, canSignIn }: UserSummary): string {
  if (!active) return 'deactivated'
  return canSignIn ? 'active' : 'no password'
}

async function reset(address: string, { passwordStdin }: { passwordStdin?: boolean }): Promise<void> {
  const { resetPassword, userWithEmail } = await import('@/lib/platform/accounts/users')
  const { withDatabase } = await import('../with-database')
  const password = passwordStdin ? await readPassword() : randomBytes(12).toString('hex')
  const { email, active } = await withDatabase(async () => {
    const found = await userWithEmail(COMMAND_LINE, address)
    await resetPassword(COMMAND_LINE, found.id, password)
    return found
  })
  if (!active) printProgress(`${email} is deactivated, and cannot sign in until an admin reactivates them.`)
  const done = `${email} has a new password and is signed out.`
  if (passwordStdin) return printResult({ email }, done)
  printProgress(`${done} It is shown only this once.`)
  printResult({ email, password }, password)
}

async function readPassword(): Promise<string> {
  const refusal = (message: string): AppError =>
    new AppError('invalid-password', message, { kind: 'malformed' })
  if (process.stdin.isTTY)
    throw refusal('A terminal would show the password. Pipe it in, or leave out --password-stdin.')
  const password = new TextDecoder().decode(await buffer(process.stdin)).replace(/\r?\n$/, '')
  // Nobody could type it into the sign-in page.
  if (/[\p{Cc}\uFFFD]/u.test(password)) throw refusal('The password must be one line of UTF-8 text.')
  return password
}
