import { existsSync, statSync } from 'node:fs'
import { mkdir, readFile, realpath, rename, rm } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import path from 'node:path'
import { AppError } from '@/lib/base/errors'
import { secretFile } from '@/lib/platform/config/secret'
import { findPrograms } from './programs'
import { giveToServerUser, reachFolder, runAsServerUser, type ServerFolder } from './server-user'

const USER = 'paicha'
/** For the npm package's programs when the data folder has no path that the server's user can follow. */
const SYSTEM_CACHE = '/var/cache/paicha'

/** The Postgres files in a data folder. Callers hold the folder's lock while they change them. */
export interface Cluster {
  folder: string
  seenByServer: ServerFolder
  programs: string
}

/** False for a folder that may not be read, which opening it will explain. */
export function lacksCluster(home: string): boolean {
  try {
    return !statSync(path.join(home, 'postgres/data'), { throwIfNoEntry: false })
  } catch {
    return false
  }
}

export async function prepareCluster(home: string): Promise<Cluster> {
  const folder = path.join(home, 'postgres')
  await mkdir(folder, { recursive: true, mode: 0o700 })
  await giveToServerUser(await realpath(folder))
  const seenByServer = await reachFolder(folder)
  const exists = existsSync(`${folder}/data`)
  const major = exists ? Number(await readFile(`${folder}/data/PG_VERSION`, 'utf8')) : null
  const programs = await findPrograms(major, seenByServer.inherit ? SYSTEM_CACHE : home)
  const cluster = { folder, seenByServer, programs }
  if (!exists) await initialise(cluster)
  return cluster
}

/** Built beside its final name, so that an interrupted first start leaves nothing half made. */
async function initialise(cluster: Cluster): Promise<void> {
  const { folder, seenByServer } = cluster
  secretFile(`${folder}/password`)
  await giveToServerUser(`${folder}/password`)
  await rm(`${folder}/data.new`, { recursive: true, force: true })
  await run(cluster, 'initdb', [
    `--pgdata=${seenByServer.path}/data.new`,
    `--pwfile=${seenByServer.path}/password`,
    `--username=${USER}`,
    '--auth=scram-sha-256',
    '--encoding=UTF8',
    '--locale=C',
  ])
  await rename(`${folder}/data.new`, `${folder}/data`)
}

/** Where the server last said that it listens. It may have died since. */
export async function announcedUrl({ folder }: Cluster): Promise<string | null> {
  const port = (await readFile(`${folder}/data/postmaster.pid`, 'utf8').catch(() => '')).split('\n')[3]
  return port ? urlOf(folder, Number(port)) : null
}

export async function startCluster(cluster: Cluster, port?: number): Promise<string> {
  const chosen = port ?? (await freePort())
  const settings = `-h 127.0.0.1 -p ${chosen} -k "" -c timezone=UTC -c log_checkpoints=off`
  await control(cluster, ['start', `--log=${cluster.seenByServer.path}/log`, `--options=${settings}`])
  return urlOf(cluster.folder, chosen)
}

export async function stopCluster(cluster: Cluster): Promise<void> {
  await control(cluster, ['stop', '--mode=fast'])
}

export async function isRunning({ programs, seenByServer }: Cluster): Promise<boolean> {
  const args = ['status', `--pgdata=${seenByServer.path}/data`]
  return (await runAsServerUser(path.join(programs, 'pg_ctl'), args, seenByServer)).ok
}

function control(cluster: Cluster, args: string[]): Promise<void> {
  // Recovery after a power cut can outlast the default minute.
  return run(cluster, 'pg_ctl', [
    ...args,
    '--wait',
    '--timeout=600',
    `--pgdata=${cluster.seenByServer.path}/data`,
  ])
}

async function run(cluster: Cluster, program: string, args: string[]): Promise<void> {
  const { ok, output } = await runAsServerUser(
    path.join(cluster.programs, program),
    args,
    cluster.seenByServer,
  )
  if (ok) return
  const log = await readFile(`${cluster.folder}/log`, 'utf8').catch(() => '')
  const details = [output, ...log.trim().split('\n').slice(-5)].join('\n').trim()
  throw new AppError('postgres-failed', `The database in ${cluster.folder} failed:\n${details}`)
}

function urlOf(folder: string, port: number): string {
  return `postgres://${USER}:${secretFile(`${folder}/password`)}@127.0.0.1:${port}/postgres?sslmode=disable`
}

function freePort(): Promise<number> {
  return new Promise((resolve, reject) => {
    const probe = createServer().on('error', reject)
    probe.listen(0, '127.0.0.1', () => {
      const { port } = probe.address() as AddressInfo
      probe.close(() => resolve(port))
    })
  })
}
