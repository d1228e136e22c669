import { stat } from 'node:fs/promises'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { type CveRow, saveCves } from './cve/store'
import { readFile } from './import/read-file'
import { unpack } from './import/unpack'
import type { KevCatalog } from './kev/read-catalog'
import { saveKev } from './kev/store'
import { reasonOf } from './service'

export interface ImportResult {
  /** CVE records that were added or brought up to date. */
  records: number
  kevEntries: number
  /** Records and catalog entries of which the same or a newer copy was already stored. */
  unchanged: number
  skipped: { file: string; reason: Phrase }[]
  problems: { file: string; message: Phrase }[]
}

type OnProgress = (soFar: Readonly<ImportResult>) => void

const BATCH_ROWS = 500
/** Small, because memory grows with it: the client holds on to the values of recent raw queries. */
const BATCH_CHARACTERS = 500_000

/** Imports files, folders and archives. A missing path is refused before anything is written. */
export async function importPaths(paths: string[], onProgress?: OnProgress): Promise<ImportResult> {
  await checkPaths(paths)
  return importAll(
    paths.map((path) => ({ path, name: path })),
    onProgress,
  )
}

/** Imports an upload that was spooled to `path`. Messages call it `displayName`. */
export function importFile(path: string, displayName: string): Promise<ImportResult> {
  return importAll([{ path, name: displayName }])
}

/** Whether the input held any record or catalog at all. */
export function foundAnything(result: ImportResult): boolean {
  return result.records + result.kevEntries + result.unchanged > 0
}

export async function checkPaths(paths: string[]): Promise<void> {
  for (const path of paths) {
    await stat(path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') return
      throw new AppError('not-found', 'path-not-found', {
        en: `There is no file or folder at ${path}. Nothing was imported.`,
        zh: `找不到文件或文件夹 ${path}，未导入任何内容。`,
      })
    })
  }
}

async function importAll(
  inputs: { path: string; name: string }[],
  onProgress?: OnProgress,
): Promise<ImportResult> {
  const result: ImportResult = { records: 0, kevEntries: 0, unchanged: 0, skipped: [], problems: [] }
  const batch = new Map<string, CveRow>()
  let characters = 0

  async function flush(): Promise<void> {
    if (batch.size === 0) return
    const written = await saveCves([...batch.values()], 'import')
    result.records += written
    result.unchanged += batch.size - written
    batch.clear()
    characters = 0
    onProgress?.(result)
  }

  async function add(row: CveRow): Promise<void> {
    // A second copy goes into the next batch, where the database picks the newer.
    if (batch.has(row.id) || batch.size >= BATCH_ROWS || characters >= BATCH_CHARACTERS) await flush()
    batch.set(row.id, row)
    characters += row.bodyJson.length
  }

  for (const { path, name } of inputs) {
    for await (const file of unpack(path, { name, isInside: false })) {
      for await (const item of readFile(file)) {
        if (item.kind === 'cve') await add(item.row)
        else if (item.kind === 'kev') await importCatalog(item.catalog, file.name, result)
        else if (item.kind === 'skipped') result.skipped.push({ file: file.name, reason: item.phrase })
        else result.problems.push({ file: file.name, message: item.phrase })
      }
    }
  }
  await flush()
  if (!foundAnything(result) && result.problems.length === 0) {
    const message = { en: 'No CVE record or KEV catalog was found.', zh: '未找到 CVE 记录或 KEV 目录。' }
    result.problems.push(...inputs.map(({ name }) => ({ file: name, message })))
  }
  return result
}

async function importCatalog(catalog: KevCatalog, file: string, result: ImportResult): Promise<void> {
  try {
    const outcome = await saveKev(catalog, 'import')
    if (outcome === 'saved') result.kevEntries = catalog.entries.size
    else result.unchanged += catalog.entries.size
    if (outcome !== 'older') return
    const reason = {
      en: `KEV catalog ${catalog.version} is older than the stored one, which was kept.`,
      zh: `KEV 目录 ${catalog.version} 比已存目录更旧，已保留现有目录。`,
    }
    result.skipped.push({ file, reason })
  } catch (error) {
    result.problems.push({ file, message: reasonOf(error) })
  }
}
