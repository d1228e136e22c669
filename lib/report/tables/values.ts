import type { Finding } from '@/lib/base/finding'
import { groupBy } from '@/lib/base/groups'
import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { isIp, wordOf } from '@/lib/base/tables/cells'
import { type Maybe, present } from '@/lib/base/text'
import { type Host, type Topic, wasAffected } from '@/lib/triage/rules/case'
import { LEVELS } from '@/lib/triage/rules/verdict/assess'
import { FACT_OF_TOPIC, type Facts, worstFacts } from '@/lib/triage/rules/verdict/facts'
import { publicId } from '@/lib/triage/rules/wording/known'
import { vulnerabilityName } from '@/lib/triage/rules/wording/name'
import { LEVEL_NAMES } from '@/lib/triage/rules/wording/summary'
import { DETAIL, type Field, findGrain } from './fields'
import type { Column } from './layout'
import {
  type Cell,
  type Findings,
  identifyHost,
  isListedWhole,
  type Listed,
  listRows,
  type Row,
} from './rows'

/** `null` leaves the cell as it is. */
export type Value = string | number | null

/** `alike` are the entries of a drop-down list that say the same. */
type Words = Phrase & { alike?: RegExp }

const UNKNOWN: Words = { en: 'not verified', zh: '待核实' }
const NOT_APPLICABLE: Words = {
  en: 'n/a',
  zh: '不涉及',
  alike: /^(不适用|无需(整改|修复|处置)|notapplicable)$/,
}
const NONE: Words = { en: 'none', zh: '无' }
const YES: Words = { en: 'yes', zh: '是', alike: /^(y|yes|有|√)$/ }
const NO: Words = { en: 'no', zh: '否', alike: /^(n|no|无|×)$/ }
const AFFECTED: Words = { en: 'affected', zh: '受影响', alike: /^(涉及|存在(漏洞)?)$/ }
const CLEARED: Words = { en: 'not affected', zh: '不受影响', alike: /^(未受影响|[不未]涉及|不存在(漏洞)?)$/ }
const REMEDIATION: Record<Facts['remediation'], Words> = {
  fixed: { en: 'fixed', zh: '已修复', alike: /^已(完成)?(整改|修复|完成)$/ },
  mitigated: {
    en: 'mitigated, not fixed',
    zh: '已缓解，未修复',
    alike: /^(已?(临时)?缓解|(整改|修复)中|mitigated)$/,
  },
  open: { en: 'not fixed', zh: '未修复', alike: /^未(完成)?(整改|修复|完成)$/ },
  unknown: UNKNOWN,
}
const RATINGS = { critical: '超危', high: '高危', medium: '中危', low: '低危' }

/** The rows of one table. `given` are the words that its sender has already put into each of its rows. */
export function fillRows(
  findings: Findings,
  columns: Column[],
  fields: (string | null)[],
  given: string[][],
): Value[][] {
  const language = columns.some(({ heading }) => /\p{sc=Han}/u.test(heading)) ? 'zh' : 'en'
  const listsCleared = fields.includes('affected') || fields.includes('status')
  const waiting = listRows(findings, findGrain(fields), { listsCleared, namesUnits: fields.includes('unit') })
  const fitsRow = (words: string[], { cells }: Row): boolean =>
    fields.every((field, at) => {
      const word = words[at]
      if (!word || field === 'serial' || field === 'product' || field === 'rating') return true
      if (field === 'unit')
        return cells.every((cell) => wordOf(cell.unit || (findings.organisation ?? '')) === word)
      const hasId = words[fields.indexOf('flawId')]
      if (field === 'flawName')
        return hasId || cells.every((cell) => wordOf(nameFlaw(cell)[language]) === word)
      return (
        field !== 'flawId' ||
        cells.every((cell) =>
          listIds(cell).some((id) => word.split(/(?=cve|cnvd|cnnvd)|[^a-z\d]/).includes(wordOf(id))),
        )
      )
    })
  const isNamed = (words: string[]): boolean =>
    (['unit', 'flawId', 'flawName'] as const).some((field) => words[fields.indexOf(field)])
  // A row that names what this notice knows nothing of is `null`.
  const named = given.map((words) => {
    if (!isNamed(words)) return undefined
    const at = waiting.findIndex((row) => fitsRow(words, row))
    return at < 0 ? null : waiting.splice(at, 1)[0]
  })
  const placed = [...named.map((row) => (row === undefined ? waiting.shift() : row)), ...waiting]
  return placed.slice(0, placed.findLastIndex((row) => row !== undefined) + 1).map((row, line) => {
    const read = row && createReader(row, findings, language)
    return fields.map((field, at) => {
      if (!field || row === undefined || (field !== 'serial' && given[line]?.[at])) return null
      const value = field === 'serial' ? line + 1 : read ? read(field) : UNKNOWN
      return typeof value === 'number' ? value : choose(value, columns[at]?.choices ?? [], language)
    })
  })
}

