import { randomBytes } from 'node:crypto'
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { AppError } from '@/lib/base/errors'
import { environment, prepareHome } from './environment'

const MINIMUM_LENGTH = 32

/** Signs sessions and encrypts secrets. Processes that share a database but not a data folder need the same `PAICHA_SECRET`. */
export function installationSecret(): string {
  if (process.env.PAICHA_SECRET) return longEnough(process.env.PAICHA_SECRET, 'PAICHA_SECRET')
  const { home } = environment()
  prepareHome(home)
  const file = `${home}/secret`
  return longEnough(secretFile(file), file)
}

/** The random text in `file`, made on first use. Processes that race all get the same one. */
export function secretFile(file: string): string {
  if (!existsSync(/* turbopackIgnore: true */ file)) {
    const draft = `${file}.${randomBytes(6).toString('hex')}`
    writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true })
    try {
      // Unlike a rename, a link never replaces the winner's file.
      linkSync(draft, file)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    } finally {
      rmSync(draft)
    }
  }
  return readFileSync(/* turbopackIgnore: true */ file, 'utf8').trim()
}

function longEnough(secret: string, source: string): string {
  if (secret.length >= MINIMUM_LENGTH) return secret
  throw new AppError(
    'invalid-environment',
    `${source} must hold at least ${MINIMUM_LENGTH} characters. Make a secret with: openssl rand -hex 32`,
  )
}
