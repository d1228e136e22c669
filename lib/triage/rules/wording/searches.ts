import { type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, fold, join, listOf, present, SEMICOLON } from '@/lib/base/text'
import type { SearchSummary, Sought } from '@/lib/evidence/searches/model'
import {
  couldFind,
  type Days,
  findMissingDays,
  findSpannedDays,
  listCoveredDays,
  listTouchedDays,
} from '../searches/coverage'
import { countSuccesses } from '../searches/hits'
import { dayOf, describeDay } from './dates'
import { hostCount } from './host-counts'

// A search in words, for its question and for the report. With `now`, a day of that year goes without it.

const MOST_STRETCHES = 4

function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`
}

/** 1 to 31 December, 12月1日至31日. */
export function describeDays({ from, to }: Days, timeZone: string, now?: string): Phrase {
  const isOneYear = from.slice(0, 4) === to.slice(0, 4)
  const [first, last] = [from, to].map((day) => describeDay(day, timeZone, isOneYear ? now : undefined))
  if (!first || !last || from === to) return first ?? verbatim('')
  if (!isOneYear) return { en: `${first.en} to ${last.en}`, zh: `${first.zh}至${last.zh}` }
  const [start, end] =
    from.slice(0, 7) === to.slice(0, 7)
      ? [String(Number(from.slice(8))), `${Number(to.slice(8))}日`]
      : [describeDay(from, timeZone, to).en, describeDay(to, timeZone, to).zh]
  return { en: `${start} to ${last.en}`, zh: `${first.zh}至${end}` }
}

/** The first few, so that a sentence stays one. */
export function describeStretches(stretches: Days[], timeZone: string, now?: string): Phrase {
  const named = stretches.slice(0, MOST_STRETCHES).map((each) => describeDays(each, timeZone, now))
  return listOf(stretches.length > named.length ? [...named, { en: 'further days', zh: '其他日期' }] : named)
}

/** The days and the hosts that it really covered. */
export function describeReach(search: SearchSummary, timeZone: string, now?: string): Phrase {
  const [days, [host, ...others]] = [findSpannedDays(search, timeZone), search.hosts]
  const hosts = host && (others.length > 0 ? hostCount(search.hosts.length) : verbatim(fold(host.name)))
  return join(
    [
      days
        ? describeDays(days, timeZone, now)
        : search.reads !== 'assets' && { en: 'period not known', zh: '时段不明' },
      hosts ?? { en: 'no host named', zh: '未指明主机' },
    ],
    COMMA,
  )
}

/** 14 attempts from 3 addresses, none marked successful. */
export function describeFound(search: SearchSummary): Phrase {
  const { topic, total, sources, outcome, marksSuccess, reads, tally } = search
  if (total === 0) {
    if (outcome === 'failed') return { en: 'the search failed', zh: '检索失败，未取得结果' }
    if (!couldFind(search))
      return {
        en: 'there was nothing to search for, so it shows nothing',
        zh: '缺少可用的攻击特征，无法判断',
      }
    if (reads !== 'assets' && !search.covered)
      return { en: 'it has no records of that period, so it shows nothing', zh: '该时段没有记录，无法判断' }
    if (topic === 'exposure') return { en: 'no service is marked as public', zh: '未发现对外开放的服务' }
    return topic === 'traces'
      ? { en: 'no attempt found', zh: '未发现攻击尝试' }
      : { en: 'no attack is marked successful', zh: '没有被标记为成功的攻击' }
  }
  if (topic === 'exposure')
    return { en: `${counted(total, 'service')} marked as public`, zh: `${total}项服务对外开放` }
  // Of hits that were counted and not read, neither the source nor the result is known.
  const isAllRead = tally.reduce((sum, { count }) => sum + count, 0) >= total
  const least = isAllRead ? verbatim('') : { en: 'at least ', zh: '至少' }
  const from = sources > 0 && {
    en: ` from ${least.en}${counted(sources, 'address', 'addresses')}`,
    zh: `，来自${least.zh}${sources}个地址`,
  }
  const successes = countSuccesses(search)
  const isAllSuccess = topic === 'compromise' && successes > 0
  const what = isAllSuccess
    ? { en: `${counted(total, 'attack')} marked successful`, zh: `被标记为成功的攻击${total}次` }
    : { en: counted(total, 'attempt'), zh: `攻击尝试${total}次` }
  const marked =
    successes > 0
      ? {
          en: `, ${least.en}${successes} marked successful`,
          zh: `，其中${least.zh}${successes}次被标记为成功`,
        }
      : isAllRead && { en: ', none marked successful', zh: '，均未被标记为成功' }
  return join([what, from, !isAllSuccess && marksSuccess && reads === 'alerts' && marked], verbatim(''))
}

/** Of the period asked or, if that has no start, of the records' own. */
function findOpenDays(search: SearchSummary, timeZone: string): Record<'missing' | 'partial', Days[]> {
  const [{ from, to }, spanned] = [search.asked, findSpannedDays(search, timeZone)]
  if (!spanned) return { missing: [], partial: [] }
  const wanted = from ? { from: dayOf(from, timeZone), to: dayOf(to, timeZone) } : spanned
  const missing = findMissingDays(wanted, listTouchedDays(search, timeZone))
  const partial = from ? findMissingDays(wanted, [...missing, ...listCoveredDays(search, timeZone)]) : []
  return { missing, partial }
}

/** What it left out, as clauses. Why a device cut it short is the software's affair, and is not among them. */
export function listGaps(search: SearchSummary, timeZone: string, now?: string): Phrase[] {
  const { outcome, total, file, notRun } = search
  if (outcome === 'failed' && total === 0) return []
  const [unread, open] = [file?.unread ?? 0, findOpenDays(search, timeZone)]
  const missing = describeStretches(open.missing, timeZone, now)
  const partial = describeStretches(open.partial, timeZone, now)
  return present([
    outcome !== 'whole' && unread === 0 && { en: 'the search is not complete', zh: '检索不完整' },
    unread > 0 && { en: `${counted(unread, 'line')} could not be read`, zh: `${unread}行无法识别` },
    notRun.length > 0 && {
      en: `${counted(notRun.length, 'rule or indicator was', 'rules or indicators were')} not run`,
      zh: `${notRun.length}条规则或特征未能检索`,
    },
    missing.zh !== '' && { en: `it does not cover ${missing.en}`, zh: `未覆盖${missing.zh}` },
    partial.zh !== '' && { en: `it covers only part of ${partial.en}`, zh: `${partial.zh}仅覆盖部分时段` },
  ])
}

/** "the flaw's id and 2 indicators". */
export function describeSought({ sought }: SearchSummary): Phrase | null {
  const count = (...kinds: Sought['kind'][]): number =>
    sought.filter(({ kind }) => kinds.includes(kind)).length
  const [indicators, rules] = [count('indicator', 'pattern'), count('rule')]
  const kinds = present([
    count('id') > 0 && { en: 'the flaw’s id', zh: '漏洞编号' },
    count('name') > 0 && { en: count('id') > 0 ? 'its name' : 'the flaw’s name', zh: '漏洞名称' },
    indicators > 0 && { en: counted(indicators, 'indicator'), zh: `${indicators}项攻击特征` },
    rules > 0 && { en: counted(rules, 'detection rule'), zh: `${rules}条检测规则` },
  ])
  return kinds.length > 0 ? listOf(kinds) : null
}

/** A line of "what was examined". It is read long after, so its days have their year. */
export function describeExamined(search: SearchSummary, timeZone: string): Phrase {
  const gaps = join(listGaps({ ...search, asked: { ...search.asked, from: null } }, timeZone), SEMICOLON)
  const { en, zh } = join([verbatim(fold(search.searcher.name)), describeReach(search, timeZone)], COMMA)
  return gaps.zh ? { en: `${en} (${gaps.en})`, zh: `${zh}（${gaps.zh}）` } : { en, zh }
}

/** "TDP shows 14 attempts from 3 addresses", for what a "no" is held against. */
export function describeHits(searches: SearchSummary[]): Phrase {
  const told = searches.slice(0, 2).map((search) => {
    const [name, { en, zh }] = [fold(search.searcher.name), describeFound({ ...search, sources: 0 })]
    return { en: `${name} shows ${en}`, zh: `${name}显示${search.topic === 'exposure' ? '' : '有'}${zh}` }
  })
  const more = searches.length - told.length
  return join(
    [
      ...told,
      more > 0 && {
        en: `${counted(more, 'more search has', 'more searches have')} hits`,
        zh: `另有${more}次检索命中`,
      },
    ],
    { en: ', and ', zh: '，' },
  )
}
