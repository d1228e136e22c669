import { groupBy } from '@/lib/base/groups'
import type { Phrase } from '@/lib/base/language'
import { COMMA, fold, join, listOf, present } from '@/lib/base/text'
import { flawCount } from '@/lib/report/compose/counts'
import { summarizeFlaw } from '@/lib/report/compose/flaws'
import type { Item } from '@/lib/report/compose/snapshot'
import type { Findings } from '@/lib/triage/cases/recorded-findings'
import { type Host, TOPICS, type TriageCase } from '@/lib/triage/rules/case'
import { countHits } from '@/lib/triage/rules/searches/hits'
import { listHitsOn } from '@/lib/triage/rules/searches/objections'
import { listParts, type TriagePart } from '@/lib/triage/rules/units'
import { assess, type Verdict } from '@/lib/triage/rules/verdict/assess'
import { FACT_OF_TOPIC, type Facts, remediationOfPart } from '@/lib/triage/rules/verdict/facts'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'
import { nameSubject } from '@/lib/triage/rules/wording/open-items'
import { LEVEL_NAMES } from '@/lib/triage/rules/wording/summary'
import { isSilent } from '@/lib/triage/rules/wording/units'

const LEVEL = { en: 'the risk level', zh: '风险等级' }
const GONE = { en: 'it is no longer covered', zh: '不再纳入本报告' }
const OPEN = { en: 'not verified', zh: '尚未核实' }
const VALUES: Record<Facts[keyof Facts], Phrase> = {
  yes: { en: 'yes', zh: '是' },
  no: { en: 'no', zh: '否' },
  unknown: OPEN,
  fixed: { en: 'all fixed', zh: '已全部修复' },
  mitigated: { en: 'stopgaps in place', zh: '已临时缓解' },
  open: { en: 'not all fixed', zh: '尚未全部修复' },
}
const ABOUT_HOSTS = {
  affected: { en: 'affected assets', zh: '有无资产受影响' },
  exposed: { en: 'exposure', zh: '是否对外暴露' },
  attacked: { en: 'traces of attack', zh: '有无攻击痕迹' },
  compromised: { en: 'compromise', zh: '是否被入侵' },
  remediation: { en: 'remediation', zh: '整改情况' },
}
const ABOUT_THE_FLAW = {
  exploited: { en: 'exploitation in the wild', zh: '该漏洞是否遭在野利用' },
  severe: { en: 'high severity', zh: '该漏洞是否达到高危' },
}
const COUNTS = {
  hit: { en: 'affected hosts', zh: '受影响主机' },
  exposed: { en: 'exposed affected hosts', zh: '对外暴露的受影响主机' },
  fixed: { en: 'fixed hosts', zh: '已修复主机' },
  mitigated: { en: 'hosts with a stopgap', zh: '已缓解主机' },
  unknown: { en: 'hosts of unknown status', zh: '状态不明主机' },
}

const HITS = {
  traces: { en: 'attempts that searches found', zh: '检索到的攻击尝试' },
  compromise: { en: 'attacks marked successful', zh: '被标记为成功的攻击' },
}

/** A flaw as an edition had it, and what that edition concluded under the rules of its day. */
export interface EarlierItem extends Item {
  recorded?: Partial<Findings> | null
}

/** By its triage, which keeps its id when it is reopened, or else by what the notice calls it. */
export function isSameFlaw(one: Item, other: Item): boolean {
  const label = ({ flaw }: Item): string | null => flaw.ids[0] ?? flaw.name
  return (one.triage !== null && one.triage.id === other.triage?.id) || label(one) === label(other)
}

/** How the findings on several flaws differ, as clauses. Each follows the names of the flaws that it is true of. */
export function changesAcross(before: EarlierItem[], after: Item[]): Phrase[] {
  const gone = before.filter((old) => !after.some((item) => isSameFlaw(old, item)))
  const all = [...after, ...gone]
  const changes = all.flatMap((item, at) => {
    const old = before.find((each) => isSameFlaw(each, item))
    return (at < after.length ? flawChanges(old, item) : [GONE]).map((clause) => ({ clause, at }))
  })
  if (all.length === 1) return changes.map(({ clause }) => clause)
  const names = all.map((item) => summarizeFlaw(item).name)
  const shared = [...groupBy(changes, ({ clause }) => clause.zh).values()].flatMap((same) =>
    same[0] ? { clause: same[0].clause, flaws: [...new Set(same.map(({ at }) => at))] } : [],
  )
  return [...groupBy(shared, ({ flaws }) => flaws.join()).values()].map((same) => {
    const named = names.filter((_, at) => same[0]?.flaws.includes(at))
    const count = flawCount(named.length)
    const { en, zh } =
      named.length === all.length && named.length > 2
        ? { en: `all ${count.en}`, zh: `全部${count.zh}` }
        : listOf(named)
    return join([{ en: `for ${en}`, zh: `${zh}方面` }, ...same.map(({ clause }) => clause)], COMMA)
  })
}

function flawChanges(before: EarlierItem | undefined, after: Item): Phrase[] {
  if (!before) return [{ en: 'this is the first report', zh: '系首次报告' }]
  const [then, now] = [summarizeFlaw(before), summarizeFlaw(after)]
  const begun = then.stopped && !now.stopped && { en: 'its triage has been taken up', zh: '已开展排查' }
  return present([
    now.stopped?.en !== then.stopped?.en && (begun || now.stopped),
    ...(then.triage && now.triage
      ? changesBetween(then.triage, now.triage, before.recorded)
      : [moved(LEVEL, rate(then.verdict), rate(now.verdict))]),
  ])
}

