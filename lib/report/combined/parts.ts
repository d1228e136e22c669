import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { say } from '@/lib/base/text'
import type { Table } from '@/lib/report/compose/tables'
import type { NoticeItem } from '@/lib/triage/notices/notices'
import { NO_FACTS, NO_NOTICE, type TriageCase } from '@/lib/triage/rules/case'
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
  if (status === 'failed') return say('排查因故中断', 'its triage failed')
  if (status === 'cancelled') return say('排查已取消', 'its triage was cancelled')
  return triage ? null : say('尚未开展排查', 'its triage has not been started')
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
  const all =
    stopped &&
    say(
      `${stopped.zh}，受影响及处置情况均尚未核实`,
      `${stopped.en}, so its reach and its handling are not verified`,
    )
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
  const column = (zh: string, en: string, weight: number): Table['columns'][number] => ({
    heading: say(zh, en)[language],
    weight,
    align: weight > 20 ? 'left' : 'center',
  })
  const rows = parts.map(({ name, verdict, counts }, index) => {
    const { zh, en } = LEVEL_NAMES[verdict.level]
    const level =
      verdict.level === verdict.bestCase ? say(zh, en) : say(`${zh}（暂定）`, `${en} (provisional)`)
    const status = verdict.incident ? say('已被入侵', 'compromised') : STATUS_NAMES[verdict.status]
    // With no host listed, a zero would read as a count that somebody made.
    const numbers = [counts.hit, counts.fixed, counts.unknown].map((count) =>
      counts.total > 0 ? String(count) : '—',
    )
    return [String(index + 1), name[language], status[language], level[language], ...numbers]
  })
  return {
    title: say('漏洞排查情况汇总表', 'Summary of the vulnerabilities')[language],
    columns: [
      column('序号', 'No.', 8),
      column('漏洞', 'Vulnerability', 27),
      column('排查结论', 'Finding', 14),
      column('风险等级', 'Risk level', 16),
      column('受影响\n主机', 'Affected hosts', 12),
      column('其中\n已修复', 'Of them fixed', 11),
      column('状态不\n明主机', 'Unknown hosts', 13),
    ],
    rows,
  }
}
