import type { Phrase } from '@/lib/base/language'
import {
  capitalise,
  distinct,
  join,
  listOf,
  present,
  quoted,
  SEMICOLON,
  sentences,
  stop,
} from '@/lib/base/text'
import {
  type FindingAnswer,
  type FindingQuestion,
  type Host,
  type TriageCase,
  wasAffected,
} from '@/lib/triage/rules/case'
import { namesScope } from '@/lib/triage/rules/claims/checked'
import { listAnswers, presumesAffected } from '@/lib/triage/rules/verdict/conflicts'
import { isOutsideRange } from '@/lib/triage/rules/wording/comparison'
import { describeRisk } from '@/lib/triage/rules/wording/conflicts'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { nameSubject, REMAINDERS, TOPIC_SUBJECTS } from '@/lib/triage/rules/wording/open-items'
import { describeLevel } from '@/lib/triage/rules/wording/summary'
import {
  askedOn,
  breakdown,
  confirmed,
  describeAnswer,
  isNotApplicable,
  latest,
  NOT_APPLICABLE,
  overruled,
  particulars,
  unverified,
} from './answers'
import type { Context, Passage, Section } from './context'

export const CHECKED = ['asset', 'exposure', 'traces', 'compromise'] as const
type Checked = (typeof CHECKED)[number]

interface Wording {
  lead: Phrase
  fact: 'affected' | 'exposed' | 'attacked' | 'compromised'
  yes: Phrase
  no: Phrase
  /** "None found", which may be said only beside what was examined. */
  noneFound?: Phrase
}

export const WORDING: Record<Checked, Wording> = {
  asset: {
    lead: { en: 'Assets', zh: '资产情况' },
    fact: 'affected',
    yes: { en: 'assets have run an affected version', zh: '确有资产运行过受影响版本' },
    no: { en: 'no asset has run an affected version', zh: '没有资产运行过受影响版本' },
    noneFound: {
      en: 'the assets examined include none that ran an affected version',
      zh: '在所查范围内未发现运行过受影响版本的资产',
    },
  },
  exposure: {
    lead: { en: 'Exposure', zh: '暴露情况' },
    fact: 'exposed',
    yes: {
      en: 'an affected host is or was reachable from the internet or a shared network',
      zh: '有受影响主机现在或曾经可从互联网或共用网络访问',
    },
    no: {
      en: 'the hosts concerned have not been exposed to the internet or a shared network',
      zh: '相关主机未曾暴露于互联网或共用网络',
    },
  },
  traces: {
    lead: { en: 'Traces of attack', zh: '攻击痕迹' },
    fact: 'attacked',
    yes: { en: 'there are traces of attacks on this vulnerability', zh: '已发现利用该漏洞的攻击痕迹' },
    no: {
      en: 'there were no traces of attack, without saying what was examined',
      zh: '答复为没有攻击痕迹，但未注明核查范围',
    },
    noneFound: {
      en: 'the records examined show no trace of an attack on this vulnerability',
      zh: '在所查范围内未发现利用该漏洞的攻击痕迹',
    },
  },
  compromise: {
    lead: { en: 'Compromise', zh: '入侵情况' },
    fact: 'compromised',
    yes: { en: 'an attack succeeded and a host was compromised', zh: '确认攻击已经得手，有主机被入侵' },
    no: {
      en: 'there was no sign of compromise, without saying what was examined',
      zh: '答复为没有入侵迹象，但未注明核查范围',
    },
    noneFound: { en: 'the records examined show no sign of compromise', zh: '在所查范围内未发现入侵迹象' },
  },
}

export function writeResults(context: Context): Section {
  const added = context.triage.questions.filter((question) => question.topic === null)
  return {
    heading: { en: 'Findings', zh: '排查结果' },
    passages: [
      ...CHECKED.map((topic) => topicPassage(context, topic)),
      ...added.map((question) => addedPassage(context, question)),
      { lead: { en: 'Risk assessment', zh: '风险研判' }, text: describeGrounds(context) },
    ],
  }
}

