import { realpath } from 'node:fs/promises'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type pg from 'pg'
import { prepareHome } from '@/lib/platform/config/environment'
import { log } from '@/lib/platform/config/log'
import { openConnection } from '../connect'
import { announcedUrl, type Cluster, isRunning, prepareCluster, startCluster, stopCluster } from './cluster'
import { withFolderLock } from './folder-lock'

export interface OpenDatabase {
  url: string
  close(): Promise<void>
}

interface Presence {
  url: string
  client: pg.Client
}

/** Every attached process holds this advisory lock shared. Postgres drops it when the process dies. */
const PRESENCE_LOCK = 0x70616963
const STARTING_OR_STOPPING = '57P03'

/**
 * Uses the data folder's own Postgres, creating or starting it if need be. Any number of processes
 * may attach; the last one to close stops it.
 */
export async function attachEmbedded(home: string): Promise<OpenDatabase> {
  prepareHome(home)
  const folder = await realpath(home)
  const lock = path.join(folder, 'postgres.lock')
  let { cluster, presence } = await withFolderLock(lock, async () => {
    const cluster = await prepareCluster(folder)
    return { cluster, presence: await enter(cluster) }
  })
  const { url } = presence
  let closing = false

  // With its session gone this process would not be counted, and the server may need a restart.
  async function comeBack(): Promise<void> {
    if (closing) return
    try {
      await withFolderLock(lock, async () => {
        if (closing) return
        presence = await enter(cluster, Number(new URL(url).port))
        presence.client.once('end', comeBack)
      })
      if (presence.url !== url) log.error('The database moved to another port. Restart Paicha.')
    } catch (error) {
      log.warn('The database stopped and could not be restarted yet', { error })
      setTimeout(comeBack, 5_000).unref()
    }
  }
  presence.client.once('end', comeBack)

  return {
    url,
    close: async () => {
      if (closing) return
      closing = true
      await withFolderLock(lock, () => leave(cluster, presence))
    },
  }
}

async function enter(cluster: Cluster, port?: number): Promise<Presence> {
  let presence = await findRunning(cluster)
  if (!presence) {
    const url = await startCluster(cluster, port)
    presence = { url, client: await openConnection(url) }
  }
  await presence.client.query('select pg_advisory_lock_shared($1)', [PRESENCE_LOCK])
  return presence
}

/** Goes by connecting, since the pid file outlives a crash or a reboot. */
async function findRunning(cluster: Cluster): Promise<Presence | null> {
  for (let refusals = 0; refusals < 20; ) {
    const url = await announcedUrl(cluster)
    if (!url) return null
    try {
      return { url, client: await openConnection(url) }
    } catch (error) {
      if (!(await isRunning(cluster))) return null
      const cause = (error as Error).cause as { code?: string }
      if (cause.code !== STARTING_OR_STOPPING) refusals += 1
      await sleep(100)
    }
  }
  return null
}

async function leave(cluster: Cluster, { client }: Presence): Promise<void> {
  // Unlocked by hand: the next process to leave could ask before this session has finished closing.
  const last = await client
    .query('select pg_advisory_unlock_all()')
    .then(() => client.query<{ last: boolean }>('select pg_try_advisory_lock($1) as last', [PRESENCE_LOCK]))
    .then(({ rows }) => rows[0]?.last)
    .catch(() => false)
  await client.end()
  if (last) await stopCluster(cluster)
}
