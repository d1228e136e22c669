import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import type { Table } from '@/lib/report/compose/tables'
import type { NoticeItem } from '@/lib/triage/notices/notices'
import { NO_NOTICE, type TriageCase } from '@/lib/triage/rules/case'
import { allHosts } from '@/lib/triage/rules/units'
import { assess, type Verdict, worstVerdict } from '@/lib/triage/rules/verdict'
import { countHosts, type HostCounts } from '@/lib/triage/rules/wording/host-counts'
import { citedName } from '@/lib/triage/rules/wording/name'
import { openItems } from '@/lib/triage/rules/wording/open-items'
import { LEVEL_NAMES, STATUS_NAMES } from '@/lib/triage/rules/wording/summary'

export type Item = Pick<NoticeItem, 'flaw' | 'status'> & { triage: TriageCase | null }

/** One flaw of the report. */
export interface Part {
  name: Phrase
  triage: TriageCase | null
  /** Why its triage cannot be relied on, or `null`. */
  stopped: Phrase | null
  verdict: Verdict
  counts: HostCounts
  open: Phrase[]
}

const UNVERIFIED: Verdict = {
  status: 'under_investigation',
  level: 'high',
  bestCase: 'none',
  incident: false,
  unconfirmed: [],
  decisive: [],
}

/** A triage with nothing in it but a name. */
export function blankCase(id: string, name: string | null): TriageCase {
  return {
    id,
    startedAt: '',
    notice: NO_NOTICE,
    intelligence: null,
    facts: { ...NO_FACTS, name },
    hosts: [],
    questions: [],
    report: null,
  }
}

function whyStopped({ status, triage }: Item): Phrase | null {
  if (status === 'failed') return { en: 'its triage failed', zh: '排查因故中断' }
  if (status === 'cancelled') return { en: 'its triage was cancelled', zh: '排查已取消' }
  return triage ? null : { en: 'its triage has not been started', zh: '尚未开展排查' }
}

/** Of a triage that was stopped, the bad news stands and the good news does not. */
export function verdictOf(item: Item): Verdict {
  return item.triage ? assess({ ...item.triage, abandoned: whyStopped(item) !== null }).verdict : UNVERIFIED
}

export function partOf(item: Item): Part {
  const { flaw, triage } = item
  const stopped = whyStopped(item)
  const [id] = flaw.ids
  const unopened = id ? citedName(blankCase(id, flaw.name)) : verbatim(flaw.name ?? '')
  const all = stopped && {
    en: `${stopped.en}, so its reach and its handling are not verified`,
    zh: `${stopped.zh}，受影响及处置情况均尚未核实`,
  }
  return {
    name: triage ? citedName(triage) : unopened,
    triage,
    stopped,
    verdict: verdictOf(item),
    counts: countHosts(triage ? allHosts(triage) : []),
    open: all ? [all] : triage ? openItems(triage) : [],
  }
}

export function overall(verdicts: Verdict[]): Verdict {
  return { ...UNVERIFIED, ...worstVerdict(verdicts) }
}

export function summaryTable(parts: Part[], language: Language): Table {
  const column = (phrase: Phrase, weight: number): Table['columns'][number] => ({
    heading: phrase[language],
    weight,
    align: weight > 20 ? 'left' : 'center',
  })
  const rows = parts.map(({ name, verdict, counts }, index) => {
    const { zh, en } = LEVEL_NAMES[verdict.level]
    const level =
      verdict.level === verdict.bestCase ? { en, zh } : { en: `${en} (provisional)`, zh: `${zh}（暂定）` }
    const status = verdict.incident ? { en: 'compromised', zh: '已被入侵' } : STATUS_NAMES[verdict.status]
    // With no host listed, a zero would read as a count that somebody made.
    const numbers = [counts.hit, counts.fixed, counts.unknown].map((count) =>
      counts.total > 0 ? String(count) : '—',
    )
    return [String(index + 1), name[language], status[language], level[language], ...numbers]
  })
  return {
    title: { en: 'Summary of the vulnerabilities', zh: '漏洞排查情况汇总表' }[language],
    columns: [
      column({ en: 'No.', zh: '序号' }, 8),
      column({ en: 'Vulnerability', zh: '漏洞' }, 27),
      column({ en: 'Finding', zh: '排查结论' }, 14),
      column({ en: 'Risk level', zh: '风险等级' }, 16),
      column({ en: 'Affected hosts', zh: '受影响\n主机' }, 12),
      column({ en: 'Of them fixed', zh: '其中\n已修复' }, 11),
      column({ en: 'Unknown hosts', zh: '状态不\n明主机' }, 13),
    ],
    rows,
  }
}
