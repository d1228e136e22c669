import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { typed } from '@/lib/base/text'
import type { Item } from '@/lib/report/compose/snapshot'
import { type Table, tabulate } from '@/lib/report/compose/tables'
import { hostCountFields } from '@/lib/report/compose/unit-table'
import type { TriageCase } from '@/lib/triage/rules/case'
import { allHosts } from '@/lib/triage/rules/units'
import { assess, type Verdict, worstVerdict } from '@/lib/triage/rules/verdict/assess'
import { countHosts, type HostCounts } from '@/lib/triage/rules/wording/host-counts'
import { citedName, citeName } from '@/lib/triage/rules/wording/name'
import { openItems } from '@/lib/triage/rules/wording/open-items'
import { nameFinding, nameLevel } from '@/lib/triage/rules/wording/summary'

/** One flaw of a notice, as its report and its page show it. */
export interface Flaw {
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

function whyStopped({ status, triage }: Item): Phrase | null {
  if (status === 'failed') return { en: 'its triage failed', zh: '排查因故中断' }
  if (status === 'cancelled') return { en: 'its triage was cancelled', zh: '排查已取消' }
  return triage ? null : { en: 'its triage has not been started', zh: '尚未开展排查' }
}

/** Of a triage that was stopped, the bad news stands and the good news does not. */
export function assessFlaw(item: Item): Verdict {
  return item.triage ? assess({ ...item.triage, abandoned: whyStopped(item) !== null }).verdict : UNVERIFIED
}

export function assessFlaws(flaws: Flaw[]): Verdict {
  return { ...UNVERIFIED, ...worstVerdict(flaws.map(({ verdict }) => verdict)) }
}

export function summarizeFlaw(item: Item): Flaw {
  const { flaw, triage } = item
  const stopped = whyStopped(item)
  const [id] = flaw.ids
  const name = verbatim(typed(flaw.name) ?? id ?? '')
  const all = stopped && {
    en: `${stopped.en}, so its reach and its handling are not verified`,
    zh: `${stopped.zh}，受影响及处置情况均尚未核实`,
  }
  return {
    name: triage ? citedName(triage) : id ? citeName(name, id) : name,
    triage,
    stopped,
    verdict: assessFlaw(item),
    counts: countHosts(triage ? allHosts(triage) : []),
    open: all ? [all] : triage ? openItems(triage) : [],
  }
}

export function summaryTable(flaws: Flaw[], language: Language): Table {
  return tabulate({ en: 'Summary of the vulnerabilities', zh: '漏洞排查情况汇总表' }, flaws, language, [
    {
      heading: { en: 'Vulnerability', zh: '漏洞' },
      weight: 27,
      align: 'left',
      value: ({ name }) => name[language],
    },
    {
      heading: { en: 'Finding', zh: '排查结论' },
      weight: 14,
      align: 'center',
      value: ({ verdict }) => nameFinding(verdict)[language],
    },
    {
      heading: { en: 'Risk level', zh: '风险等级' },
      weight: 16,
      align: 'center',
      value: ({ verdict }) => nameLevel(verdict)[language],
    },
    ...hostCountFields(({ counts }: Flaw) => counts, '—'),
  ])
}
