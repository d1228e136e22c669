import { type Environment, environment, formatServerAddress } from '@/lib/platform/config/environment'
import { log } from '@/lib/platform/config/log'
import { installationSecret } from '@/lib/platform/config/secret'
import { hostsFromEnvironment } from '@/lib/platform/outbound/host-pattern'
import manifest from '@/package.json'
import { printResult } from '../output'
import { onStopRequest } from '../stop-request'
import { front } from './front'
import { type HttpServer, listen } from './http-server'
import { loadNextApp } from './next-app'
import { startServerLog } from './server-log'

export interface Roles {
  web: boolean
  worker: boolean
}

/** Starts the given roles, and returns once it has been asked to stop and has done so. */
export async function serve(roles: Roles, { dev } = { dev: false }): Promise<void> {
  startServerLog()
  const settings = environment()
  log.info('Starting', { version: manifest.version, ...roles, pid: process.pid })
  const stopRequested = new Promise((resolve) => onStopRequest(resolve))
  const http = await takePort(roles, settings, dev)
  const started: (() => Promise<void>)[] = []
  try {
    // A bad setting should stop the start, not the first sign-in or request.
    installationSecret()
    hostsFromEnvironment()
    const { openDatabase } = await import('../with-database')
    started.push(await openDatabase())
    if (roles.worker) {
      const { startWorker } = await import('@/lib/engine/runs/worker')
      const { startSender } = await import('@/lib/platform/notify/sender')
      const { CHORES, sendDelivery } = await import('../../chores')
      started.push((await startWorker(CHORES)).stop)
      started.push(await startSender(sendDelivery))
    }
    if (roles.web) {
      const app = await loadNextApp({ hostname: settings.host, port: settings.port, dev })
      started.push(app.close)
      await announce(settings)
      http?.handleWith(app.listener)
    } else {
      http?.handleWith((await import('./worker-probes')).workerProbes)
      printResult({ worker: 'ready' }, 'The Paicha worker is ready.')
    }
    log.info('Ready', { afterMs: Math.round(performance.now()) })
    log.info('Stopping', { signal: await stopRequested })
  } finally {
    await http?.close()
    // One part failing to stop must not leave the database running.
    for (const stop of started.reverse())
      await stop().catch((error: unknown) => log.error('A part did not stop', { error }))
  }
  log.info('Stopped')
}

async function takePort(roles: Roles, settings: Environment, dev: boolean): Promise<HttpServer | null> {
  const [port, variable] = roles.web ? [settings.port, 'PORT'] : [settings.workerPort, 'PAICHA_WORKER_PORT']
  return port === null ? null : listen(settings.host, port, { front: front(settings, dev), variable })
}

async function announce(settings: Environment): Promise<void> {
  const { pendingSetupCode } = await import('@/lib/platform/accounts/setup')
  const url = formatServerAddress(settings)
  const code = await pendingSetupCode()
  const setupUrl = code === null ? null : `${url}/setup?code=${encodeURIComponent(code)}`
  const lines = [`Paicha is ready at ${url}`, `Data folder: ${settings.home}`]
  if (setupUrl) lines.push(`Create the first account at ${setupUrl}`)
  printResult({ url, setupUrl, home: settings.home }, lines.join('\n'))
}
