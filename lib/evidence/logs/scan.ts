import type { Phrase } from '@/lib/base/language'
import { HOUR_MS } from '@/lib/base/time'
import { HitCollector } from '@/lib/evidence/searches/collect-hits'
import { createHostJoiner } from '@/lib/evidence/searches/join-hosts'
import { type Hit, ID_PREFIXES, type SearchHost, type SearchRequest } from '@/lib/evidence/searches/model'
import type { Span } from '@/lib/evidence/searches/silences'
import { createPrefilter, type Finder, loggedField } from './finders'
import { listSpacedReadings } from './readings'
import { isFilled, type LogRecord } from './record'

/** What one file of an upload was seen to hold. */
export interface FileFacts {
  /** The span of its records in each hour that has any. Hours are counted from 1970. */
  hours: Map<number, Span>
  /** By the name of each requested host that its records went to, the hours in which they did. */
  hosts: Map<string, Set<number>>
  hasAlerts: boolean
}

/** How many targets and flows are remembered. A client can make up any number of either. */
const REMEMBERED = 20_000
const ANY_ID = new RegExp(String.raw`(?:${ID_PREFIXES.join('|')})\D\d{4}`, 'i')

/** Goes through the records of one upload, and keeps only counts and hits. */
export class Scan {
  readonly hits: HitCollector
  readonly files: FileFacts[] = []
  lines = 0
  unread = 0
  marksSuccess = false
  lacksQueries = false
  namesFlaws = false
  private readonly finders: Finder[]
  private readonly mayMatch: (text: string) => boolean
  private readonly joinHost: ReturnType<typeof createHostJoiner>
  private readonly onlyHost: string | null
  private readonly fields: string[]
  private readonly lacking = new Set<string>()
  private readonly joined = new Map<string, string | null>()
  private readonly flows = new Set<string>()
  private hasRequests = false

  constructor(finders: Finder[], request: SearchRequest, declared: SearchHost[]) {
    this.finders = finders
    this.hits = new HitCollector(request.timeZone)
    this.mayMatch = createPrefilter(finders)
    this.joinHost = createHostJoiner([...request.hosts, ...declared])
    this.onlyHost = declared.length === 1 ? (declared[0]?.name ?? null) : null
    this.fields = [...new Set(finders.flatMap(({ fields = [] }) => fields.map(loggedField)))]
  }

  /** Returns the function that takes the next file's records. */
  openFile(): (record: LogRecord) => void {
    const file: FileFacts = { hours: new Map(), hosts: new Map(), hasAlerts: false }
    return (record) => {
      const { time, web, text } = record
      this.lines++
      if (time === null) this.unread++
      else {
        if (file.hours.size === 0) this.files.push(file)
        noteRecord(file, time, this.hostOf(record))
      }
      file.hasAlerts ||= record.kind === 'alert'
      this.namesFlaws ||= record.kind === 'alert' && ANY_ID.test(text)
      this.marksSuccess ||= record.succeeded !== undefined
      this.lacksQueries ||= record.lacksQuery === true
      if (web && record.kind !== 'event') {
        this.hasRequests = true
        for (const field of this.fields) if (typeof web[field] !== 'string') this.lacking.add(field)
      }
      if (this.mayMatch(text)) this.examine(record)
    }
  }

  /** Why a rule could not be run on all that was read, if so. What it did match still counts. */
  findObstacle({ fields }: Finder): Phrase | null {
    if (!fields) return null
    if (!this.hasRequests) return { en: 'the file holds no web requests', zh: '该文件中没有 Web 请求' }
    const names = fields.filter(
      (field) => this.lacking.has(loggedField(field)) || (this.lacksQueries && field === 'cs-uri-query'),
    )
    if (names.length === 0) return null
    return { en: `the log lacks the field ${names.join(', ')}`, zh: `日志缺少 ${names.join('、')} 字段` }
  }

  private hostOf({ targets }: LogRecord): string | null {
    for (const target of targets) {
      let host = this.joined.get(target)
      if (host === undefined) {
        if (this.joined.size >= REMEMBERED) this.joined.clear()
        host = this.joinHost(target)
        // A copy, since a slice would keep its whole chunk of the file alive.
        this.joined.set(structuredClone(target.slice(0, 300)), host)
      }
      if (host) return host
    }
    return null
  }

  private examine(record: LogRecord): void {
    const readings = listSpacedReadings(record.text)
    const finder = this.finders.find(
      (each) =>
        // Somebody who reads up on the flaw leaves its name in a DNS query.
        !(record.kind === 'event' && ['id', 'name'].includes(each.sought.kind)) &&
        each.matches(record, readings),
    )
    if (finder && !this.repeatsFlow(record)) this.hits.add(this.hitOf(record, finder), record.targets)
  }

  /** Every alert counts. A sensor's other records of the same request or connection add nothing to it. */
  private repeatsFlow({ flow, kind, web }: LogRecord): boolean {
    if (flow === undefined) return false
    const request = `${flow} ${web?.['cs-uri']?.slice(0, 200) ?? ''}`
    if (kind !== 'alert' && this.flows.has(kind === 'request' ? request : flow)) return true
    if (this.flows.size >= REMEMBERED) this.flows.clear()
    this.flows.add(flow)
    if (kind === 'alert') this.flows.add(structuredClone(request))
    return false
  }

  private hitOf(record: LogRecord, finder: Finder): Hit {
    const { kind, time, source, targets, web, alert, flow } = record
    const { text, author = null } = finder.sought
    const status = Number(web?.['sc-status'])
    // A server's log is about that server, whatever name it was asked by. A sensor also sees hosts call out.
    const isOwnLog = kind === 'request' && flow === undefined && alert === undefined
    return {
      at: time === null ? null : new Date(time).toISOString(),
      source,
      target: targets[0] ?? null,
      request: showRequest(record, finder),
      rule: finder.sought.kind === 'rule' ? text : alert || text,
      author,
      status: status >= 100 ? status : null,
      host: this.hostOf(record) ?? (isOwnLog || targets.length === 0 ? this.onlyHost : this.joinHost(source)),
      succeeded: record.succeeded ?? false,
    }
  }
}

function noteRecord({ hours, hosts }: FileFacts, time: number, host: string | null): void {
  const hour = Math.floor(time / HOUR_MS)
  const span = hours.get(hour)
  if (!span) hours.set(hour, { from: time, to: time })
  else if (time > span.to) span.to = time
  else if (time < span.from) span.from = time
  if (host) hosts.set(host, (hosts.get(host) ?? new Set<number>()).add(hour))
}

/** The request line, and the logged headers too if the match lies in one. */
function showRequest(record: LogRecord, finder: Finder): string {
  const { web, text, source } = record
  if (!web) return record.brief ?? text
  const line = [web['cs-method'], web['cs-uri'], web['cs-version']].filter(isFilled).join(' ')
  const headers = Object.entries({ 'User-Agent': web['cs-user-agent'], Referer: web['cs-referer'] })
  const bare = {
    ...record,
    text: `${source} ${line}`,
    web: { ...web, 'cs-user-agent': '', 'cs-referer': '' },
  }
  if (record.alert || finder.matches(bare, listSpacedReadings(bare.text))) return line
  return [line, ...headers.flatMap(([name, value]) => (isFilled(value) ? `${name}: ${value}` : []))].join(
    '\n',
  )
}