function choose(words: Words, choices: string[], language: Language): string {
  const same = choices.find((choice) => wordOf(choice) === wordOf(words[language]))
  return same ?? choices.find((choice) => words.alike?.test(wordOf(choice))) ?? words[language]
}

function listIds({ item }: Cell): string[] {
  return [...new Set(present([item.triage && publicId(item.triage), ...item.flaw.ids]))]
}

function nameFlaw({ item: { triage, flaw } }: Cell): Phrase {
  return triage ? vulnerabilityName(triage) : verbatim(flaw.name ?? flaw.ids[0] ?? '')
}

/** What is known of one host, in the terms of its whole part. Of a triage that was stopped, no good news stands. */
function judgeHost({ host, cell: { facts, part } }: Listed): Facts {
  const good = <Value extends string>(value: Value): Value | 'unknown' =>
    part?.abandoned ? 'unknown' : value
  const named = (topic: Topic): Finding => {
    const found = facts[FACT_OF_TOPIC[topic]] as Finding
    const isNamed = part?.questions.some(
      (each) =>
        each.topic === topic && each.answer?.finding === 'yes' && each.answer.hosts.includes(host.host),
    )
    return found === 'yes' && !isNamed ? 'unknown' : found
  }
  const unfixed = facts.remediation === 'open' ? 'open' : 'unknown'
  return {
    ...facts,
    affected: wasAffected(host) ? 'yes' : host.status === 'unknown' ? 'unknown' : good('no'),
    exposed: host.exposure,
    attacked: named('traces'),
    compromised: named('compromise'),
    remediation: host.status === 'fixed' || host.status === 'mitigated' ? good(host.status) : unfixed,
  }
}

