import { accessSync, constants, mkdirSync } from 'node:fs'
import { isIPv6 } from 'node:net'
import { homedir } from 'node:os'
import path from 'node:path'
import { AppError, messageOf } from '@/lib/base/errors'

export interface Environment {
  /** The data folder, as an absolute path. It may not exist yet. */
  home: string
  port: number
  /** Where `paicha worker` answers health checks and scrapes, if anywhere. */
  workerPort: number | null
  host: string
  /** The address people use, when it is not the one the server listens on. */
  url: URL | null
  offline: boolean
  /** Null selects the embedded server. */
  databaseUrl: string | null
}

type Variables = Record<string, string | undefined>

/** Read on every call, since the launcher fills in `DATABASE_URL`. An empty variable counts as unset. */
export function environment(variables: Variables = process.env): Environment {
  return {
    home: path.resolve(/* turbopackIgnore: true */ variables.PAICHA_HOME || defaultHome(variables)),
    port: parsePort('PORT', variables.PORT || '3000'),
    workerPort: variables.PAICHA_WORKER_PORT
      ? parsePort('PAICHA_WORKER_PORT', variables.PAICHA_WORKER_PORT)
      : null,
    host: parseHost(variables.PAICHA_HOST || '127.0.0.1'),
    url: variables.PAICHA_URL ? parseUrl(variables.PAICHA_URL) : null,
    offline: parseOffline(variables.PAICHA_OFFLINE || '0'),
    databaseUrl: variables.DATABASE_URL ? checkDatabaseUrl(variables.DATABASE_URL) : null,
  }
}

function defaultHome(variables: Variables): string {
  // Postgres refuses to run as root, and the user it runs as instead cannot enter root's home.
  if (process.getuid?.() === 0) return '/var/lib/paicha'
  if (process.platform === 'darwin') return `${homedir()}/Library/Application Support/paicha`
  return `${variables.XDG_DATA_HOME || `${homedir()}/.local/share`}/paicha`
}

function parsePort(name: string, text: string): number {
  const port = /^\d+$/.test(text) ? Number(text) : 0
  if (port < 1 || port > 65535) throw unusable(`${name} must be a number from 1 to 65535, not "${text}".`)
  return port
}

function parseHost(text: string): string {
  const host = text.replace(/^\[(.*)\]$/, '$1')
  if (!/^[\w.-]+$/.test(host) && !URL.canParse(`http://[${host}]`)) {
    throw unusable(`PAICHA_HOST must be a host name or IP address such as 0.0.0.0, not "${text}".`)
  }
  return host
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw unusable(`PAICHA_URL must be an address such as http://10.0.0.5:3000, not "${text}".`)
  }
  if (url.href !== `${url.origin}/`) {
    throw unusable(`PAICHA_URL cannot have a path, query or user name. Use ${url.origin}.`)
  }
  return url
}

function parseOffline(text: string): boolean {
  if (/^(1|true)$/i.test(text)) return true
  if (/^(0|false)$/i.test(text)) return false
  throw unusable(`PAICHA_OFFLINE must be 1 or 0, not "${text}".`)
}

function checkDatabaseUrl(text: string): string {
  if (/^postgres(ql)?:\/\//.test(text) && URL.canParse(text)) return text
  // The value is not repeated, as it may hold a password.
  throw unusable(
    'DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/DATABASE, with any of / ? # @ in the password percent-encoded.',
  )
}

function unusable(message: string): AppError {
  return new AppError('invalid-environment', message)
}

/** The address to print. A wildcard host is not one that a browser can open. */
export function formatServerAddress({ url, host, port }: Pick<Environment, 'url' | 'host' | 'port'>): string {
  if (url) return url.origin
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`
}

/** Creates the data folder if it is missing, and makes sure that it can be written. */
export function prepareHome(home: string): void {
  try {
    // As root, folders made on the way must let the embedded server's user pass.
    mkdirSync(home, { recursive: true, mode: process.getuid?.() === 0 ? 0o711 : 0o700 })
    accessSync(home, constants.W_OK | constants.X_OK)
  } catch (cause) {
    throw new AppError(
      'unusable-home',
      `The data folder ${home} cannot be used (${messageOf(cause)}). Set PAICHA_HOME to a folder that you can write to.`,
      { cause },
    )
  }
}
