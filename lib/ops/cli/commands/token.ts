import type { Command } from 'commander'
import { COMMAND_LINE, ROLES } from '@/lib/platform/accounts/roles'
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
}
