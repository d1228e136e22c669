import type { Phrase } from '@/lib/base/language'
import { capitalise, join, present, quoted, say, sentences, stop } from '@/lib/base/text'
import { type RemovedUnit, TOPICS, type Topic } from '@/lib/triage/rules/case'
import { FACT_OF_TOPIC, remediationOfPart } from '@/lib/triage/rules/facts'
import { partsOf, stateOf, type TriagePart, unitPart } from '@/lib/triage/rules/units'
import { assess, LEVELS } from '@/lib/triage/rules/verdict'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'
import { subjectOf } from '@/lib/triage/rules/wording/open-items'
import { describeLevel } from '@/lib/triage/rules/wording/summary'
import { isSilent, OWN_PART, partName, partNames, unitCount } from '@/lib/triage/rules/wording/units'
import { askedOn, describeAnswer, isRuledOut, NOT_APPLICABLE, particulars } from './answers'
import type { Context, Passage, Section } from './context'
import { grounds } from './grounds'
import { remediation, rowCounts } from './remediation'
import { CHECKED, results, topicPassage, WORDING } from './results'
import { findingOf } from './unit-table'

// The findings of a triage that went to units: each topic over all parts, then what each part said.

type PartContext = Context & TriagePart

const UNIT = say('该单位', 'the unit')

const SAID: Record<Topic, Record<string, Phrase>> = {
  asset: {
    yes: say('确有资产运行过受影响版本', 'ran an affected version'),
    no: say('没有资产运行过受影响版本', 'ran no affected version'),
  },
  exposure: {
    yes: say('有受影响主机暴露于互联网或共用网络', 'had an affected host exposed'),
    no: say('答复为相关主机未曾暴露', 'reported no exposure'),
  },
  traces: {
    yes: say('已发现攻击痕迹', 'found traces of attack'),
    no: say('答复为没有攻击痕迹', 'reported no traces of attack'),
  },
  compromise: {
    yes: say('确认有主机被入侵', 'confirmed a compromise'),
    no: say('答复为没有入侵迹象', 'reported no sign of compromise'),
  },
  remediation: {
    open: say('尚未全部修复', 'had not fixed every host'),
    mitigated: say('尚未全部修复，已采取临时缓解措施', 'had stopgaps on the hosts not yet fixed'),
    fixed: say('已全部修复', 'had fixed every affected host'),
  },
}

export function resultsOverParts(context: Context): Section {
  const own = results(context)
  const removed = (context.triage.removedUnits ?? []).map((unit) => removal(context, unit))
  const takenOff = removed.length > 0 && {
    lead: say('移出的单位', 'Units taken off'),
    text: sentences(...removed),
  }
  if (!context.triage.units?.length) return { ...own, passages: present([...own.passages, takenOff]) }
  const parts = contextsOf(context)
  return {
    ...own,
    passages: present([
      ...CHECKED.map((topic) => ({ lead: WORDING[topic].lead, text: overParts(context, parts, topic) })),
      ...parts.map(partPassage),
      takenOff,
      { lead: say('风险研判', 'Risk assessment'), text: worstGrounds(context, parts) },
    ]),
  }
}

export function remediationOverParts(context: Context): Section {
  const own = remediation(context)
  if (!context.triage.units?.length) return own
  const parts = contextsOf(context)
  const told = parts.filter(
    (part) => hasAnswer(part, 'remediation') || part.counts.fixed + part.counts.mitigated > 0,
  )
  const details = told.map((part) => ({
    text: labelled(partName(part), sentences(...remediation(part).passages.map(({ text }) => text))),
  }))
  const total = sentences(overParts(context, parts, 'remediation'), told.length > 1 && rowCounts(context))
  return { ...own, passages: [{ text: total }, ...details] }
}

function contextsOf(context: Context): PartContext[] {
  return partsOf(context.triage).map(({ unit, triage }) => ({
    ...context,
    ...assess(triage),
    unit,
    triage,
    counts: countHosts(triage.hosts),
    see: { ...context.see, hosts: triage.hosts.length > 0 ? context.see.hosts : null },
    ...(unit && { speaker: UNIT }),
  }))
}

