import { groupBy } from '@/lib/base/groups'
import { type Phrase, verbatim } from '@/lib/base/language'
import {
  COMMA,
  capitalise,
  join,
  listOf,
  type Maybe,
  present,
  SEMICOLON,
  sentences,
  stop,
  typed,
} from '@/lib/base/text'
import { namesScope } from '@/lib/triage/rules/claims/checked'
import { listHitsOn } from '@/lib/triage/rules/searches/objections'
import { LEVELS } from '@/lib/triage/rules/verdict/assess'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { askedOn } from './answers'
import type { Context, Passage, Section } from './context'
import {
  chain,
  countBySystem,
  describePlaces,
  describeRepairCounts,
  describeSpread,
  flawCount,
  namePlace,
  seeAlso,
  some,
} from './counts'
import type { Flaw } from './flaws'
import { listNewVersions } from './repairs'
import { describeGrounds, WORDING, writeOwnPassages } from './results'
import { describeEvidence } from './searches'
import { hitRows, listPlaces, type Part, type Place, tallyHosts, uncountedParts } from './survey'
import { describeRemovals } from './unit-table'

// The findings. Of one part, `results.ts` tells each answer. Over several, the text counts and names the
// exceptions, and what each said is in a table.

/** Units with bad news are named, up to this many. */
const MOST_NAMED = 3
const LONGEST_BY_UNIT = 220

export function writeResults(context: Context): Section {
  const { only, parts } = context
  const [byUnit, removals] = [describeByUnit(context), describeRemovals(context)]
  const evidence = describeEvidence(context)
  const passages = present<Passage>([
    ...(only ? writeOwnPassages({ ...context, ...only }) : writeOverParts(context)),
    evidence && { lead: { en: 'Evidence', zh: '检索及佐证' }, text: evidence },
    byUnit && {
      lead: context.see.units
        ? { en: 'Units and systems', zh: '涉及单位和系统' }
        : { en: 'Systems', zh: '涉及系统' },
      text: byUnit,
    },
    removals && { lead: { en: 'Units taken off', zh: '移出的单位' }, text: removals },
    parts.length > 0 && { lead: { en: 'Risk assessment', zh: '风险研判' }, text: describeWorst(context) },
  ])
  return { heading: { en: 'Findings', zh: '排查结果' }, passages }
}

function writeOverParts(context: Context): Maybe<Passage>[] {
  const { flaws, parts, rows, replies, see } = context
  const sources = listOf(
    present([
      { en: 'our own checks', zh: '本级核查' },
      replies.size > 0 && { en: 'the units’ replies', zh: '各单位反馈' },
      rows.length > 0 && { en: 'the host lists', zh: '主机清单' },
    ]),
  )
  const topics = present(
    (['exposure', 'traces', 'compromise'] as const).map((topic) => writeTopic(context, topic)),
  )
  const records = see.answers && {
    en: `; what was examined and noted is in ${see.answers.en}`,
    zh: `，核查范围和说明见${see.answers.zh}`,
  }
  return [
    parts.length > 0 && {
      text: stop(
        chain({ en: `these findings rest on ${sources.en}`, zh: `以下结果依据${sources.zh}` }, records),
      ),
    },
    ...(flaws.length > 1
      ? writeFlawPassages(context)
      : flaws.map((flaw) => ({ lead: WORDING.asset.lead, text: describeAssets(context, flaw) }))),
    ...[...groupBy(topics, ({ text }) => text.zh).values()].map(
      (same) => same[0] && { lead: listOf(present(same.map(({ lead }) => lead))), text: same[0].text },
    ),
  ]
}

/** A flaw that has hosts at risk has its own passage. Those of which the same is true share one. */
function writeFlawPassages(context: Context): Passage[] {
  const told = context.flaws.map((flaw, index) => {
    const isHit = context.parts.some(
      (part) => part.flaw === flaw && (part.facts.affected === 'yes' || part.counts.unknown > 0),
    )
    const text = describeAssets(context, flaw)
    return { flaw, text, isHit, key: isHit ? String(index) : text.zh }
  })
  const groups = [
    ...groupBy(
      told.toSorted((a, b) => Number(b.isHit) - Number(a.isHit)),
      ({ key }) => key,
    ).values(),
  ]
  return groups.map((group, index) => {
    const [count, text] = [flawCount(group.length), group[0]?.text ?? verbatim('')]
    if (group.length <= 2) return { lead: listOf(group.map(({ flaw }) => flaw.shortName)), text }
    const which =
      groups.length === 1
        ? { en: 'All', zh: '全部' }
        : index === groups.length - 1
          ? { en: 'The other', zh: '其余' }
          : { en: 'Another', zh: '另有' }
    const table = seeAlso(context.see.flaws)
    return {
      lead: sentences(which, count),
      text: { en: text.en.replace(/\.$/, `${table.en}.`), zh: text.zh.replace(/。$/, `${table.zh}。`) },
    }
  })
}

