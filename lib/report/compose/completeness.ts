import { groupBy } from '@/lib/base/groups'
import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, join, listOf, numbered, present, SEMICOLON, sentences, stop } from '@/lib/base/text'
import { assess, LEVELS } from '@/lib/triage/rules/verdict/assess'
import { openAboutFlaw, openConflicts, openInPart, openItems } from '@/lib/triage/rules/wording/open-items'
import { unitCount } from '@/lib/triage/rules/wording/units'
import type { Context, Section } from './context'
import { chain, describePlaces, FLAW_COLUMN, flawCount, namePlace, numberFlaws } from './counts'
import { type Flaw, nameGroup } from './flaws'
import { listPlaces, type Place, type Survey } from './survey'
import { type Table, tabulate } from './tables'

/** Facts that are open for each of these places, on each of these flaws. Either list is empty where it goes without saying. */
export interface OpenItem {
  places: Place[]
  flaws: Flaw[]
  points: Phrase
  /** Its units have said nothing on any flaw. */
  silent?: true
  /** `points` reads on from the names, with no brackets. */
  isClause?: true
}

/** Past this many characters, the items no longer read as a paragraph. */
const LONGEST_LIST = 260
const MOST_NAMED = 10

function describeSilence(hasHits: boolean): Phrase {
  return {
    en: `no reply yet, so ${hasHits ? 'beyond the hosts listed, ' : ''}reach, exposure, attacks, compromise and fixes are all unknown`,
    zh: `尚未反馈，${hasHits ? '除已列出的主机外，' : ''}是否受影响及暴露、攻击、入侵、整改情况均不明`,
  }
}

/** Silent units come first. Places with the same points on the same flaws share an item. */
export function listOpenItems(survey: Survey): OpenItem[] {
  const { flaws, parts, replies, only } = survey
  const among = (some: Flaw[]): Flaw[] => (flaws.length > 1 ? some : [])
  const stopped = flaws.flatMap((flaw) => {
    const rest = { en: 'so its reach and its handling are not verified', zh: '受影响及处置情况均尚未核实' }
    return flaw.stopped
      ? {
          places: [],
          flaws: among([flaw]),
          points: join([flaw.stopped, rest], COMMA),
          isClause: true as const,
        }
      : []
  })
  if (only)
    return [...stopped, ...openItems(only.triage).map((points) => ({ places: [], flaws: [], points }))]
  const silent = [...replies].flatMap(([name, reply]) => (reply === 'silent' ? name : []))
  const hasHits = parts.some(
    ({ place, counts }) => counts.hit > 0 && place !== null && replies.get(place) === 'silent',
  )
  const told = parts.filter(
    ({ flaw, place }) => !flaw.stopped && (place === null || replies.get(place) !== 'silent'),
  )
  const found = told.flatMap((part) => {
    const where = { places: replies.size > 0 ? [part.place] : [], flaws: among([part.flaw]) }
    const [conflict, points] = [openConflicts(part.conflicts), openInPart(part.triage, part)]
    return present<OpenItem>([
      conflict && { ...where, points: conflict, isClause: true },
      points.length > 0 && { ...where, points: join(points, { en: ', ', zh: '、' }) },
    ])
  })
  const byPlace = mergeItems(found, ({ places }) => JSON.stringify(places))
  return present<OpenItem>([
    silent.length > 0 && { places: silent, flaws: [], points: describeSilence(hasHits), silent: true },
    ...stopped,
    ...mergeItems(byPlace, (item) => item.flaws.map((flaw) => flaws.indexOf(flaw)).join()),
    ...listOpenAboutFlaws(survey).map((points) => ({ places: [], flaws: [], points })),
  ])
}

/** What no source has told of the flaws themselves, where the report's level turns on it. */
function listOpenAboutFlaws({ flaws, verdict }: Survey): Phrase[] {
  const open = flaws.flatMap((flaw) => {
    const isDeciding = LEVELS.indexOf(flaw.verdict.level) > LEVELS.indexOf(verdict.bestCase)
    const points = flaw.triage && !flaw.stopped && isDeciding ? openAboutFlaw(assess(flaw.triage)) : []
    return points.map((point) => ({ flaw, point }))
  })
  return [...groupBy(open, ({ point }) => point.zh).values()].flatMap(([first, ...rest]) => {
    if (!first || flaws.length === 1) return first?.point ?? []
    const { en, zh } = nameGroup([first, ...rest].map(({ flaw }) => flaw))
    return { en: `for ${en}: ${first.point.en}`, zh: first.point.zh.replace('该漏洞', () => zh) }
  })
}

