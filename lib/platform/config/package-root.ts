import { existsSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

/** The folder that holds package.json, prisma/ and .next/: a checkout or an installed package. */
export function packageRoot(): string {
  // Set by the command, because inside Next's bundle `import.meta.url` says nothing about the install.
  if (process.env.PAICHA_PACKAGE_ROOT) return process.env.PAICHA_PACKAGE_ROOT
  let folder = path.dirname(fileURLToPath(import.meta.url))
  while (!existsSync(/* turbopackIgnore: true */ `${folder}/package.json`)) {
    if (folder === path.dirname(folder)) throw new Error("Paicha's package.json was not found.")
    folder = path.dirname(folder)
  }
  return folder
}
