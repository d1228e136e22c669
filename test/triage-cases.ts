import type { Finding } from '@/lib/base/finding'
import { verbatim } from '@/lib/base/language'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import type {
  AffectedProduct,
  Intelligence,
  VersionRange,
  VulnerabilityRecord,
} from '@/lib/evidence/model/vulnerability'
import {
  type FindingAnswer,
  type FindingQuestion,
  type Host,
  type HostStatus,
  NO_NOTICE,
  type Notice,
  type ReportChoices,
  TOPICS,
  type Topic,
  type TriageCase,
} from '@/lib/triage/rules/case'
import { BLANK_LETTERHEAD, type Letterhead } from '@/lib/triage/rules/letterhead'

// Invented data for tests of the wording and the report.

/** 17:00 on 23 April 2026 in Shanghai. */
export const AS_OF = '2026-04-23T09:00:00Z'

export const LETTERHEAD: Letterhead = {
  ...BLANK_LETTERHEAD,
  name: '示例市数据局',
  englishName: 'Example City Data Bureau',
  selfReference: '我局',
  numberPrefix: '示数',
  signer: '王示例',
  contactName: '李示例',
  contactPhone: '0000-12345678',
  copies: ['示例市公安局', '示例市政务服务中心'],
}

export const NOTICE: Notice = {
  ...NO_NOTICE,
  issuer: '示例市网信办',
  title: '关于开展漏洞排查的通知',
  number: '示网办〔2026〕18号',
}

export const CHOICES: ReportChoices = {
  scope: '本单位全部生产系统',
  summary: null,
  nextSteps: '由电商组于4月24日前完成升级',
  recipient: null,
  serial: 12,
}

/** From `from`, inclusive, to before `to`. */
export function span(from: string | null, to: string | null): VersionRange {
  return {
    kind: 'between',
    from: from === null ? null : { version: from, inclusive: true },
    to: to === null ? null : { version: to, inclusive: false },
  }
}

export function product(changes: Partial<AffectedProduct> = {}): AffectedProduct {
  return {
    vendor: 'Acme',
    name: 'Acme Shop',
    ranges: [span('1.7.4', '2.3.4'), span('3.0.0', '3.5.7')],
    othersAffected: false,
    unaffected: [],
    fixedIn: ['2.3.4', '3.5.7'],
    ...changes,
  }
}

export function record(changes: Partial<VulnerabilityRecord> = {}): VulnerabilityRecord {
  return {
    id: 'CVE-2099-0001',
    state: 'PUBLISHED',
    origin: 'import',
    title: 'Unescaped language code',
    description: 'The storefront passes a query parameter to the database unescaped.',
    rejectedReason: null,
    publishedAt: '2026-04-21T03:00:00Z',
    updatedAt: '2026-04-22T03:00:00Z',
    weaknesses: ['CWE-89'],
    scores: [
      { source: 'cna', version: '3.1', score: 9.1, vector: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:H' },
    ],
    products: [product()],
    references: [],
    aliases: [],
    notesExploitation: false,
    ...changes,
  }
}

/** A record that was found, and a current KEV catalog that does not list it. */
export function intelligence(
  found: VulnerabilityRecord = record(),
  changes: Partial<Intelligence> = {},
): Intelligence {
  return {
    id: found.id,
    lookedUpAt: '2026-04-22T06:00:00Z',
    record: found,
    kev: false,
    kevEntry: null,
    sources: [
      { source: 'cve', status: 'found', origin: found.origin, date: found.updatedAt, detail: null },
      { source: 'kev', status: 'not_found', origin: 'import', date: '2026-04-22T05:00:00Z', detail: null },
    ],
    ...changes,
  }
}

export function listedInKev(addedOn: string): Partial<Intelligence> {
  const kevEntry = {
    vendor: 'Acme',
    product: 'Shop',
    name: 'Acme Shop flaw',
    addedOn,
    ransomware: false,
    weaknesses: [],
  }
  return { kev: true, kevEntry }
}

export function host(status: HostStatus, changes: Partial<Host> = {}): Host {
  return {
    host: `shop-${status}`,
    ip: '192.0.2.10',
    product: 'Acme Shop',
    version: '3.5.6',
    status,
    exposure: 'no',
    owner: '电商组',
    date: '2026-04-23',
    ...changes,
  }
}

/** Every status in turn, with every fourth host exposed. */
export function manyHosts(count: number): Host[] {
  const statuses = ['not_affected', 'fixed', 'mitigated', 'unknown', 'affected'] as const
  return Array.from({ length: count }, (_, index) =>
    host(statuses[index % statuses.length] ?? 'unknown', {
      host: `shop-${String(index + 1).padStart(3, '0')}`,
      ip: `192.0.2.${(index % 254) + 1}`,
      exposure: index % 4 === 0 ? 'yes' : 'no',
    }),
  )
}

export type Reply = Finding | (Partial<FindingAnswer> & { finding: Finding }) | 'skipped' | null

/** A bare "no" on traces or compromise gets the `checked` text that the form would demand. */
export function question(
  topic: Topic | null,
  reply: Reply,
  subject = `subject of ${topic}`,
): FindingQuestion {
  const base = { nodeId: `ask_${subject}`, topic, subject: verbatim(subject), skipped: reply === 'skipped' }
  if (reply === null || reply === 'skipped') return { ...base, answer: null }
  const needsScope = reply === 'no' && (topic === 'traces' || topic === 'compromise')
  const answer: FindingAnswer = {
    notes: null,
    checked: needsScope ? '3月24日至4月23日的访问日志和流量告警' : null,
    mitigated: null,
    justification: null,
    hosts: [],
    by: '张分析',
    at: '2026-04-23T02:00:00Z',
    ...(typeof reply === 'string' ? { finding: reply } : reply),
  }
  return { ...base, answer }
}

export type Replies = Partial<Record<Topic, Reply>>

export const ALL_ANSWERED: Replies = {
  asset: 'yes',
  exposure: 'yes',
  traces: 'no',
  compromise: 'no',
  remediation: 'yes',
}

export const RULED_OUT: Replies = {
  asset: 'no',
  exposure: 'skipped',
  traces: 'skipped',
  compromise: 'skipped',
  remediation: 'skipped',
}

/** The five built-in questions, unanswered unless `replies` says otherwise. */
export function triageCase(replies: Replies = {}, changes: Partial<TriageCase> = {}): TriageCase {
  return {
    id: changes.intelligence?.id ?? 'CVE-2099-0001',
    startedAt: '2026-04-22T06:00:00Z',
    notice: NO_NOTICE,
    intelligence: intelligence(),
    facts: NO_FACTS,
    hosts: [],
    questions: TOPICS.map((topic) => question(topic, replies[topic] ?? null)),
    report: null,
    ...changes,
  }
}
