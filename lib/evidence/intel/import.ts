import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import type pg from 'pg'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { shortened } from '@/lib/base/problems'
import { SOURCE_IDS, SOURCE_WORDS } from '@/lib/evidence/model/sources'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { closeDb, databaseUrl, db } from '@/lib/platform/db/client'
import { withConnection } from '@/lib/platform/db/connect'
import { type Checkpoint, dropCheckpoint, loadCheckpoint, saveCheckpoint } from './import/checkpoints'
import { type Plan, planImport } from './import/plan'
import { readFile } from './import/read-file'
import { unpackFiles } from './import/unpack'
import { Batch, emptyResult, type ImportResult } from './import/writer'

export type { ImportResult }

type OnProgress = (soFar: Readonly<ImportResult>, percent: number) => void

const CHECKPOINT_ITEMS = 500
/** A file with more is not a feed with some bad records, and listing them all would help nobody. */
const MAX_PROBLEMS_A_FILE = 10_000
const GIVEN_UP = {
  en: `More than ${MAX_PROBLEMS_A_FILE} records are unusable, so the rest of the file was not read.`,
  zh: `无法使用的记录超过 ${MAX_PROBLEMS_A_FILE} 条，文件的其余部分未读取。`,
}

/** Imports files, folders and archives. A missing path is refused before anything is written. */
export async function importPaths(paths: string[], onProgress?: OnProgress): Promise<ImportResult> {
  await checkPaths(paths)
  const inputs = paths.map((path) => ({ path: resolve(path), name: path }))
  return importPlan(await planImport(inputs, false), paths, onProgress)
}

/** Imports an upload that was spooled to `path`. Messages call it `displayName`. */
export async function importFile(
  path: string,
  displayName: string,
  onProgress?: OnProgress,
): Promise<ImportResult> {
  return importPlan(await planImport([{ path, name: displayName }], true), [displayName], onProgress)
}

/** `importFile` as a task of the pool. `unlisted` counts the problems and skipped files that are left out. */
export async function importUpload(url: string, path: string, name: string): Promise<ImportResult> {
  process.env.DATABASE_URL = url
  const result = await importFile(path, name).finally(closeDb)
  const { problems, skipped, ...counts } = result
  const most = foundAnything(result) ? LIMITS.rowsListed : LIMITS.problemsListed
  const listed = {
    problems: problems.slice(0, most).map((each) => ({ ...each, message: shortened(each.message) })),
    skipped: skipped.slice(0, most),
  }
  const unlisted = problems.length + skipped.length - listed.problems.length - listed.skipped.length
  return { ...counts, ...listed, ...(unlisted > 0 && { unlisted }) }
}

/** Runs an import in `actor`'s name. */
export async function importAs(
  actor: Actor,
  names: string[],
  run: () => Promise<ImportResult>,
): Promise<ImportResult> {
  requireRole(actor, 'analyst')
  const result = await run()
  const { records, kevEntries, problems, unlisted } = result
  await audit(db(), actor, 'intel.imported', 'intelligence', {
    names,
    records,
    kevEntries,
    problems: problems.length,
    unlisted,
  })
  return result
}

/** Whether the input held any record or catalog at all, or was a valid list of none. */
export function foundAnything({ records, kevEntries, unchanged, lists, problems }: ImportResult): boolean {
  return records + kevEntries + unchanged > 0 || (lists > 0 && problems.length === 0)
}

export async function checkPaths(paths: string[]): Promise<void> {
  for (const path of paths) {
    await stat(path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') return
      throw new AppError('path-not-found', {
        en: `There is no file or folder at ${path}. Nothing was imported.`,
        zh: `找不到文件或文件夹 ${path}，未导入任何内容。`,
      })
    })
  }
}

function importPlan(plan: Plan, names: string[], onProgress?: OnProgress): Promise<ImportResult> {
  return withConnection(databaseUrl(), (connection) => importThrough(connection, plan, names, onProgress))
}

async function importThrough(
  connection: pg.Client,
  { files, fingerprint: id }: Plan,
  names: string[],
  onProgress?: OnProgress,
): Promise<ImportResult> {
  const saved = id ? await loadCheckpoint(id) : null
  const result = saved?.result ?? emptyResult()
  result.resumed = result.records + result.unchanged
  const walk = { from: saved?.position ?? [], share: 0 }
  let unsaved = 0

  async function write(
    batch: Batch,
    next: Omit<Checkpoint, 'result'> | null,
    percent: number,
  ): Promise<void> {
    await batch.write(connection, result)
    unsaved += batch.size
    // A checkpoint holds every message so far, so the longer they get the rarer it is.
    if (id && next && unsaved >= Math.max(CHECKPOINT_ITEMS, result.problems.length + result.skipped.length)) {
      const recordsRead = result.records + result.unchanged
      await saveCheckpoint({ id, name: names.join(', '), percent, recordsRead }, { ...next, result })
      unsaved = 0
    }
    onProgress?.(result, percent)
  }

  let batch = new Batch()
  // The database writes one batch while the next is read.
  let writing = Promise.resolve()
  for await (const file of unpackFiles(files, walk)) {
    const { name, position } = file
    const done = saved?.position.join() === position.join() && !('error' in file) ? saved.item : 0
    let [count, problems] = [0, 0]
    for await (const item of readFile(file)) {
      if (item.kind === 'problem' && ++problems > MAX_PROBLEMS_A_FILE) {
        batch.add(name, { kind: 'problem', phrase: GIVEN_UP })
        break
      }
      if (count++ < done) continue
      if (!batch.hasRoomFor(item)) {
        await writing
        writing = write(batch, { position, item: count - 1 }, Math.min(99, Math.floor(100 * walk.share)))
        // Its failure is thrown where it is next awaited.
        writing.catch(() => {})
        batch = new Batch()
      }
      batch.add(name, item)
    }
  }
  await writing
  await write(batch, null, 100)
  if (id) await dropCheckpoint(id)
  if (!foundAnything(result) && result.problems.length === 0) {
    const message = nothingFound()
    result.problems.push(...names.map((file) => ({ file, message })))
  }
  return result
}

function nothingFound(): Phrase {
  const others = SOURCE_IDS.filter(
    (source) => source !== 'cve' && source !== 'kev' && SOURCE_WORDS[source].files,
  )
  const names = others.map((source) => SOURCE_WORDS[source].name.en)
  return {
    en: `No CVE record or KEV catalog was found, and no ${names.slice(0, -1).join(', ')} or ${names.at(-1)} data.`,
    zh: `未找到 CVE 记录、KEV 目录或 ${names.join('、')} 数据。`,
  }
}
