import { groupBy } from '@/lib/base/groups'
import type { Phrase } from '@/lib/base/language'
import { typed } from '@/lib/base/text'
import { identifyHosts } from '@/lib/report/compose/host-identity'
import type { ReportModel } from '@/lib/report/document/model'
import { type Host, type TriageCase, wasAffected } from '@/lib/triage/rules/case'
import { listParts } from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { explainConflict } from '@/lib/triage/rules/wording/conflicts'
import { type Gate, tally } from '@/lib/workflow/gate-result'
import { about, findOpening, findRows, listTriages, type ReportSubject } from './report-text'
import { sampleReport } from './samples'
import { GATE_HEADINGS } from './vocabulary'

/** The computed part of the opening. What people typed comes after it. */
const CONCLUSION = /(?:截至\d{4}年|As of \d).*?(?:风险等级|risk level)/
const HOST_TABLE = /涉及主机|Hosts covered/
const GROUP = /^(?:共(\d+)台：|(\d+) hosts:\s)/
const FLAW_COLUMN = /^(漏洞|Flaw)/
const HOST_COLUMN = /^(主机|Host)/
const STATUS_COLUMN = /^(状态|Status)$/

interface Count {
  what: Phrase
  is(host: Host): boolean
  /** How the conclusion gives the number, and how the attachment marks such a row. */
  stated: RegExp
  marked: RegExp
}

const COUNTS: Count[] = [
  {
    what: { en: 'affected hosts', zh: '受影响主机' },
    is: wasAffected,
    stated: /确认[^，；。]*?(\d+)台主机|(\d+) hosts? (?:\([^)]*\) )?(?:is|are) confirmed affected/,
    marked: /^(受影响|已缓解|已修复|Affected|Mitigated|Fixed)/,
  },
  {
    what: { en: 'hosts of unknown status', zh: '状态不明的主机' },
    is: ({ status }) => status === 'unknown',
    stated: /有(\d+)台主机状态不明|status of (\d+) hosts? is unknown/,
    // The last two are in reports that release 0.1.0 stored.
    marked: /^(状态不明|Unknown|尚未核实|Not verified)/,
  },
]

export const STORY_GATE: Gate<ReportSubject> = {
  ...GATE_HEADINGS.story,
  check(subject) {
    const flaws = listTriages(subject)
    const conflicts = flaws.flatMap((flaw) => {
      const found = assess(flaw.triage).conflicts
      const sound = listParts(flaw.triage).filter(
        (part) => !found.some(({ unit }) => unit?.id === part.unit?.id),
      )
      return [...sound.map(() => null), ...found.map((each) => about(subject, flaw, explainConflict(each)))]
    })
    const hosts = groupByHost(flaws.map(({ triage }) => triage))
    return tally([...conflicts, ...COUNTS.map((count) => checkCount(count, hosts, subject.model))])
  },
  good: () => sampleReport(),
  bad: () => sampleReport((text) => text.replace('确认有资产受影响', '确认2台主机受影响')),
}

/** The rows of each host, whatever their flaws. */
function groupByHost(triages: TriageCase[]): Host[][] {
  const placed = triages
    .flatMap(listParts)
    .flatMap(({ unit, triage }) =>
      triage.hosts.map((host) => ({ host, place: typed(unit?.name ?? host.unit) })),
    )
  return [...groupBy(identifyHosts(placed), ({ identity }) => identity).values()].map((rows) =>
    rows.map(({ host }) => host),
  )
}

/** The conclusion counts hosts, and an affected one no more as unknown. In the attachment a host counts for each flaw. */
function checkCount(
  { what, is, stated, marked }: Count,
  hosts: Host[][],
  model: ReportModel,
): Phrase | false {
  const recorded = hosts.filter((rows) =>
    (rows.some(wasAffected) ? rows.filter(wasAffected) : rows).some(is),
  ).length
  const opening = findOpening(model).flatMap((text) => CONCLUSION.exec(text) ?? [])[0] ?? ''
  const [, zh, en] = stated.exec(opening) ?? []
  const inText = Number(zh ?? en ?? 0)
  const rows = findRows(model, HOST_TABLE).filter((cell) => marked.test(cell(STATUS_COLUMN)))
  const inTable = rows.reduce((sum, cell) => {
    const size = Number(GROUP.exec(cell(HOST_COLUMN))?.slice(1).join('') ?? 1)
    return sum + size * (cell(FLAW_COLUMN).split('\n')[0]?.match(/\d+/g)?.length ?? 1)
  }, 0)
  const expected = hosts.flat().filter(is).length
  if (inText === recorded && inTable === expected) return false
  return {
    en: `The counts of ${what.en} disagree: ${recorded} on record and ${inText} in the conclusion; ${expected} rows on record and ${inTable} in the attachment.`,
    zh: `${what.zh}的数量不一致：记录中为${recorded}台，结论中为${inText}台；记录中为${expected}行，附件中为${inTable}行。`,
  }
}
