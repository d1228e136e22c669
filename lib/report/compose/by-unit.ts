import { type Phrase, verbatim } from '@/lib/base/language'
import { capitalise, join, present, quoted, SEMICOLON, sentences, stop } from '@/lib/base/text'
import { type RemovedUnit, TOPICS, type Topic } from '@/lib/triage/rules/case'
import { classifyReply, listParts, type TriagePart, unitPart } from '@/lib/triage/rules/units'
import { assess, LEVELS } from '@/lib/triage/rules/verdict/assess'
import { FACT_OF_TOPIC, remediationOfPart } from '@/lib/triage/rules/verdict/facts'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'
import { nameSubject } from '@/lib/triage/rules/wording/open-items'
import { describeLevel, nameFinding } from '@/lib/triage/rules/wording/summary'
import { isSilent, OWN_PART, partName, partNames, unitCount } from '@/lib/triage/rules/wording/units'
import { askedOn, describeAnswer, isNotApplicable, NOT_APPLICABLE, particulars } from './answers'
import type { Context, Passage, Section } from './context'
import { rowCounts, writeRemediation } from './remediation'
import { CHECKED, describeGrounds, topicPassage, WORDING, writeResults } from './results'

// The findings of a triage that went to units: each topic over all parts, then what each part said.

type PartContext = Context & TriagePart

const UNIT = { en: 'the unit', zh: '该单位' }

const SAID: Record<Topic, Record<string, Phrase>> = {
  asset: {
    yes: { en: 'ran an affected version', zh: '确有资产运行过受影响版本' },
    no: { en: 'ran no affected version', zh: '没有资产运行过受影响版本' },
  },
  exposure: {
    yes: { en: 'had an affected host exposed', zh: '有受影响主机暴露于互联网或共用网络' },
    no: { en: 'reported no exposure', zh: '答复为相关主机未曾暴露' },
  },
  traces: {
    yes: { en: 'found traces of attack', zh: '已发现攻击痕迹' },
    no: { en: 'reported no traces of attack', zh: '答复为没有攻击痕迹' },
  },
  compromise: {
    yes: { en: 'confirmed a compromise', zh: '确认有主机被入侵' },
    no: { en: 'reported no sign of compromise', zh: '答复为没有入侵迹象' },
  },
  remediation: {
    open: { en: 'had not fixed every host', zh: '尚未全部修复' },
    mitigated: { en: 'had stopgaps on the hosts not yet fixed', zh: '尚未全部修复，已采取临时缓解措施' },
    fixed: { en: 'had fixed every affected host', zh: '已全部修复' },
  },
}

export function writeResultsOverParts(context: Context): Section {
  const own = writeResults(context)
  const removed = (context.triage.removedUnits ?? []).map((unit) => removal(context, unit))
  const takenOff = removed.length > 0 && {
    lead: { en: 'Units taken off', zh: '移出的单位' },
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
      { lead: { en: 'Risk assessment', zh: '风险研判' }, text: worstGrounds(context, parts) },
    ]),
  }
}

export function writeRemediationOverParts(context: Context): Section {
  const own = writeRemediation(context)
  if (!context.triage.units?.length) return own
  const parts = contextsOf(context)
  const told = parts.filter(
    (part) => hasAnswer(part, 'remediation') || part.counts.fixed + part.counts.mitigated > 0,
  )
  const details = told.map((part) => ({
    text: labelled(partName(part), sentences(...writeRemediation(part).passages.map(({ text }) => text))),
  }))
  const total = sentences(overParts(context, parts, 'remediation'), told.length > 1 && rowCounts(context))
  return { ...own, passages: [{ text: total }, ...details] }
}