function createReader(row: Row, findings: Findings, language: Language): (field: string) => Words | number {
  const { cells, hosts, isOfHosts } = row
  const facts = worstFacts(isOfHosts ? hosts.map(judgeHost) : cells.map((cell) => cell.facts))
  const isCleared = facts.affected === 'no'
  const concerned =
    isOfHosts && isCleared ? hosts : hosts.filter(({ host }) => host.status !== 'not_affected')
  const list = (values: Maybe<Phrase | string>[], otherwise = UNKNOWN): Words => {
    const texts = values.map((value) => (typeof value === 'string' ? value : (value || UNKNOWN)[language]))
    return texts.length > 0 ? verbatim([...new Set(texts)].join(language === 'zh' ? '、' : ', ')) : otherwise
  }
  const ofHosts = (read: (host: Host) => Maybe<Phrase | string>): Words =>
    list(
      concerned.map(({ host }) => read(host)),
      isCleared ? NONE : UNKNOWN,
    )
  const ofRepairs = (read: (host: Host) => Maybe<string>): Words =>
    isCleared
      ? NOT_APPLICABLE
      : ofHosts(
          (host) =>
            read(host) || (host.status !== 'fixed' && facts.remediation === 'open' && REMEDIATION.open),
        )
  const answer = (finding: Finding): Words =>
    finding === 'yes' ? YES : isCleared ? NOT_APPLICABLE : finding === 'no' ? NO : UNKNOWN
  const isWhole = isOfHosts || cells.every(isListedWhole)
  const count = (counts: (rows: Host[]) => boolean, isSettled = true): Words | number => {
    const each = [...groupBy(concerned, identifyHost).values()].map((rows) => rows.map(({ host }) => host))
    const number = each.filter(counts).length
    if (isWhole && isSettled) return number
    return number > 0 ? { en: `${number} (more not verified)`, zh: `${number}（其余待核实）` } : UNKNOWN
  }
  const isJudged = concerned.every(({ host, cell }) => host.status !== 'unknown' && !cell.part?.abandoned)
  const isFixKnown = isCleared || (isJudged && facts.remediation !== 'unknown')
  const units = [...new Set(cells.map(({ unit }) => unit))]
  const [unit = ''] = units.length === 1 ? units : []
  const worst = (key: 'level' | 'bestCase'): (typeof LEVELS)[number] =>
    LEVELS.findLast((level) => cells.some(({ verdict }) => verdict[key] === level)) ?? 'high'
  const parts = present(cells.map(({ part }) => part))

  const readers: Record<Exclude<Field, 'serial'>, () => Words | number> = {
    unit: () => list([unit || (findings.organisation ?? { en: 'Head office', zh: '本级' })]),
    contact: () => list([findings.contacts.get(unit)?.name]),
    phone: () => list([findings.contacts.get(unit)?.phone]),
    today: () => verbatim(findings.today),
    flawId: () => list(cells.map((cell) => listIds(cell)[0] ?? NONE)),
    flawName: () => list(cells.map(nameFlaw)),
    rating: () =>
      list(
        cells
          .map(({ item }) => item.triage?.notice.rating)
          .map((rating) => rating && { en: rating, zh: RATINGS[rating] }),
      ),
    level: () =>
      isCleared && facts.compromised !== 'yes'
        ? LEVEL_NAMES.none
        : worst('level') === worst('bestCase')
          ? LEVEL_NAMES[worst('level')]
          : UNKNOWN,
    replied: () =>
      cells.every(({ part }) =>
        part?.questions.some(
          (each) => each.topic === 'asset' && each.answer && each.answer.finding !== 'unknown',
        ),
      )
        ? YES
        : UNKNOWN,
    affected: () =>
      facts.affected === 'unknown'
        ? UNKNOWN
        : isCleared
          ? { ...NO, alike: CLEARED.alike }
          : { ...YES, alike: AFFECTED.alike },
    status: () => (facts.affected === 'unknown' ? UNKNOWN : isCleared ? CLEARED : AFFECTED),
    exposed: () => answer(facts.exposed),
    attacked: () => answer(facts.attacked),
    compromised: () => answer(facts.compromised),
    fixed: () =>
      answer(facts.remediation === 'unknown' ? 'unknown' : facts.remediation === 'fixed' ? 'yes' : 'no'),
    remediation: () => (isCleared ? NOT_APPLICABLE : REMEDIATION[facts.remediation]),
    hostsAffected: () => count((rows) => rows.some(wasAffected), isJudged),
    hostsFixed: () => count((rows) => rows.every(({ status }) => status === 'fixed'), isFixKnown),
    hostsUnfixed: () =>
      count((rows) => rows.some((host) => wasAffected(host) && host.status !== 'fixed'), isFixKnown),
    hostsExposed: () =>
      count(
        (rows) => rows.some((host) => wasAffected(host) && host.exposure === 'yes'),
        isJudged && concerned.every(({ host }) => host.exposure !== 'unknown'),
      ),
    hostsUnknown: () => count((rows) => rows.some(({ status }) => status === 'unknown')),
    host: () => ofHosts(({ host }) => host),
    ip: () => ofHosts(({ ip, host }) => ip ?? (isIp(host) && host)),
    system: () => ofHosts(({ system }) => system),
    owner: () => ofHosts(({ owner }) => owner),
    product: () => ofHosts(({ product }) => product),
    version: () =>
      ofHosts((host) =>
        host.status === 'fixed' ? (host.repair?.from ?? host.match?.version) : host.version,
      ),
    currentVersion: () => ofHosts(({ version }) => version),
    newVersion: () => ofRepairs(({ status, version }) => status === 'fixed' && version),
    measure: () => ofRepairs(({ measure }) => measure),
    fixDate: () => ofRepairs(({ status, date }) => status === 'fixed' && date),
    retestDate: () => ofRepairs(({ retestDate }) => retestDate),
    notes: () =>
      list(
        present(
          parts.flatMap(({ questions }) =>
            questions.flatMap(({ answer }) => [answer?.justification, answer?.notes]),
          ),
        ),
        facts.affected === 'unknown' ? UNKNOWN : NONE,
      ),
    unknown: () => UNKNOWN,
  }
  return (field) =>
    field.startsWith(DETAIL)
      ? ofHosts(({ details }) => details?.[field.slice(DETAIL.length)])
      : readers[field as keyof typeof readers]()
}