function describeAssets(context: Context, flaw: Flaw): Phrase {
  const { flaws, replies } = context
  const [parts, rows] = [
    context.parts.filter((part) => part.flaw === flaw),
    context.rows.filter(({ part }) => part.flaw === flaw),
  ]
  const tally = tallyHosts(rows)
  const having = (value: string): Place[] => listPlaces(parts.filter(({ facts }) => facts.affected === value))
  const [clear, open, uncounted] = [having('no'), having('unknown'), listPlaces(uncountedParts(parts))]
  const who = (places: Place[], most = 0): Phrase =>
    replies.size > 0 ? describePlaces(places, most) : { en: 'the organisation', zh: '本级' }
  const spread = describeSpread(rows)
  const isAlone = flaws.length === 1
  const hasFound = (fact: 'attacked' | 'compromised'): boolean =>
    !isAlone && parts.some(({ facts }) => facts[fact] === 'yes')
  const overruled = tallyHosts(rows.filter(({ state, host }) => state === 'cleared' && host.justification))
  // Beside hosts that are hit nobody reads an all-clear, so the silent units need not be counted again.
  const isOnlySilence =
    !isAlone && tally.hit > 0 && open.every((place) => place !== null && replies.get(place) === 'silent')
  const doubtful = hostCount(tally.unknown)
  const clauses = present([
    flaw.stopped &&
      join([flaw.stopped, { en: 'so its reach has not been verified', zh: '影响范围尚未核实' }], COMMA),
    tally.hit > 0 &&
      join(
        [
          { en: `it affects ${spread.en}`, zh: `涉及${spread.zh}` },
          !isAlone && describeRepairCounts(tally, listNewVersions(rows)),
        ],
        COMMA,
      ),
    uncounted.length > 0 && {
      en: `${who(uncounted, MOST_NAMED).en} ran an affected version, on hosts that are not listed`,
      zh: `${who(uncounted, MOST_NAMED).zh}确有资产受影响，主机明细未登记`,
    },
    hasFound('attacked') && { en: 'traces of attack were found', zh: '已发现攻击痕迹' },
    hasFound('compromised') && { en: 'a compromise is confirmed', zh: '已确认发生入侵' },
    tally.unknown > 0 && {
      en: `${doubtful.en} of unknown status ${tally.unknown === 1 ? 'is' : 'are'} treated as affected for now`,
      zh: `${doubtful.zh}状态不明，暂按受影响对待`,
    },
    isAlone
      ? some(tally.cleared, { en: 'listed and cleared', zh: '主机经核对已排除' })
      : some(overruled.total, { en: 'cleared by an analyst', zh: '主机经人工判定不受影响' }),
    clear.length > 0 &&
      (isAlone || having('yes').length === 0) && {
        en: `${who(clear).en} ran no affected version`,
        zh: `${who(clear).zh}未使用受影响版本`,
      },
    open.length > 0 &&
      !flaw.stopped &&
      !isOnlySilence && { en: `for ${who(open).en} it has not been verified`, zh: `${who(open).zh}尚未核实` },
  ])
  return stop(chain(join(clauses, SEMICOLON), isAlone && seeAlso(context.see.hosts)))
}

const SAID = {
  exposure: {
    yes: {
      en: 'had an affected host exposed to the internet or a shared network',
      zh: '有受影响主机现在或曾经暴露于互联网或共用网络',
    },
    no: { en: 'confirmed that the hosts were never exposed', zh: '确认相关主机未曾暴露' },
  },
  traces: {
    yes: { en: 'found traces of attack', zh: '已发现攻击痕迹' },
    no: { en: 'found no trace of attack in what was examined', zh: '在所查范围内未发现攻击痕迹' },
    bare: {
      en: 'reported no traces, without saying what was examined',
      zh: '答复没有攻击痕迹，但未注明核查范围',
    },
  },
  compromise: {
    yes: { en: 'confirmed a compromise', zh: '确认有主机被入侵' },
    no: { en: 'found no sign of compromise in what was examined', zh: '在所查范围内未发现入侵迹象' },
    bare: {
      en: 'reported no compromise, without saying what was examined',
      zh: '答复没有入侵迹象，但未注明核查范围',
    },
  },
}

