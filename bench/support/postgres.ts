import { readFileSync } from 'node:fs'
import { installPlugins } from '@/lib/ops/plugins'
import { closeDb } from '@/lib/platform/db/client'
import { prepareCluster, startCluster, stopCluster } from '@/lib/platform/db/embedded/cluster'
import { migrate } from '@/lib/platform/db/migrations/migrate'
import { closePool } from '@/lib/platform/pool/pool'
import { temporaryHome } from '../../e2e/support/server'

export interface Postgres {
  url: string
  pid: number
  home: string
}

/** A migrated database on a temporary server, which this process's `db()` uses too. */
export async function withPostgres(use: (postgres: Postgres) => Promise<void>): Promise<void> {
  const home = temporaryHome()
  const cluster = await prepareCluster(home)
  const url = await startCluster(cluster)
  Object.assign(process.env, { DATABASE_URL: url, PAICHA_HOME: home, PAICHA_OFFLINE: '1', no_proxy: '*' })
  const pid = Number.parseInt(readFileSync(`${cluster.folder}/data/postmaster.pid`, 'utf8'), 10)
  // Postgres has a session of its own, which Ctrl-C does not reach.
  const interrupted = (): void => void stopCluster(cluster).finally(() => process.exit(130))
  process.once('SIGINT', interrupted).once('SIGTERM', interrupted)
  installPlugins()
  try {
    await migrate(url)
    await use({ url, pid, home })
  } finally {
    closePool()
    await closeDb()
    await stopCluster(cluster)
  }
}
