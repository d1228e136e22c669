import { createHash } from 'node:crypto'
import { createReadStream, readdirSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as letOthersRun } from 'node:timers/promises'

export interface Input {
  path: string
  /** What messages call it. */
  name: string
}

/** Holds no path of its own, since there may be hundreds of thousands. */
export interface PlannedFile {
  /** The file itself, or the folder that has it as `entry`. */
  input: Input
  entry: string | null
  /** `null` for a pipe, which can be read only once. */
  size: number | null
  isIgnored?: true
  error?: unknown
}

export interface Plan {
  files: PlannedFile[]
  /** The same only for the same files, unchanged. `null` when that cannot be told. */
  fingerprint: string | null
}

/** Lists the files first, so that progress has a total. An upload has no time of its own, so it goes `byContent`. */
export async function planImport(inputs: Input[], byContent: boolean): Promise<Plan> {
  const files: PlannedFile[] = []
  const digest = createHash('sha256')
  const seen = new Set<string>()

  async function visit(input: Input, entry: string | null): Promise<void> {
    if (files.length % 1000 === 999) await letOthersRun()
    const { path, name } = locate({ input, entry })
    const add = (found: Omit<PlannedFile, 'input' | 'entry'>): void =>
      void files.push({ input, entry, ...found })
    try {
      if (entry === '.git') return add({ size: 0, isIgnored: true })
      const stats = statSync(path)
      if (stats.isDirectory()) return await visitFolder({ path, name })
      if (!stats.isFile()) return add(entry === null ? { size: null } : { size: 0, isIgnored: true })
      if (byContent) for await (const chunk of createReadStream(path)) digest.update(chunk)
      else digest.update(`${path}\0${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}\0`)
      add({ size: stats.size })
    } catch (error) {
      add({ size: 0, error })
    }
  }

  async function visitFolder(folder: Input): Promise<void> {
    // A link may lead back to a folder above it.
    const real = realpathSync(folder.path)
    if (seen.has(real)) return
    seen.add(real)
    for (const entry of readdirSync(real).sort()) await visit(folder, entry)
  }

  for (const input of inputs) await visit(input, null)
  const isRepeatable = files.every(({ size }) => size !== null)
  return { files, fingerprint: isRepeatable ? digest.update(String(files.length)).digest('hex') : null }
}

export function locate({ input, entry }: Pick<PlannedFile, 'input' | 'entry'>): Input {
  return entry === null ? input : { path: join(input.path, entry), name: join(input.name, entry) }
}