function overParts({ asOf, timeZone, see }: Context, parts: PartContext[], topic: Topic): Phrase {
  const asked = parts.filter((part) =>
    topic === 'remediation' ? part.facts.affected !== 'no' : !isRuledOut(part, topic),
  )
  if (asked.length === 0) return NOT_APPLICABLE
  const having = (value: string): PartContext[] =>
    asked.filter(
      ({ facts }) =>
        (topic === 'remediation' ? remediationOfPart(facts) : facts[FACT_OF_TOPIC[topic]]) === value,
    )
  const clause = (group: PartContext[], write: (names: Phrase) => Phrase): Phrase | false =>
    group.length > 0 && write(partNames(group))
  const open = having('unknown')
  const list = join(
    [
      ...Object.entries(SAID[topic]).map(([value, said]) =>
        clause(having(value), ({ zh, en }) => say(zh + said.zh, `${en} ${said.en}`)),
      ),
      clause(
        open.filter((part) => !isSilent(part)),
        ({ zh, en }) => say(`${zh}的情况尚未核实`, `for ${en} it has not been verified`),
      ),
      clause(open.filter(isSilent), ({ zh, en }) =>
        say(`${zh}尚未反馈，其情况尚未核实`, `${en} had not replied, so there it has not been verified`),
      ),
    ],
    '；',
    '; ',
  )
  const [day, rest] = [describeDay(asOf, timeZone), parts.filter((part) => !asked.includes(part))]
  const units = rest.filter(({ unit }) => unit).length
  const others = join(
    [
      rest.length > units && OWN_PART,
      units > 0 && say(`其余${unitCount(units).zh}`, `the other ${unitCount(units).en}`),
    ],
    '和',
    ' and ',
  )
  const rows = see.hosts ? say('和主机清单', ' and host lists') : say('', '')
  return sentences(
    say(
      `据分析人员截至${day.zh}汇总的答复${rows.zh}，${list.zh}。`,
      `By the answers${rows.en} that analysts had gathered by ${day.en}, ${list.en}.`,
    ),
    rest.length > 0 &&
      say(
        `${others.zh}未运行过受影响版本，未作此项核查。`,
        `${capitalise(others.en)} ran no affected version, and did not check this.`,
      ),
    topic === 'asset' &&
      see.units &&
      say(`各单位情况见${see.units.zh}。`, `Each is listed in ${see.units.en}.`),
  )
}

function hasAnswer(part: Context, topic: Topic): boolean {
  return askedOn(part, topic).some(({ answer }) => answer !== null)
}

/** `null` for a part that has said nothing, or no more than the table shows. */
function partPassage(part: PartContext): Passage | null {
  const topics = CHECKED.filter(
    (topic) => hasAnswer(part, topic) || (topic === 'asset' && part.counts.total > 0),
  )
  const added = part.triage.questions.filter(({ topic, answer }) => topic === null && answer)
  const isBareNo =
    part.facts.affected === 'no' &&
    part.counts.total === 0 &&
    !particulars(part, askedOn(part, 'asset')) &&
    !TOPICS.some((topic) => topic !== 'asset' && hasAnswer(part, topic))
  if (added.length === 0 && (topics.length === 0 || isBareNo)) return null
  const name = partName(part)
  const texts = topics.map((topic) => {
    const { text } = topicPassage(part, topic)
    return topic === 'asset'
      ? text
      : labelled(say(`${WORDING[topic].lead.zh}方面`, WORDING[topic].lead.en), text)
  })
  const level = describeLevel(part.verdict)
  return {
    lead: say(name.zh, capitalise(name.en)),
    text: sentences(
      ...texts,
      ...added.map((question) => labelled(subjectOf(question), describeAnswer(part, question))),
      stop(say(`就${part.unit ? UNIT.zh : name.zh}而言，${level.zh}`, `for this part alone, ${level.en}`)),
    ),
  }
}

function labelled(label: Phrase, text: Phrase): Phrase {
  return say(`${label.zh}：${text.zh}`, `${capitalise(label.en)}: ${text.en}`)
}

/** Facts of different parts must not be read together, so the grounds are those of the worst one. */
function worstGrounds(context: Context, parts: PartContext[]): Phrase {
  const rank = ({ verdict }: Context): number =>
    LEVELS.indexOf(verdict.level) * LEVELS.length + LEVELS.indexOf(verdict.bestCase)
  const worst = parts.reduce((found, part) => (rank(part) > rank(found) ? part : found))
  const name = partName(worst)
  return sentences(
    say(
      '本级和各单位分别定级，总体取其中最高者。',
      'Each part is rated alone, and the whole takes the highest level.',
    ),
    context.verdict.level !== 'none' && say(`以${name.zh}为准：`, `It is set by ${name.en}.`),
    grounds({ ...worst, verdict: context.verdict }),
  )
}

function removal({ triage, timeZone }: Context, unit: RemovedUnit): Phrase {
  const [name, day] = [partName({ unit }), describeDay(unit.removal.at, timeZone)]
  const part = unitPart(triage, unit)
  const [found, { hit }] = [findingOf(part), countHosts(unit.hosts)]
  const before =
    stateOf(unit) === 'silent'
      ? say('移出时尚未反馈', 'without having replied')
      : say(`移出时的结论为“${found.zh}”`, `when its finding was “${found.en}”`)
  return sentences(
    say(
      `${name.zh}已于${day.zh}移出本次排查，${before.zh}${hit > 0 ? `，登记有${hit}台主机受影响` : ''}。`,
      `${name.en} was taken off on ${day.en}, ${before.en}${hit > 0 ? `, with ${hit} of its hosts affected` : ''}.`,
    ),
    quoted(say('移出理由', 'Reason'), unit.removal.reason),
  )
}
