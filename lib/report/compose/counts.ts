import { groupBy } from '@/lib/base/groups'
import { type Phrase, verbatim } from '@/lib/base/language'
import { abut, COMMA, join, listOf, type Maybe, present, typed } from '@/lib/base/text'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { OWN_PART, unitCount } from '@/lib/triage/rules/wording/units'
import type { Flaw } from './flaws'
import { hitRows, listPlaces, type Place, type Row, type Tally, tallyHosts } from './survey'

// Prose has counts and exceptions, and lists go in tables. These are the clauses that count.

const AND: Phrase = { en: ' and ', zh: '及' }

export function namePlace(place: Place): Phrase {
  return place === null ? OWN_PART : verbatim(place)
}

/** 本级及26个单位. Up to `most` units are named instead. */
export function describePlaces(places: Place[], most = 0): Phrase {
  const units = present(places)
  if (units.length <= most) return listOf(places.map(namePlace))
  return join([units.length < places.length && OWN_PART, unitCount(units.length)], AND)
}

export function flawCount(count: number): Phrase {
  return { en: `${count} ${count === 1 ? 'vulnerability' : 'vulnerabilities'}`, zh: `${count}个漏洞` }
}

/** 5个单位、6个系统的12台主机. Systems are counted only if every host has one. */
export function describeSpread(rows: Row[]): Phrase {
  const hit = hitRows(rows)
  const places = listPlaces(hit)
  const placed = hit.filter(({ host }) => typed(host.system))
  const systems = new Set(placed.map(({ place, host }) => `${place}\n${typed(host.system)}`)).size
  const [all, hosts] = [tallyHosts(hit).hit, hostCount(tallyHosts(hit).hit)]
  const where = join(
    [
      places.some(Boolean) && describePlaces(places),
      tallyHosts(placed).hit === all && {
        en: `${systems} ${systems === 1 ? 'system' : 'systems'}`,
        zh: `${systems}个系统`,
      },
    ],
    { en: ', ', zh: '、' },
  )
  return where.zh ? { en: `${hosts.en} (${where.en})`, zh: `${where.zh}的${hosts.zh}` } : hosts
}

/** `3台已修复`, or nothing for none. */
export function some(count: number, { en, zh }: Phrase): Phrase | false {
  return count > 0 && { en: `${count} ${en}`, zh: `${count}台${zh}` }
}

/** 9台已修复，3台尚未修复. It adds up to the affected hosts. */
export function describeRepairCounts(
  { hit, fixed, unfixed, mitigated, unverified }: Tally,
  versions?: Phrase | null,
): Phrase {
  const count = (number: number, state: Phrase): Phrase | false =>
    number === hit
      ? { en: `${hit > 1 ? 'all ' : ''}${state.en}`, zh: `${hit > 1 ? '均' : ''}${state.zh}` }
      : some(number, state)
  const which = unfixed > 0 ? { en: `${mitigated} of them `, zh: `其中${mitigated}台` } : verbatim('')
  const stopgap = mitigated > 0 && { en: ` (${which.en}with a stopgap)`, zh: `（${which.zh}已临时缓解）` }
  return join(
    [
      count(
        fixed,
        chain(
          { en: 'fixed', zh: '已修复' },
          versions && { en: ` (now on ${versions.en})`, zh: `（现为${versions.zh}版）` },
        ),
      ),
      count(unfixed + mitigated, chain({ en: 'not yet fixed', zh: '尚未修复' }, stopgap)),
      some(unverified, { en: 'whose fix has not been verified', zh: '修复情况尚未核实' }),
    ],
    COMMA,
  )
}

/** The same as a sentence, with its denominator. */
export function describeRepairsAmong(tally: Tally): Phrase {
  const [hosts, { en, zh }] = [hostCount(tally.hit), describeRepairCounts(tally)]
  return {
    en: `Of the ${hosts.en} affected: ${en}.`,
    zh: `受影响的${hosts.zh}${/^\d/.test(zh) ? '中，' : ''}${zh}。`,
  }
}

/** （见附件1）, to follow a clause. */
export function seeAlso(...tables: Maybe<Phrase>[]): Phrase {
  const { en, zh } = listOf(present(tables))
  return zh ? { en: ` (see ${en})`, zh: `（见${zh}）` } : verbatim('')
}

/** Parts of one clause, with nothing between them. */
export function chain(...parts: Maybe<Phrase>[]): Phrase {
  return join(parts, verbatim(''))
}

/** `办公系统2台`, for each system among one unit's affected hosts. */
export function countBySystem(rows: Row[]): Phrase[] {
  const hosts = [...groupBy(hitRows(rows), ({ identity }) => identity).values()]
  const systems = groupBy(hosts, (own) => present(own.map(({ host }) => typed(host.system)))[0])
  return [...systems].map(([system, { length }]) => ({
    en: `${system ?? 'system not recorded'} (${length})`,
    zh: abut(system ?? '未登记系统', `${length}台`),
  }))
}

/** How a table names some of a report's flaws: by their numbers in the first attachment. */
export function numberFlaws(flaws: Flaw[], all: Flaw[]): Phrase {
  const numbers = flaws.map((flaw) => all.indexOf(flaw) + 1)
  return flaws.length > 0
    ? { en: `No. ${numbers.join(', ')}`, zh: `漏洞${numbers.join('、')}` }
    : verbatim('')
}

export const FLAW_COLUMN: Phrase = { en: 'Flaw (Att. 1)', zh: '漏洞序号\n（附件1）' }