function contextsOf(context: Context): PartContext[] {
  return listParts(context.triage).map(({ unit, triage }) => ({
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
    topic === 'remediation' ? part.facts.affected !== 'no' : !isNotApplicable(part, topic),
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
        clause(having(value), ({ zh, en }) => ({ en: `${en} ${said.en}`, zh: zh + said.zh })),
      ),
      clause(
        open.filter((part) => !isSilent(part)),
        ({ zh, en }) => ({ en: `for ${en} it has not been verified`, zh: `${zh}的情况尚未核实` }),
      ),
      clause(open.filter(isSilent), ({ zh, en }) => ({
        en: `${en} had not replied, so there it has not been verified`,
        zh: `${zh}尚未反馈，其情况尚未核实`,
      })),
    ],
    SEMICOLON,
  )
  const [day, rest] = [describeDay(asOf, timeZone), parts.filter((part) => !asked.includes(part))]
  const units = rest.filter(({ unit }) => unit).length
  const others = join(
    [
      rest.length > units && OWN_PART,
      units > 0 && { en: `the other ${unitCount(units).en}`, zh: `其余${unitCount(units).zh}` },
    ],
    { en: ' and ', zh: '和' },
  )
  const rows = see.hosts ? { en: ' and host lists', zh: '和主机清单' } : verbatim('')
  return sentences(
    {
      en: `By the answers${rows.en} that analysts had gathered by ${day.en}, ${list.en}.`,
      zh: `据分析人员截至${day.zh}汇总的答复${rows.zh}，${list.zh}。`,
    },
    rest.length > 0 && {
      en: `${capitalise(others.en)} ran no affected version, and did not check this.`,
      zh: `${others.zh}未运行过受影响版本，未作此项核查。`,
    },
    topic === 'asset' &&
      see.units && { en: `Each is listed in ${see.units.en}.`, zh: `各单位情况见${see.units.zh}。` },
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
      : labelled({ en: WORDING[topic].lead.en, zh: `${WORDING[topic].lead.zh}方面` }, text)
  })
  const level = describeLevel(part.verdict)
  return {
    lead: { en: capitalise(name.en), zh: name.zh },
    text: sentences(
      ...texts,
      ...added.map((question) => labelled(nameSubject(question), describeAnswer(part, question))),
      stop({
        en: `for this part alone, ${level.en}`,
        zh: `就${part.unit ? UNIT.zh : name.zh}而言，${level.zh}`,
      }),
    ),
  }
}

function labelled(label: Phrase, text: Phrase): Phrase {
  return { en: `${capitalise(label.en)}: ${text.en}`, zh: `${label.zh}：${text.zh}` }
}

/** Facts of different parts must not be read together, so the grounds are those of the worst one. */
function worstGrounds(context: Context, parts: PartContext[]): Phrase {
  const rank = ({ verdict }: Context): number =>
    LEVELS.indexOf(verdict.level) * LEVELS.length + LEVELS.indexOf(verdict.bestCase)
  const worst = parts.reduce((found, part) => (rank(part) > rank(found) ? part : found))
  const name = partName(worst)
  return sentences(
    {
      en: 'Each part is rated alone, and the whole takes the highest level.',
      zh: '本级和各单位分别定级，总体取其中最高者。',
    },
    context.verdict.level !== 'none' && { en: `It is set by ${name.en}.`, zh: `以${name.zh}为准：` },
    describeGrounds({ ...worst, verdict: context.verdict }),
  )
}

function removal({ triage, timeZone }: Context, unit: RemovedUnit): Phrase {
  const [name, day] = [partName({ unit }), describeDay(unit.removal.at, timeZone)]
  const part = unitPart(triage, unit)
  const [found, { hit }] = [nameFinding(assess(part).verdict), countHosts(unit.hosts)]
  const before =
    classifyReply(unit) === 'silent'
      ? { en: 'without having replied', zh: '移出时尚未反馈' }
      : { en: `when its finding was “${found.en}”`, zh: `移出时的结论为“${found.zh}”` }
  return sentences(
    {
      en: `${name.en} was taken off on ${day.en}, ${before.en}${hit > 0 ? `, with ${hit} of its hosts affected` : ''}.`,
      zh: `${name.zh}已于${day.zh}移出本次排查，${before.zh}${hit > 0 ? `，登记有${hit}台主机受影响` : ''}。`,
    },
    quoted({ en: 'Reason', zh: '移出理由' }, unit.removal.reason),
  )
}
