import type { Phrase } from '@/lib/base/language'
import {
  COMMA,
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
import type { FindingAnswer, FindingQuestion, Host, TriageCase } from '@/lib/triage/rules/case'
import { namesScope } from '@/lib/triage/rules/claims/checked'
import { findHitsAgainst } from '@/lib/triage/rules/searches/objections'
import type { Verdict } from '@/lib/triage/rules/verdict/assess'
import { findHitConflicts, listAnswers, presumesAffected } from '@/lib/triage/rules/verdict/conflicts'
import type { Facts } from '@/lib/triage/rules/verdict/facts'
import { isOutsideRange } from '@/lib/triage/rules/wording/comparison'
import { describeRisk } from '@/lib/triage/rules/wording/conflicts'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { nameSubject, REMAINDERS, TOPIC_SUBJECTS } from '@/lib/triage/rules/wording/open-items'
import { describeHits } from '@/lib/triage/rules/wording/searches'
import { describeLevel } from '@/lib/triage/rules/wording/summary'
import { askedOn, confirmed, describeAnswer, latest, overruled, particulars, unverified } from './answers'
import type { PartContext, Passage } from './context'
import { seeAlso, some } from './counts'
import { hitRows, tallyHosts } from './survey'

const CHECKED = ['asset', 'exposure', 'traces', 'compromise'] as const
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

const DISMISSED: Record<Exclude<Checked, 'asset'>, Phrase> = {
  exposure: {
    en: 'the services that a search found do not expose the hosts concerned',
    zh: '检索到的服务不构成相关主机的对外暴露',
  },
  traces: {
    en: 'the records that a search found are not attacks on this vulnerability',
    zh: '检索命中的记录不属于利用该漏洞的攻击',
  },
  compromise: {
    en: 'no host was compromised, although a device marked an attack as successful',
    zh: '虽有攻击被设备标记为成功，但主机未被入侵',
  },
}

/** Each answer of the only part. Once it is ruled out, the questions that were not put go unmentioned. */
export function writeOwnPassages(context: PartContext): Passage[] {
  const isAsked = (topic: Checked): boolean =>
    topic === 'asset' || context.facts.affected !== 'no' || askedOn(context, topic).length > 0
  const added = context.triage.questions.filter(({ topic, skipped }) => topic === null && !skipped)
  return [
    ...CHECKED.filter(isAsked).map((topic) => topicPassage(context, topic)),
    ...added.map((question) => addedPassage(context, question)),
  ]
}

function topicPassage(context: PartContext, topic: Checked): Passage {
  const { lead } = WORDING[topic]
  const questions = askedOn(context, topic)
  const text = sentences(
    finding(context, topic, questions),
    topic === 'asset' && assetCounts(context),
    topic === 'exposure' && exposureCounts(context),
    particulars(context, questions),
  )
  return { lead, text }
}

function finding(context: PartContext, topic: Checked, questions: FindingQuestion[]): Phrase {
  const wording = WORDING[topic]
  const fact = context.facts[wording.fact]
  const [yes, no] = [latest(questions, 'yes'), latest(questions, 'no')]
  if (yes) return confirmed(context, yes, wording.yes, topic === 'asset')
  if (no && fact === 'no') {
    // "None found" would be untrue beside hits.
    if (topic !== 'asset' && findHitsAgainst(context.triage, topic).length > 0)
      return confirmed(context, no, DISMISSED[topic], false)
    const scoped = questions.every(({ answer }) => namesScope(answer?.checked))
    return confirmed(context, no, (scoped && wording.noneFound) || wording.no, topic === 'asset')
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

function doubted(context: PartContext, topic: Checked, no: FindingAnswer): Phrase {
  const [claim, { hit, unknown }] = [WORDING[topic].no, context.counts]
  const [denied] = findHitConflicts(context.triage, topic)
  if (denied) {
    const [day, hits] = [context.day(no.at), describeHits(denied.searches)]
    return {
      en: `The answer of ${day.en} was “no”, but ${hits.en}, which it does not account for.`,
      zh: `${day.zh}的答复为“否”，但${hits.zh}，答复未对此作出说明。`,
    }
  }
  if (topic !== 'asset' || hit + unknown > 0)
    return overruled(context, no, claim, contraryRows(context, topic))
  const day = context.day(no.at)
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
function contraryRows({ counts, triage }: PartContext, topic: Checked): Phrase {
  const having = (count: number, { en, zh }: Phrase): Phrase => ({
    en: `${hostCount(count).en} ${en}`,
    zh: `有${hostCount(count).zh}${zh}`,
  })
  if (topic === 'asset') {
    return counts.hit > 0
      ? having(counts.hit, { en: 'as affected', zh: '受影响' })
      : having(counts.unknown, { en: 'of unknown status', zh: '状态不明' })
  }
  if (counts.exposed > 0) return having(counts.exposed, { en: 'as exposed', zh: '对外暴露' })
  const inDoubt = triage.hosts.filter((host) => host.status !== 'not_affected' && host.exposure !== 'no')
  return having(inDoubt.length, { en: 'whose exposure is not ruled out', zh: '未排除对外暴露' })
}

function assetCounts({ rows, facts, see, triage }: PartContext): Phrase | null {
  const { total, hit, unknown, cleared } = tallyHosts(rows)
  const missing = facts.affected === 'yes' &&
    hit === 0 && {
      en: 'The number and names of the affected hosts are not recorded.',
      zh: '受影响主机的数量和明细未登记。',
    }
  if (total === 0) return missing || null
  const atRisk = new Set(rows.filter(({ state }) => state !== 'cleared').map(({ identity }) => identity))
  const safe = rows.filter(({ identity }) => !atRisk.has(identity))
  const justified = new Set(safe.filter(({ host }) => host.justification).map(({ identity }) => identity))
  const onWord = tallyHosts(
    safe.filter(({ host, identity }) => !justified.has(identity) && !isOutsideRange(host)),
  ).total
  const parts = join(
    [
      some(hit, { en: 'affected', zh: '受影响' }),
      some(cleared - justified.size - onWord, { en: 'outside the affected range', zh: '不在影响范围内' }),
      some(onWord, { en: 'ruled out by hand', zh: '经人工排除' }),
      some(justified.size, { en: 'cleared by an analyst', zh: '经人工判定不受影响' }),
      some(unknown, {
        en: 'of unknown status and treated as affected for now',
        zh: '状态不明，暂按受影响对待',
      }),
    ],
    SEMICOLON,
  )
  const [hosts, table] = [hostCount(total), seeAlso(see.hosts)]
  return sentences(
    {
      en: `The host list has ${hosts.en}: ${parts.en}${table.en}.`,
      zh: `主机清单共登记${hosts.zh}${hit === total ? `，${hit > 1 ? '均' : '确认'}受影响` : `：${parts.zh}`}${table.zh}。`,
    },
    ...reasonsOf(
      triage.hosts.filter(({ status }) => status === 'not_affected'),
      triage,
    ),
    missing,
  )
}

/** An answer's own justification is printed with the answer. */
function reasonsOf(justified: Host[], { questions }: TriageCase): (Phrase | null)[] {
  const reasons = new Set(justified.map(({ justification }) => justification))
  for (const { answer } of questions) reasons.delete(answer?.justification?.trim())
  return [...reasons].map((reason) => quoted({ en: 'Reason for clearing', zh: '人工判定理由' }, reason))
}

function exposureCounts({ rows }: PartContext): Phrase | null {
  const { hit, exposed } = tallyHosts(rows)
  if (exposed === 0 || hit === 1) return null
  const unsure = tallyHosts(hitRows(rows).filter(({ host }) => host.exposure !== 'no')).hit - exposed
  const [hosts, list] = [
    hostCount(hit),
    join(
      [
        some(exposed, { en: 'exposed', zh: '对外暴露' }),
        some(hit - exposed - unsure, { en: 'not exposed', zh: '未暴露' }),
        some(unsure, { en: 'without a record of exposure', zh: '未登记暴露情况' }),
      ],
      COMMA,
    ),
  ]
  return { en: `Of the ${hosts.en} affected: ${list.en}.`, zh: `受影响的${hosts.zh}中，${list.zh}。` }
}

function addedPassage(context: PartContext, question: FindingQuestion): Passage {
  const subject = nameSubject(question)
  return { lead: { en: capitalise(subject.en), zh: subject.zh }, text: describeAnswer(context, question) }
}

/** The fact that sets the level whatever the others are, if there is one. */
function settlingFact({ compromised, affected, remediation }: Facts): Phrase | null {
  if (compromised === 'yes') return { en: 'a compromise is confirmed', zh: '已确认发生入侵' }
  if (affected === 'no') return { en: 'no asset has run an affected version', zh: '没有资产运行过受影响版本' }
  return remediation === 'fixed' ? { en: 'every affected host is fixed', zh: '受影响主机已全部修复' } : null
}

/** The facts that the level rests on, so that a reader can check it. */
export function describeGrounds({ facts, verdict }: { facts?: Facts; verdict: Verdict }): Phrase {
  const provisional = verdict.level !== verdict.bestCase
  const settled = facts && settlingFact(facts)
  const reasons = present([
    settled,
    ...(facts && !settled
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
