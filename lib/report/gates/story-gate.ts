import type { Phrase } from '@/lib/base/language'
import { blockText, type ReportModel } from '@/lib/report/document/model'
import { type Host, wasAffected } from '@/lib/triage/rules/case'
import { allHosts, listParts } from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { explainConflict } from '@/lib/triage/rules/wording/conflicts'
import { type Gate, tally } from '@/lib/workflow/gate-result'
import type { ReportSubject } from './report-text'
import { sampleReport } from './samples'
import { GATE_HEADINGS } from './vocabulary'

/** The computed sentence of the opening. What people typed comes after it. */
const CONCLUSION = /截至\d{4}年[^。]*|As of \d[^.]*/
const HOST_TABLE = /涉及主机|Hosts covered/
const GROUP = /^(?:共(\d+)台：|(\d+) hosts:\s)/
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
    stated: /确认(\d+)台主机受影响|(\d+) hosts? (?:is|are) confirmed affected/,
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
  check({ triage, model }) {
    const { conflicts } = assess(triage)
    const sound = listParts(triage).filter(
      (part) => !conflicts.some(({ unit }) => unit?.id === part.unit?.id),
    )
    const hosts = allHosts(triage)
    return tally([
      ...sound.map(() => null),
      ...conflicts.map(explainConflict),
      ...COUNTS.map((count) => checkCount(count, hosts, model)),
    ])
  },
  good: () => sampleReport(),
  bad: () => sampleReport((text) => text.replace('确认有资产受影响', '确认2台主机受影响')),
}

function checkCount(
  { what, is, stated, marked }: Count,
  hosts: Host[],
  { body, attachments }: ReportModel,
): Phrase | false {
  const recorded = hosts.filter(is).length
  const [, zh, en] = stated.exec(CONCLUSION.exec(body[0] ? blockText(body[0]) : '')?.[0] ?? '') ?? []
  const inText = Number(zh ?? en ?? 0)
  const table = attachments.find(({ title }) => HOST_TABLE.test(title))
  const column = table?.columns.findIndex(({ heading }) => STATUS_COLUMN.test(heading)) ?? -1
  const rows = table?.rows.filter((row) => marked.test(row[column] ?? '')) ?? []
  const inTable = rows.reduce((sum, row) => sum + countHostsIn(row), 0)
  if (inText === recorded && inTable === recorded) return false
  return {
    en: `The counts of ${what.en} disagree: ${recorded} on record, ${inText} in the conclusion and ${inTable} in the attachment.`,
    zh: `${what.zh}的数量不一致：记录中为${recorded}台，结论中为${inText}台，附件中为${inTable}台。`,
  }
}

function countHostsIn(row: string[]): number {
  const [, zh, en] = row.map((cell) => GROUP.exec(cell)).find(Boolean) ?? []
  return Number(zh ?? en ?? 1)
}