function mergeItems(items: OpenItem[], findShared: (item: OpenItem) => string): OpenItem[] {
  const groups = groupBy(items, (item) => `${findShared(item)}\n${item.points.zh}`)
  return [...groups.values()].map((group) => ({
    ...group[0],
    places: [...new Set(group.flatMap(({ places }) => places))],
    flaws: [...new Set(group.flatMap(({ flaws }) => flaws))],
    points: group[0]?.points ?? verbatim(''),
  }))
}

function describeItem({ flaws: all }: Survey, { places, flaws, points, silent, isClause }: OpenItem): Phrase {
  const who = listOf(places.map(namePlace))
  if (silent)
    return {
      en: `for ${who.en}: ${points.en}`,
      zh: `${who.zh}${places.length > 1 ? `共${unitCount(places.length).zh}` : ''}${points.zh}`,
    }
  const count = flawCount(all.length)
  const which =
    flaws.length === all.length
      ? { en: `all ${count.en}`, zh: `全部${count.zh}` }
      : listOf(flaws.map(({ shortName }) => shortName))
  if (!who.zh && !which.zh) return points
  const about = {
    en: `for ${present([who.en || null, which.en || null]).join(', on ')}`,
    zh: who.zh && which.zh ? `${who.zh}关于${which.zh}` : who.zh + which.zh,
  }
  return {
    en: `${about.en}: ${points.en}`,
    zh: isClause ? about.zh + points.zh : `${about.zh}的情况（${points.zh}）`,
  }
}

/** `null` when the items fit in the text. */
export function openTable(survey: Survey, items: OpenItem[], language: Language): Table | null {
  const length = items.reduce((sum, item) => sum + describeItem(survey, item).zh.length, 0)
  if (survey.only || length <= LONGEST_LIST) return null
  return tabulate({ en: 'Points still to be verified', zh: '尚未核实事项表' }, items, language, [
    {
      heading: { en: 'Unit', zh: '单位' },
      weight: 32,
      align: 'left',
      value: ({ places }) => listOf(places.map(namePlace))[language] || null,
    },
    {
      heading: FLAW_COLUMN,
      weight: 14,
      align: 'left',
      value: ({ flaws }) => numberFlaws(flaws, survey.flaws)[language] || null,
    },
    {
      heading: { en: 'Not verified', zh: '尚未核实的事项' },
      weight: 46,
      align: 'left',
      value: ({ points }) => points[language],
    },
  ])
}

export function writeCompleteness(context: Context, items: OpenItem[]): Section | null {
  if (items.length === 0) return null
  const { verdict, parts, see } = context
  const provisional = verdict.level !== verdict.bestCase
  const list = join(numbered(items.map((item) => describeItem(context, item))), SEMICOLON)
  const worst = {
    en: 'this report rates the risk on the worst case for now',
    zh: '本报告暂按最不利情形评估风险',
  }
  const noIncident = { en: 'which does not mean that an incident has occurred', zh: '不表示已发生安全事件' }
  const text = sentences(
    see.open
      ? sumUp(items, see.open)
      : {
          en: `The following ${items.length === 1 ? 'point has' : `${items.length} points have`} not been verified: ${list.en}.`,
          zh: `以下${items.length}项尚未核实：${list.zh}。`,
        },
    provisional || parts.some(({ conflicts }) => conflicts.length > 0)
      ? stop(join([worst, provisional && !verdict.incident && noIncident], COMMA))
      : {
          en: 'The overall risk level stands whatever the outcome.',
          zh: '上述事项的核实结果不改变总体风险等级。',
        },
  )
  return { heading: { en: 'Completeness notice', zh: '报告完整性提示' }, passages: [{ text }] }
}

/** Silent units are still named, unless they are too many. */
function sumUp(items: OpenItem[], table: Phrase): Phrase {
  const silent = items.find((item) => item.silent)
  const rest = items.filter((item) => !item.silent)
  const places = describePlaces(listPlaces(rest.flatMap((item) => item.places.map((place) => ({ place })))))
  const who = describePlaces(silent?.places ?? [], MOST_NAMED)
  return sentences(
    silent && { en: `For ${who.en}: ${silent.points.en}.`, zh: `${who.zh}${silent.points.zh}。` },
    rest.length > 0 &&
      stop(
        chain(
          {
            en: `${rest.length} ${silent ? 'further ' : ''}${rest.length === 1 ? 'point has' : 'points have'} not been verified`,
            zh: `${silent ? '另' : ''}有${rest.length}项尚未核实`,
          },
          places.zh !== '' && { en: `, concerning ${places.en}`, zh: `，涉及${places.zh}` },
        ),
      ),
    { en: `Each is listed in ${table.en}.`, zh: `各项详见${table.zh}。` },
  )
}
