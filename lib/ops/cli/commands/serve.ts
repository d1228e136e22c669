import type { Command } from 'commander'
import type { Roles } from '../serve/serve'

export function register(program: Command): void {
  const serveAs = (roles: Roles) => async (): Promise<void> => {
    const { serve } = await import('../serve/serve')
    await serve(roles)
  }
  program
    .command('start')
    .description('serve the app and run workflows')
    .action(serveAs({ web: true, worker: true }))
  program
    .command('web')
    .description('serve the app only')
    .action(serveAs({ web: true, worker: false }))
  program
    .command('worker')
    .description('run workflows only')
    .action(serveAs({ web: false, worker: true }))
}