export function topicPassage(context: Context, topic: Checked): Passage {
  const { lead } = WORDING[topic]
  if (isNotApplicable(context, topic)) return { lead, text: NOT_APPLICABLE }
  const questions = askedOn(context, topic)
  const text = sentences(
    finding(context, topic, questions),
    topic === 'asset' && assetCounts(context),
    topic === 'exposure' && exposureCounts(context),
    particulars(context, questions),
  )
  return { lead, text }
}

function finding(context: Context, topic: Checked, questions: FindingQuestion[]): Phrase {
  const wording = WORDING[topic]
  const fact = context.facts[wording.fact]
  const [yes, no] = [latest(questions, 'yes'), latest(questions, 'no')]
  if (yes) return confirmed(context, yes, wording.yes)
  if (no && fact === 'no') {
    const scoped = questions.every(({ answer }) => namesScope(answer?.checked))
    return confirmed(context, no, (scoped && wording.noneFound) || wording.no)
  }
  const allNo = questions.every(({ answer }) => answer?.finding === 'no')
  const contradiction = no && allNo && doubted(context, topic, no)
  const open = unverified(TOPIC_SUBJECTS[topic])
  // The answer's own reason is printed next, and must not read as the reason why it is in doubt.
  if (fact !== 'yes')
    return no?.justification ? sentences(open, contradiction) : sentences(contradiction, open)
  if (contradiction) return contradiction
  const remainder = questions.length === 1 && REMAINDERS[topic]
  return sentences(
    { en: `The host list shows that ${wording.yes.en}.`, zh: `据主机清单，${wording.yes.zh}。` },
    remainder && unverified(remainder),
  )
}

function doubted(context: Context, topic: Checked, no: FindingAnswer): Phrase {
  const [claim, { hit, unknown }] = [WORDING[topic].no, context.counts]
  if (topic !== 'asset' || hit + unknown > 0)
    return overruled(context, no, claim, contraryRows(context, topic))
  const day = describeDay(no.at, context.timeZone)
  const risks = listAnswers(context.triage)
    .filter(presumesAffected)
    .map((answer) => describeRisk(answer.topic))
  const others = listOf(distinct(risks))
  const doubt =
    risks.length > 0
      ? { en: `other answers say that ${others.en}`, zh: `另有答复称${others.zh}，二者不符` }
      : {
          en: 'the triage was broken off before that was confirmed',
          zh: '本次排查已中止，该答复未经最终确认',
        }
  return {
    en: `The answer of ${day.en} was that ${claim.en}, but ${doubt.en}.`,
    zh: `${day.zh}的答复为${claim.zh}，但${doubt.zh}。`,
  }
}

/** Only the asset and exposure answers can be overruled by rows. */
function contraryRows({ counts, triage }: Context, topic: Checked): Phrase {
  const some = (count: number, { en, zh }: Phrase): Phrase => ({
    en: `${hostCount(count).en} ${en}`,
    zh: `有${hostCount(count).zh}${zh}`,
  })
  if (topic === 'asset') {
    return counts.hit > 0
      ? some(counts.hit, { en: 'as affected', zh: '受影响' })
      : some(counts.unknown, { en: 'of unknown status', zh: '状态不明' })
  }
  if (counts.exposed > 0) return some(counts.exposed, { en: 'as exposed', zh: '对外暴露' })
  const inDoubt = triage.hosts.filter((host) => host.status !== 'not_affected' && host.exposure !== 'no')
  return some(inDoubt.length, { en: 'whose exposure is not ruled out', zh: '未排除对外暴露' })
}

