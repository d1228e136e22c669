import { accessSync, constants } from 'node:fs'
import path from 'node:path'

/** The full path of the first of `names` that is on PATH. A relative folder there is passed over. */
export function findProgram(...names: string[]): string | null {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute)
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(isExecutable) ?? null
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return true
  } catch {
    return false
  }
}
