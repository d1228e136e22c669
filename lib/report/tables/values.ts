import type { Finding } from '@/lib/base/finding'
import { groupBy } from '@/lib/base/groups'
import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { isIp, wordOf } from '@/lib/base/tables/cells'
import { type Maybe, present } from '@/lib/base/text'
import { UNKNOWN_FACTS } from '@/lib/report/compose/flaws'
import { type Host, type Topic, wasAffected } from '@/lib/triage/rules/case'
import { LEVELS } from '@/lib/triage/rules/verdict/assess'
import { FACT_OF_TOPIC, type Facts, worstFacts } from '@/lib/triage/rules/verdict/facts'
import { RATING_NAMES } from '@/lib/triage/rules/wording/cvss'
import { LEVEL_NAMES } from '@/lib/triage/rules/wording/summary'
import { DETAIL, type Field, findGrain } from './fields'
import type { Column } from './layout'
import { placeRows, readGiven } from './named-rows'
import {
  type Findings,
  isListedWhole,
  type Listed,
  listIds,
  listProducts,
  listRows,
  nameFlaw,
  type Row,
} from './rows'

/** `null` leaves the cell as it is. */
export type Value = string | number | AtLeast | null

/** A count that more may be added to. It stays a number, so that the sender's totals take it in. */
export interface AtLeast {
  atLeast: number
  remark: string
}

/** `alike` are the entries of a drop-down list that say the same. */
type Words = Phrase & { alike?: RegExp }

type Reading = Words | number | AtLeast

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
const PARTLY_FIXED: Words = { en: 'partly fixed', zh: '部分修复', alike: /^((整改|修复)中|部分(整改|完成))$/ }
const MORE: Phrase = { en: ' (more not verified)', zh: '（其余待核实）' }

/** The rows of one table. `given` are the texts that its sender has already put into each of its rows. */
export function fillRows(
  findings: Findings,
  columns: Column[],
  fields: (string | null)[],
  given: string[][],
): Value[][] {
  const language = columns.some(({ heading }) => /\p{sc=Han}/u.test(heading)) ? 'zh' : 'en'
  const listsCleared = fields.includes('affected') || fields.includes('status')
  const named = given.map((words) => readGiven(fields, words))
  const grain = findGrain(named.some(({ product }) => product) ? [...fields, 'flawId'] : fields)
  const rows = listRows(findings, grain, { listsCleared, namesUnits: fields.includes('unit') })
  return placeRows(rows, named, findings.organisation ?? '').map((row, line) => {
    const read = row && createReader(row, findings, language)
    return fields.map((field, at) => {
      if (!field || row === undefined || (field !== 'serial' && given[line]?.[at])) return null
      const value = field === 'serial' ? line + 1 : read ? read(field) : UNKNOWN
      return typeof value === 'number' || 'atLeast' in value
        ? value
        : choose(value, columns[at]?.choices ?? [], language)
    })
  })
}

function choose(words: Words, choices: string[], language: Language): string {
  const same = choices.find((choice) => wordOf(choice) === wordOf(words[language]))
  return same ?? choices.find((choice) => words.alike?.test(wordOf(choice))) ?? words[language]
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

function createReader(row: Row, findings: Findings, language: Language): (field: string) => Reading {
  const { cells, hosts, isOfHosts, hasGap } = row
  const known = isOfHosts ? hosts.map(judgeHost) : cells.map((cell) => cell.facts)
  const facts = worstFacts(hasGap ? [...known, UNKNOWN_FACTS] : known)
  const isCleared = facts.affected === 'no'
  const atRisk = hosts.filter(({ host }) => host.status !== 'not_affected')
  const concerned = isOfHosts && atRisk.length === 0 ? hosts : atRisk
  const list = (values: Maybe<Phrase | string>[], otherwise = UNKNOWN): Words => {
    const texts = values.map((value) => (typeof value === 'string' ? value : (value || UNKNOWN)[language]))
    return texts.length > 0 ? verbatim([...new Set(texts)].join(language === 'zh' ? '、' : ', ')) : otherwise
  }
  const ofHosts = (read: (host: Host, identity: Host) => Maybe<Phrase | string>): Words =>
    list(
      concerned.map(({ host, identity }) => read(host, identity)),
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
  const isWhole = !hasGap && (isOfHosts || cells.every(isListedWhole))
  const count = (counts: (rows: Host[]) => boolean, isSettled = true): Reading => {
    const each = [...groupBy(concerned, ({ identity }) => identity).values()].map((rows) =>
      rows.map(({ host }) => host),
    )
    const number = each.filter(counts).length
    if (isWhole && isSettled) return number
    return number > 0 ? { atLeast: number, remark: MORE[language] } : UNKNOWN
  }
  const isJudged = concerned.every(({ host, cell }) => host.status !== 'unknown' && !cell.part?.abandoned)
  const isFixKnown = isCleared || (isJudged && facts.remediation !== 'unknown')
  const isPartlyFixed = facts.remediation === 'open' && concerned.some(({ host }) => host.status === 'fixed')
  const units = [...new Set(cells.map(({ unit }) => unit))]
  const [unit = ''] = units.length === 1 ? units : []
  const worst = (key: 'level' | 'bestCase'): (typeof LEVELS)[number] =>
    LEVELS.findLast((level) => cells.some(({ verdict }) => verdict[key] === level)) ?? 'high'
  const parts = present(cells.map(({ part }) => part))

  const readers: Record<Exclude<Field, 'serial'>, () => Reading> = {
    unit: () => list([unit || (findings.organisation ?? { en: 'Head office', zh: '本级' })]),
    contact: () => list([findings.contacts.get(unit)?.name]),
    phone: () => list([findings.contacts.get(unit)?.phone]),
    today: () => verbatim(findings.today),
    flawId: () => list(cells.map((cell) => listIds(cell)[0] ?? NONE)),
    flawName: () => list(cells.map(nameFlaw)),
    rating: () => {
      const ratings = cells.map(({ item }) => item.triage?.notice.rating)
      const words = list(ratings.map((rating) => rating && RATING_NAMES[rating]))
      return ratings.every((rating) => rating === 'critical') ? { ...words, alike: /^超危$/ } : words
    },
    level: () =>
      isCleared && facts.compromised !== 'yes'
        ? LEVEL_NAMES.none
        : !hasGap && worst('level') === worst('bestCase')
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
    remediation: () =>
      isCleared ? NOT_APPLICABLE : isPartlyFixed ? PARTLY_FIXED : REMEDIATION[facts.remediation],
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
    host: () => ofHosts((_, { host }) => host),
    ip: () => ofHosts((_, { ip, host }) => ip ?? (isIp(host) && host)),
    system: () => ofHosts(({ system }) => system),
    owner: () => ofHosts(({ owner }) => owner),
    product: () =>
      concerned.length === 0 && new Set(cells.map(({ item }) => item)).size === 1
        ? list(cells.flatMap(listProducts))
        : ofHosts(({ product }) => product),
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