function assetCounts({ counts, facts, see, triage }: Context): Phrase | null {
  const uncounted = facts.affected === 'yes' && counts.hit === 0
  const missing = uncounted && {
    en: 'The number and names of the affected hosts are not recorded.',
    zh: '受影响主机的数量和明细未登记。',
  }
  if (!see.hosts) return missing || null
  const { hit, unknown } = counts
  const justified = triage.hosts.filter((host) => host.status === 'not_affected' && host.justification)
  const clear = triage.hosts.filter((host) => host.status === 'not_affected' && isOutsideRange(host)).length
  const onWord = counts.not_affected - justified.length - clear
  const parts = join(
    [
      hit > 0 && { en: `${hit} affected`, zh: `${hit}台受影响` },
      clear > 0 && { en: `${clear} outside the affected range`, zh: `${clear}台不在影响范围内` },
      onWord > 0 && { en: `${onWord} ruled out by hand`, zh: `${onWord}台经人工排除` },
      justified.length > 0 && {
        en: `${justified.length} cleared by an analyst`,
        zh: `${justified.length}台经人工判定不受影响`,
      },
      unknown > 0 && {
        en: `${unknown} of unknown status and treated as affected for now`,
        zh: `${unknown}台状态不明，暂按受影响对待`,
      },
    ],
    SEMICOLON,
  )
  const total = hostCount(counts.total)
  return sentences(
    {
      en: `The host list has ${total.en} (see ${see.hosts.en}): ${parts.en}.`,
      zh: `主机清单共登记${total.zh}（见${see.hosts.zh}）：${parts.zh}。`,
    },
    ...reasonsOf(justified, triage),
    missing,
  )
}

/** An answer's own justification is printed with the answer. */
function reasonsOf(justified: Host[], { questions }: TriageCase): (Phrase | null)[] {
  const reasons = new Set(justified.map(({ justification }) => justification))
  for (const { answer } of questions) reasons.delete(answer?.justification?.trim())
  return [...reasons].map((reason) => quoted({ en: 'Reason for clearing', zh: '人工判定理由' }, reason))
}

function exposureCounts(context: Context): Phrase | null {
  const { counts, triage } = context
  if (counts.exposed === 0) return null
  const closed = triage.hosts.filter((host) => wasAffected(host) && host.exposure === 'no').length
  return breakdown(context, [
    [counts.exposed, { en: 'exposed', zh: '对外暴露' }],
    [closed, { en: 'not exposed', zh: '未暴露' }],
    [counts.hit - counts.exposed - closed, { en: 'without a record of exposure', zh: '未登记暴露情况' }],
  ])
}

function addedPassage(context: Context, question: FindingQuestion): Passage {
  const subject = nameSubject(question)
  return { lead: { en: capitalise(subject.en), zh: subject.zh }, text: describeAnswer(context, question) }
}

/** The fact that sets the level whatever the others are, if there is one. */
function settlingFact({ compromised, affected, remediation }: Context['facts']): Phrase | null {
  if (compromised === 'yes') return { en: 'a compromise is confirmed', zh: '已确认发生入侵' }
  if (affected === 'no') return { en: 'no asset has run an affected version', zh: '没有资产运行过受影响版本' }
  return remediation === 'fixed' ? { en: 'every affected host is fixed', zh: '受影响主机已全部修复' } : null
}

/** The facts that the level rests on, so that a reader can check it. */
export function describeGrounds({ facts, verdict }: Context): Phrase {
  const provisional = verdict.level !== verdict.bestCase
  const settled = settlingFact(facts)
  const reasons = present([
    settled,
    ...(settled === null
      ? [
          facts.exploited === 'yes' && { en: 'the flaw is exploited in the wild', zh: '漏洞已遭在野利用' },
          facts.severe === 'yes' && { en: 'its severity is high or above', zh: '漏洞危害达到高危及以上' },
          facts.severe === 'no' && { en: 'its severity is below high', zh: '漏洞危害未达高危' },
          facts.exposed === 'yes' && { en: 'a host is exposed', zh: '有主机对外暴露' },
          facts.exposed === 'no' && { en: 'the hosts are not exposed', zh: '相关主机未对外暴露' },
          facts.attacked === 'yes' && { en: 'attacks have been attempted', zh: '已有攻击痕迹' },
          facts.remediation === 'open' && { en: 'fixing is incomplete', zh: '修复尚未完成' },
          facts.remediation === 'mitigated' && { en: 'stopgaps are in place', zh: '已采取临时缓解措施' },
        ]
      : []),
    provisional && { en: 'open points are taken at their worst', zh: '待核事项按最不利情形计' },
  ])
  const [why, level] = [join(reasons, { en: '; ', zh: '，' }), describeLevel(verdict)]
  if (reasons.length === 0) return stop(level)
  return stop({ en: `${level.en}, on these grounds: ${why.en}`, zh: `${why.zh}，据此${level.zh}` })
}
