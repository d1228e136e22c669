import { AppError } from '@/lib/base/errors'
import { storableFileName } from '@/lib/base/file-name'
import { LIMITS } from '@/lib/base/limits'
import { loadSigmaRules } from '@/lib/evidence/intel/sources/sigma'
import { createHostJoiner } from '@/lib/evidence/searches/join-hosts'
import type { Hit, Search, SearchHost } from '@/lib/evidence/searches/model'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { inTurn } from '@/lib/platform/db/in-turn'
import { inPool } from '@/lib/platform/pool/pool'
import { recordSearch } from '@/lib/triage/searches/record-search'
import { searchRequestFor } from '@/lib/triage/searches/request'

interface LogUpload {
  path: string
  name: string
  /** `patterns` and `hosts`, each with one a line. */
  fields: URLSearchParams
}

/** Spools the file, which is gone when `use` has ended. */
export type ReceiveLog = (limit: number, use: (upload: LogUpload) => Promise<LogReply>) => Promise<LogReply>

export interface LogReply extends Pick<Search, 'total' | 'notRun' | 'reason' | 'silences'> {
  /** Records, the unread ones included. */
  lines: number
  unread: number
  /** The times of the first and the last record. */
  from: string | null
  to: string | null
  /** How many ids, names, indicators, typed patterns and rules were searched for. */
  patterns: number
  /** The first of `total`. A Sigma rule's author is also named in `rule`. */
  hits: Hit[]
  /** The hosts that the log is known to cover. */
  hosts: string[]
  sha256: string
  /** If not, `reason` says why. */
  whole: boolean
}

/** A shorter one is on every line. */
const SHORTEST_PATTERN = 2

/** Searches an uploaded log for one part of a triage, and pins the result to it. The file is not kept. */
export async function searchLog(
  actor: Actor,
  runId: string,
  unitId: string | null,
  receive: ReceiveLog,
  { limit = LIMITS.logBytes, admit }: { limit?: number; admit?: () => Promise<unknown> } = {},
): Promise<LogReply> {
  requireRole(actor, 'analyst')
  // Before the upload, which may be long.
  const request = await searchRequestFor(runId, unitId)
  return receive(limit, async ({ path, name, fields }) => {
    const patterns = checkPatterns(listLines(fields, 'patterns'))
    const file = {
      path,
      name: storableFileName(name),
      hosts: findHosts(listLines(fields, 'hosts'), request.hosts),
    }
    const rules = await loadSigmaRules(request.ids)
    // One at a time, so that large logs never take all of the pool from other uploads and reports.
    const search = await inTurn('log search', () =>
      inPool('searchLog', [file, { ...request, patterns }, rules], LIMITS.logSeconds),
    )
    await admit?.()
    await recordSearch(runId, unitId, search, actor)
    return replyOf(search)
  })
}

function listLines(fields: URLSearchParams, name: string): string[] {
  const lines = fields.getAll(name).flatMap((text) => text.split(/[\r\n]+/))
  return [...new Set(lines.map((line) => line.trim()).filter(Boolean))]
}

function checkPatterns(patterns: string[]): string[] {
  const { logPatterns: most, logPatternCharacters: longest } = LIMITS
  const fits = ({ length }: string): boolean => length >= SHORTEST_PATTERN && length <= longest
  if (patterns.length <= most && patterns.every(fits)) return patterns
  throw new AppError('invalid-input', {
    en: `Give up to ${most} texts to look for, one a line, each of ${SHORTEST_PATTERN} to ${longest} characters.`,
    zh: `检索内容每行一条，最多 ${most} 条，每条 ${SHORTEST_PATTERN} 至 ${longest} 个字符。`,
  })
}

/** By name or address. Logs may come before the host table does, so another name stands for itself. */
function findHosts(written: string[], hosts: SearchHost[]): SearchHost[] {
  const byName = new Map(hosts.map((host) => [host.name, host]))
  const joinHost = createHostJoiner(hosts)
  const found = written.map(
    (name) => byName.get(name) ?? byName.get(joinHost(name) ?? '') ?? { name, addresses: [] },
  )
  if (found.length <= LIMITS.hostsPerTriage && written.every(({ length }) => length <= 255))
    return [...new Set(found)]
  throw new AppError('too-many-hosts', {
    en: `Name up to ${LIMITS.hostsPerTriage} hosts, one a line, each in up to 255 characters.`,
    zh: `主机每行一台，最多 ${LIMITS.hostsPerTriage} 台，每台不超过 255 个字符。`,
  })
}

function replyOf({
  file,
  covered,
  silences,
  sought,
  hits,
  total,
  notRun,
  hosts,
  outcome,
  reason,
  searcher,
}: Search): LogReply {
  return {
    lines: file?.lines ?? 0,
    unread: file?.unread ?? 0,
    from: covered?.from ?? null,
    to: covered?.to ?? null,
    silences,
    patterns: sought.length,
    // The rules' licence asks that whatever shows a match names the author.
    hits: hits.map((hit) => (hit.author ? { ...hit, rule: `${hit.rule} (${hit.author})` } : hit)),
    total,
    notRun,
    hosts: hosts.map(({ name }) => name),
    sha256: searcher.key,
    whole: outcome === 'whole',
    reason,
  }
}
