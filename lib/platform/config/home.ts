import { accessSync, constants, mkdirSync } from 'node:fs'
import { AppError, messageOf } from '@/lib/base/errors'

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
