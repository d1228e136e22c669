import type { Phrase } from '@/lib/base/language'
import { fold, join, present, say } from '@/lib/base/text'
import type { PrintedLevel } from '@/lib/triage/cases/printed-level'
import { type Host, TOPICS, type TriageCase } from '@/lib/triage/rules/case'
import { FACT_OF_TOPIC, type Facts, remediationOfPart } from '@/lib/triage/rules/facts'
import { partsOf, type TriagePart } from '@/lib/triage/rules/units'
import { assess, type Verdict } from '@/lib/triage/rules/verdict'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'
import { subjectOf } from '@/lib/triage/rules/wording/open-items'
import { LEVEL_NAMES } from '@/lib/triage/rules/wording/summary'
import { isSilent } from '@/lib/triage/rules/wording/units'

const OPEN = say('尚未核实', 'not verified')
const VALUES: Record<Facts[keyof Facts], Phrase> = {
  yes: say('是', 'yes'),
  no: say('否', 'no'),
  unknown: OPEN,
  fixed: say('已全部修复', 'all fixed'),
  mitigated: say('已临时缓解', 'stopgaps in place'),
  open: say('尚未全部修复', 'not all fixed'),
}
const ABOUT_HOSTS = {
  affected: say('有无资产受影响', 'affected assets'),
  exposed: say('是否对外暴露', 'exposure'),
  attacked: say('有无攻击痕迹', 'traces of attack'),
  compromised: say('是否被入侵', 'compromise'),
  remediation: say('整改情况', 'remediation'),
}
const ABOUT_THE_FLAW = {
  exploited: say('该漏洞是否遭在野利用', 'exploitation in the wild'),
  severe: say('该漏洞是否达到高危', 'high severity'),
}
const COUNTS = {
  hit: say('受影响主机', 'affected hosts'),
  exposed: say('对外暴露的受影响主机', 'exposed affected hosts'),
  fixed: say('已修复主机', 'fixed hosts'),
  mitigated: say('已缓解主机', 'hosts with a stopgap'),
  unknown: say('状态不明主机', 'hosts of unknown status'),
}

/**
 * How the findings differ between two states of a triage, as clauses: the level first, then each part.
 * `printed` is the level that a report gave for `before`, under the rules of its day.
 */
export function changesBetween(
  before: TriageCase,
  after: TriageCase,
  printed?: PrintedLevel | null,
): Phrase[] {
  const [then, now] = [assess(before), assess(after)]
  const rate = ({ level, bestCase }: Verdict): PrintedLevel => ({ level, provisional: level !== bestCase })
  const levelOf = ({ level, provisional }: PrintedLevel): Phrase =>
    provisional
      ? say(`暂定${LEVEL_NAMES[level].zh}`, `provisionally ${LEVEL_NAMES[level].en}`)
      : LEVEL_NAMES[level]
  const [earlier, parts] = [partsOf(before), partsOf(after)]
  const own = parts.length > 1 ? say('本级', 'for our own systems') : null
  return present([
    moved(
      say('风险等级', 'the risk level'),
      levelOf(printed ?? rate(then.verdict)),
      levelOf(rate(now.verdict)),
    ),
    ...factChanges(ABOUT_THE_FLAW, then.facts, now.facts),
    ...parts.map((part) => {
      const { unit, triage } = part
      const name = unit && say(fold(unit.name), `for ${fold(unit.name)}`)
      const old = earlier.find((each) => each.unit?.id === unit?.id)
      const clauses = present([
        replyChange(old, part),
        ...partChanges(old?.triage ?? unanswered(triage), triage),
      ])
      return clauses.length > 0 && join([name ?? own, join(clauses, '，', ', ')], '：', ', ')
    }),
    ...earlier.map(
      ({ unit }) =>
        unit &&
        !parts.some((part) => part.unit?.id === unit.id) &&
        say(`${fold(unit.name)}不再纳入排查`, `${fold(unit.name)} is no longer covered`),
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
      return question.topic === null && moved(subjectOf(question), findingIn(before), findingIn(after))
    }),
    ...countChanges(before.hosts, after.hosts),
  ])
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
  const hosts = (count: number): Phrase => say(`${count}台`, String(count))
  return (Object.entries(COUNTS) as [keyof typeof COUNTS, Phrase][]).map(([key, name]) =>
    // With no host listed, a zero would read as a count that somebody made.
    before.length === 0 && counts[key] > 0
      ? say(`新登记${name.zh}${counts[key]}台`, `${name.en} now listed: ${counts[key]}`)
      : moved(name, hosts(counted[key]), hosts(counts[key]), false),
  )
}

/** A unit that is new to the triage is told as if it had been silent. */
function unanswered(part: TriageCase): TriageCase {
  const questions = part.questions.map((question) => ({ ...question, skipped: false, answer: null }))
  return { ...part, hosts: [], questions }
}

function replyChange(before: TriagePart | undefined, after: TriagePart): Phrase | false {
  if (before) return isSilent(before) && !isSilent(after) && say('已反馈', 'a reply has come')
  return isSilent(after)
    ? say('新纳入排查，尚未反馈', 'the triage is new and there is no reply yet')
    : say('新纳入排查', 'the triage is new')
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
    : say(
        `${what.zh}由${open}${from.zh}${close}变为${open}${to.zh}${close}`,
        `${what.en} went from ${open}${from.en}${close} to ${open}${to.en}${close}`,
      )
}