function rate({ level, bestCase }: Verdict, printed?: Partial<Findings> | null): Phrase {
  const { en, zh } = LEVEL_NAMES[printed?.level ?? level]
  const provisional = printed?.provisional ?? level !== bestCase
  return provisional ? { en: `provisionally ${en}`, zh: `暂定${zh}` } : { en, zh }
}

/**
 * How the findings differ between two states of a triage, as clauses: the level first, then each part.
 * `recorded` is what a report concluded from `before`, under the rules of its day.
 */
export function changesBetween(
  before: TriageCase,
  after: TriageCase,
  recorded?: Partial<Findings> | null,
): Phrase[] {
  const [then, now] = [assess(before), assess(after)]
  const [earlier, parts] = [listParts(before), listParts(after)]
  const own = parts.length > 1 ? { en: 'for our own systems', zh: '本级' } : null
  return present([
    moved(LEVEL, rate(then.verdict, recorded), rate(now.verdict)),
    ...factChanges(ABOUT_THE_FLAW, then.facts, now.facts),
    ...parts.map((part) => {
      const { unit, triage } = part
      const name = unit && { en: `for ${fold(unit.name)}`, zh: fold(unit.name) }
      const old = earlier.find((each) => each.unit?.id === unit?.id)
      const clauses = present([
        replyChange(old, part),
        ...partChanges(old?.triage ?? unanswered(triage), triage),
      ])
      return clauses.length > 0 && join([name ?? own, join(clauses, COMMA)], { en: ', ', zh: '：' })
    }),
    ...earlier.map(
      ({ unit }) =>
        unit &&
        !parts.some((part) => part.unit?.id === unit.id) && {
          en: `${fold(unit.name)} is no longer covered`,
          zh: `${fold(unit.name)}不再纳入排查`,
        },
    ),
  ])
}

function partChanges(before: TriageCase, after: TriageCase): Phrase[] {
  const [then, now] = [factsOf(before), factsOf(after)]
  // Being ruled out settles the rest, which is news only where something had been found.
  const isNews = ([fact]: [string, Phrase]): boolean =>
    now.affected !== 'no' ||
    fact === 'affected' ||
    [then, now].some((each) => each[fact as keyof Facts] === 'yes')
  return present([
    ...factChanges(Object.fromEntries(Object.entries(ABOUT_HOSTS).filter(isNews)), then, now),
    ...after.questions.map((question, index) => {
      const findingIn = ({ questions }: TriageCase): Phrase =>
        VALUES[questions[index]?.answer?.finding ?? 'unknown']
      return question.topic === null && moved(nameSubject(question), findingIn(before), findingIn(after))
    }),
    ...countChanges(before.hosts, after.hosts),
    ...hitChanges(before, after),
  ])
}

function hitChanges(before: TriageCase, after: TriageCase): (Phrase | null)[] {
  return (Object.entries(HITS) as [keyof typeof HITS, Phrase][]).map(([topic, name]) => {
    const count = ({ searches }: TriageCase): Phrase => {
      const sum = listHitsOn({ searches }, topic).reduce((all, search) => all + countHits(search, topic), 0)
      return { en: String(sum), zh: `${sum}次` }
    }
    return moved(name, count(before), count(after), false)
  })
}

/** Questions that a "no" skipped were not answered, whatever they count as. */
function factsOf(part: TriageCase): Facts {
  const { facts } = assess(part)
  const skipped = TOPICS.filter(
    (topic) => facts.affected === 'no' && !part.questions.some((each) => each.topic === topic && each.answer),
  )
  return {
    ...facts,
    remediation: remediationOfPart(facts),
    ...Object.fromEntries(skipped.map((topic) => [FACT_OF_TOPIC[topic], 'unknown'])),
  }
}

function countChanges(before: Host[], after: Host[]): (Phrase | null)[] {
  const [counted, counts] = [countHosts(before), countHosts(after)]
  const hosts = (count: number): Phrase => ({ en: String(count), zh: `${count}台` })
  return (Object.entries(COUNTS) as [keyof typeof COUNTS, Phrase][]).map(([key, name]) =>
    // With no host listed, a zero would read as a count that somebody made.
    before.length === 0 && counts[key] > 0
      ? { en: `${name.en} now listed: ${counts[key]}`, zh: `新登记${name.zh}${counts[key]}台` }
      : moved(name, hosts(counted[key]), hosts(counts[key]), false),
  )
}

/** A unit that is new to the triage is told as if it had been silent. */
function unanswered(part: TriageCase): TriageCase {
  const questions = part.questions.map((question) => ({ ...question, skipped: false, answer: null }))
  return { ...part, hosts: [], questions }
}

function replyChange(before: TriagePart | undefined, after: TriagePart): Phrase | false {
  if (before) return isSilent(before) && !isSilent(after) && { en: 'a reply has come', zh: '已反馈' }
  return isSilent(after)
    ? { en: 'the triage is new and there is no reply yet', zh: '新纳入排查，尚未反馈' }
    : { en: 'the triage is new', zh: '新纳入排查' }
}

function factChanges(
  names: Partial<Record<keyof Facts, Phrase>>,
  then: Facts,
  now: Facts,
): (Phrase | null)[] {
  return (Object.entries(names) as [keyof Facts, Phrase][]).map(([fact, name]) =>
    moved(name, VALUES[then[fact]], VALUES[now[fact]]),
  )
}

function moved(what: Phrase, from: Phrase, to: Phrase, inQuotes = true): Phrase | null {
  const [open, close] = inQuotes ? ['“', '”'] : ['', '']
  return from.zh === to.zh
    ? null
    : {
        en: `${what.en} went from ${open}${from.en}${close} to ${open}${to.en}${close}`,
        zh: `${what.zh}由${open}${from.zh}${close}变为${open}${to.zh}${close}`,
      }
}