const DISMISSED = {
  en: 'had hits in a search, and gave reasons why they do not count',
  zh: '检索有命中记录，经核查予以排除并说明了理由',
}

/** Each unit once, by the worst that it said on any flaw. A part that is ruled out was not asked. */
function writeTopic({ parts }: Context, topic: keyof typeof SAID): Passage | null {
  const { fact, lead } = WORDING[topic]
  const said: Partial<Record<string, Phrase>> = { ...SAID[topic], dismissed: DISMISSED }
  const judge = (part: Part): string => {
    if (part.facts[fact] !== 'no') return part.facts[fact]
    if (listHitsOn(part.triage, topic).length > 0) return 'dismissed'
    return said.bare && !askedOn(part, topic).every(({ answer }) => namesScope(answer?.checked))
      ? 'bare'
      : 'no'
  }
  const asked = parts.filter(({ facts }) => facts.affected !== 'no' || facts[fact] !== 'no')
  if (asked.length === 0) return null
  const worst = [...groupBy(asked, ({ place }) => place)].map(([place, own]) => ({
    place,
    value: ['yes', 'unknown', 'dismissed', 'bare', 'no'].find((value) =>
      own.some((part) => judge(part) === value),
    ),
  }))
  const clauses = ['yes', 'dismissed', 'no', 'bare', 'unknown'].map((value) => {
    const places = listPlaces(worst.filter((each) => each.value === value))
    const [who, what] = [describePlaces(places, value === 'yes' ? MOST_NAMED : 0), said[value]]
    if (places.length === 0) return null
    return what
      ? sentences(who, what)
      : { en: `for ${who.en} it has not been verified`, zh: `${who.zh}尚未核实` }
  })
  return { lead, text: stop(join(clauses, SEMICOLON)) }
}

/** `null` when no affected host has a unit or a system. */
function describeByUnit({ rows, replies, see }: Context): Phrase | null {
  const hit = hitRows(rows)
  if (!hit.some(({ place, host }) => place ?? typed(host.system))) return null
  const byPlace = groupBy(hit, ({ place }) => place)
  const lines = listPlaces(hit).map((place) => {
    const own = byPlace.get(place) ?? []
    const [name, tally] = [namePlace(place), tallyHosts(own)]
    const systems = own.some(({ host }) => typed(host.system))
      ? listOf(countBySystem(own))
      : hostCount(tally.hit)
    const isNamed = replies.size > 0 || hit.some((row) => row.place)
    return join(
      [join([isNamed && name, systems], { en: ': ', zh: '：' }), describeRepairCounts(tally)],
      COMMA,
    )
  })
  const list = join(lines, SEMICOLON)
  if (list.zh.length <= LONGEST_BY_UNIT) return stop(list)
  const table = see.units ?? see.hosts ?? verbatim('')
  const spread = describeSpread(hit)
  return {
    en: `${capitalise(spread.en)} are listed by unit and system in ${table.en}.`,
    zh: `${spread.zh}，分单位、分系统情况见${table.zh}。`,
  }
}

/** Facts of different parts must not be read together, so the grounds are those of the worst one. */
function describeWorst({ parts, flaws, replies, verdict, only }: Context): Phrase {
  const rank = (part: Part): number =>
    LEVELS.indexOf(part.verdict.level) * LEVELS.length + LEVELS.indexOf(part.verdict.bestCase)
  const worst = parts.reduce((found, part) => (rank(part) > rank(found) ? part : found))
  if (only || verdict.level === 'none') return describeGrounds({ facts: worst.facts, verdict })
  if (worst.facts.affected === 'unknown' || worst.verdict.level !== verdict.level)
    return describeGrounds({ verdict })
  const { en, zh } = join(
    [replies.size > 0 && namePlace(worst.place), flaws.length > 1 && worst.flaw.shortName],
    { en: ', ', zh: '的' },
  )
  return sentences(
    { en: `The worst case (${en}) sets the level.`, zh: `以风险最高的${zh}为准：` },
    describeGrounds({ facts: worst.facts, verdict }),
  )
}
