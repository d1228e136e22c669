// Runs what docker-compose.yml describes as plain processes, for machines with no Docker engine.
// Only addresses and folders are replaced, since the processes share one network and one disk.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { withConnection } from '../../lib/platform/db/connect'
import { findPrograms } from '../../lib/platform/db/embedded/programs'
import { giveToServerUser, runAsServerUser } from '../../lib/platform/db/embedded/server-user'
import { freePort } from '../../test/free-port'
import { temporaryHome } from './server'

export const ROOT = path.join(import.meta.dirname, '../..')

type Variables = Record<string, string>

export interface Service {
  command: string[]
  environment: Record<string, string | null>
  healthcheck: { test: string[] }
  volumes: { source: string; target: string }[]
  ports?: { host_ip: string; published: string; target: number }[]
  container_name?: string
  security_opt?: string[]
  build?: { args: Variables }
}

export type Services = Record<'postgres' | 'web' | 'worker', Service>

export interface Container {
  start(): Promise<void>
  stop(): Promise<void>
  isHealthy(): Promise<boolean>
}

/** The services as Compose reads them, with `settings` in the .env file. Throws its complaint, if any. */
export function composeConfig(settings: Variables, ...overrides: string[]): Services {
  const envFile = path.join(temporaryHome(), '.env')
  const lines = Object.entries(settings).map(([name, value]) => `${name}='${value}'\n`)
  writeFileSync(envFile, lines.join(''))
  const files = ['docker-compose.yml', ...overrides].flatMap((file) => ['--file', file])
  const { status, stdout, stderr } = spawnSync(
    'docker-compose',
    [...files, '--env-file', envFile, 'config', '--format', 'json'],
    { cwd: ROOT, env: { PATH: process.env.PATH }, encoding: 'utf8' },
  )
  if (status !== 0) throw new Error(stderr)
  // Its output is itself a Compose file, in which a dollar sign is doubled.
  return JSON.parse(stdout.replaceAll('$$', () => '$')).services
}

/** As the official image does it: the user, with that password, owns a database of the same name. */
export async function postgresContainer(service: Service): Promise<Container & { port: number }> {
  const { POSTGRES_USER: user, POSTGRES_PASSWORD: password } = variablesOf(service)
  const [folder, port] = [temporaryHome(), await freePort()]
  chmodSync(folder, 0o755)
  const [programs, volume] = [await findPrograms(null, folder), `${folder}/volume`]
  mkdirSync(volume)
  writeFileSync(`${volume}/password`, password)
  await giveToServerUser(volume)

  async function run(program: string, ...args: string[]): Promise<void> {
    const { ok, output } = await runAsServerUser(`${programs}/${program}`, [
      `--pgdata=${volume}/data`,
      ...args,
    ])
    if (!ok) throw new Error(output)
  }
  let state: 'new' | 'running' | 'stopped' = 'new'
  return {
    port,
    async start() {
      const isNew = state === 'new'
      const login = [`--username=${user}`, `--pwfile=${volume}/password`, '--auth=scram-sha-256']
      if (isNew) await run('initdb', ...login, '--encoding=UTF8', '--no-sync')
      const options = `${service.command.slice(1).join(' ')} -h 127.0.0.1 -p ${port} -k ""`
      await run('pg_ctl', 'start', `--log=${volume}/log`, `--options=${options}`)
      state = 'running'
      const url = `postgres://${user}:${encodeURIComponent(password)}@127.0.0.1:${port}/postgres`
      if (isNew) await withConnection(url, (client) => client.query(`create database "${user}"`))
    },
    async stop() {
      if (state !== 'running') return
      state = 'stopped'
      await run('pg_ctl', 'stop', '--mode=fast')
    },
    isHealthy: () => passes(service, { ...variablesOf(service), PGPORT: String(port) }),
  }
}

/** `volumes` has a folder for each named volume. */
export async function paichaContainer(
  service: Service,
  { postgresPort, volumes }: { postgresPort: number; volumes: Variables },
): Promise<Container & { logs(): string; exec(...args: string[]): string }> {
  const env = { ...imageVariables(), ...variablesOf(service) }
  const mounted = service.volumes.find(({ target }) => target === env.PAICHA_HOME)
  if (!mounted) throw new Error('The data folder is on no volume.')
  env.PAICHA_HOME = volumes[mounted.source]
  env.PAICHA_HOST = '127.0.0.1'
  if (!env.DATABASE_URL.includes('@postgres:5432/')) throw new Error('DATABASE_URL names another server.')
  env.DATABASE_URL = env.DATABASE_URL.replace('@postgres:5432/', `@127.0.0.1:${postgresPort}/`)
  if (env.PAICHA_WORKER_PORT) env.PAICHA_WORKER_PORT = String(await freePort())

  const entrypoint = path.join(ROOT, 'bin/paicha.mjs')
  const options = { cwd: env.PAICHA_HOME, env: { PATH: process.env.PATH, ...env } }
  let [child, logs]: [ChildProcess | null, string] = [null, '']
  return {
    async start() {
      child = spawn(entrypoint, service.command, { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (logs += text))
      await once(child, 'spawn')
    },
    async stop() {
      if (child?.kill('SIGTERM')) await once(child, 'close')
    },
    isHealthy: () => passes(service, env),
    logs: () => logs,
    exec(...args) {
      const { status, stdout, stderr } = spawnSync(entrypoint, args, { ...options, encoding: 'utf8' })
      if (status !== 0) throw new Error(stderr)
      return stdout
    },
  }
}

async function passes({ healthcheck }: Service, env: Variables): Promise<boolean> {
  const [form, program, ...args] = healthcheck.test
  if (form !== 'CMD') throw new Error(`A health check of the form ${form} is not supported here.`)
  const probe = spawn(program, args, { env: { PATH: process.env.PATH, ...env }, stdio: 'ignore' })
  const [code] = await once(probe, 'close')
  return code === 0
}

function variablesOf({ environment }: Service): Variables {
  return Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== null))
}

function imageVariables(): Variables {
  const lastStage = readFileSync(path.join(ROOT, 'Dockerfile'), 'utf8')
    .split(/^FROM /m)
    .at(-1)
  const pairs = [...lastStage.matchAll(/^ENV (.+)$/gm)].flatMap(([, line]) => line.split(' '))
  return Object.fromEntries(pairs.map((pair) => pair.split('=')))
}
