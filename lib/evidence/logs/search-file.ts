import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { AppError, hasCode, isAppError } from '@/lib/base/errors'
import { isLitter } from '@/lib/base/file-name'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { join, SEMICOLON } from '@/lib/base/text'
import { causeOf } from '@/lib/evidence/intel/import/item'
import { MAX_GROWTH, unpackFiles } from '@/lib/evidence/intel/import/unpack'
import type { Search, SearchHost, SearchRequest } from '@/lib/evidence/searches/model'
import { findCoverage } from './coverage'
import { listFinders } from './finders'
import { readLog } from './read-log'
import { NO_RECORDS, notALog } from './refusals'
import { Scan } from './scan'

export interface LogFile {
  path: string
  name: string
  /** The hosts whose traffic its uploader says that it holds. */
  hosts: SearchHost[]
}

interface Fault {
  name: string
  error: unknown
}

const NOT_IN_ACCESS_LOGS: Phrase = {
  en: 'an access log holds no bodies, files or other headers',
  zh: '访问日志不记录请求体、文件及其他请求头',
}

/** Searches a log, or an archive of logs, as a stream. `rules` are the flaw's Sigma rules. A task of the pool. */
export async function searchFile(
  file: LogFile,
  request: SearchRequest,
  rules: JsonObject[],
): Promise<Search> {
  const { finders, notRun } = listFinders(request, rules)
  const scan = new Scan(finders, request, file.hosts)
  const faults = await readFiles(file, scan, request.timeZone)
  if (scan.files.length === 0) throw refusal(file, faults[0])
  const sha256 = await hashFile(file.path)
  const found = scan.hits.result()
  const hasAlerts = scan.files.every((each) => each.hasAlerts) || found.hits.some((hit) => hit.succeeded)
  const sought = finders.flatMap((finder) => {
    const reason = finder.isBeyondAccessLogs && !hasAlerts ? NOT_IN_ACCESS_LOGS : scan.findObstacle(finder)
    if (reason) notRun.push({ text: finder.sought.text, reason })
    return reason ? [] : finder.sought
  })
  const reason = explainShortfall(scan, faults)
  return {
    topic: 'traces',
    searcher: { kind: 'file', key: sha256, name: file.name },
    reads: hasAlerts ? 'alerts' : 'requests',
    marksSuccess: scan.marksSuccess,
    namesNoFlaws: !scan.namesFlaws,
    sought,
    notRun,
    asked: request.period,
    ...findCoverage(scan.files, request.hosts, file.hosts),
    outcome: reason ? 'partial' : 'whole',
    reason,
    ...found,
    file: { sha256, lines: scan.lines, unread: scan.unread },
  }
}

/** One file that cannot be read does not stop the rest of its archive. */
async function readFiles(input: LogFile, scan: Scan, timeZone: string): Promise<Fault[]> {
  const faults: Fault[] = []
  const planned = [{ input, entry: null, size: (await stat(input.path)).size }]
  for await (const file of unpackFiles(planned, { from: [], share: 0 })) {
    try {
      if ('error' in file) throw file.error
      if (file.content && !(file.isInside && isLitter(file.name)))
        await readLog(file.content, timeZone, scan.openFile())
    } catch (error) {
      if (isAppError(error) && hasCode(error, 'archive-too-large')) throw unpacksTooLarge()
      faults.push({ name: file.name, error })
    }
  }
  return faults
}

async function hashFile(path: string): Promise<string> {
  const digest = createHash('sha256')
  for await (const chunk of createReadStream(path, { highWaterMark: 256 * 1024 })) digest.update(chunk)
  return digest.digest('hex')
}

function refusal(file: LogFile, fault: Fault | undefined): AppError {
  if (!fault) return notALog(NO_RECORDS)
  const { en, zh } = causeOf(fault.error)
  const phrase =
    fault.name === file.name ? { en, zh } : { en: `${fault.name}: ${en}`, zh: `${fault.name}：${zh}` }
  return new AppError(isAppError(fault.error) ? fault.error.code : 'damaged-file', phrase)
}

function unpacksTooLarge(): AppError {
  return new AppError('archive-too-large', {
    en: `The file unpacks to more than the limit of ${MAX_GROWTH} times its size. If it is a log, send it unpacked.`,
    zh: `该文件解压后超过自身大小的 ${MAX_GROWTH} 倍的上限。如确为日志，请解压后上传。`,
  })
}

/** Why the search is not whole, or `null`. */
function explainShortfall({ unread, lacksQueries }: Scan, faults: Fault[]): Phrase | null {
  const count = unread.toLocaleString('en')
  const more = faults.length - 3
  const reason = join(
    [
      ...faults.slice(0, 3).map(({ name, error }) => {
        const { en, zh } = causeOf(error)
        return {
          en: `${name} was not read whole (${en.replace(/\.( .*|$)/s, '')})`,
          zh: `${name} 未能完整读取（${zh.replace(/。.*/s, '')}）`,
        }
      }),
      more > 0 && { en: `nor were ${more} more files`, zh: `另有 ${more} 个文件未能完整读取` },
      unread > 0 && {
        en: `${count} ${unread === 1 ? 'line' : 'lines'} could not be read`,
        zh: `有 ${count} 行无法解析`,
      },
      lacksQueries && {
        en: 'the log leaves out queries (cs-uri-query)',
        zh: '日志未记录查询参数（cs-uri-query）',
      },
    ],
    SEMICOLON,
  )
  return reason.en ? reason : null
}
