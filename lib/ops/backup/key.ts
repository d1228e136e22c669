import { hkdfSync } from 'node:crypto'
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { environment } from '@/lib/platform/config/environment'
import { installationSecret } from '@/lib/platform/config/secret'

export interface Key {
  text: string
  /** A path, or `PAICHA_SECRET`. */
  source: string
}

export function keyFile(): string {
  return `${environment().home}/secret`
}

/** Unlike `installationSecret()` it makes none, which would stand in the way of the old one. */
export function currentKey(): Key | null {
  if (process.env.PAICHA_SECRET) return { text: installationSecret(), source: 'PAICHA_SECRET' }
  return existsSync(keyFile()) ? { text: installationSecret(), source: keyFile() } : null
}

export function fingerprintOf(key: string): string {
  return Buffer.from(hkdfSync('sha256', key, '', 'paicha key fingerprint 1', 8)).toString('hex')
}

/** Makes `key` the data folder's. A different one is kept under another name, for the backups that need it. */
export function installKey(key: string): { keptAs: string | null; undo(): void } {
  const file = keyFile()
  const before = existsSync(file) ? readFileSync(file, 'utf8').trim() : null
  if (before === key) return { keptAs: null, undo: () => {} }
  const keptAs = before === null ? null : `${file}.${fingerprintOf(before)}`
  writeFileSync(`${file}.new`, `${key}\n`, { mode: 0o600, flush: true })
  if (keptAs) renameSync(file, keptAs)
  renameSync(`${file}.new`, file)
  return { keptAs, undo: () => (keptAs ? renameSync(keptAs, file) : rmSync(file)) }
}
