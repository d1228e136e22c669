import { type Phrase, verbatim } from '@/lib/base/language'
import { distinct, fold, join, listOf, SEMICOLON, sentences, stop } from '@/lib/base/text'
import type { Topic } from '../case'
import type { PartConflict } from '../verdict/assess'
import type { Conflict, TopicAnswer } from '../verdict/conflicts'
import { someNames } from './host-counts'
import { describeHits } from './searches'

const RISKS: Record<Topic, Phrase> = {
  asset: { en: 'a host has run an affected version', zh: '有资产运行过受影响版本' },
  exposure: { en: 'an affected host is or was exposed', zh: '有受影响主机对外暴露' },
  traces: { en: 'there are traces of attack', zh: '已发现攻击痕迹' },
  compromise: { en: 'a host was compromised', zh: '有主机被入侵' },
  remediation: { en: 'an affected host is not fixed', zh: '有受影响主机未修复' },
}

const DENIALS: Record<Topic, Phrase> = {
  asset: { en: 'no host has run an affected version', zh: '没有资产运行过受影响版本' },
  exposure: { en: 'no host was exposed', zh: '主机均未暴露' },
  traces: { en: 'there are no traces of attack', zh: '没有攻击痕迹' },
  compromise: { en: 'no host was compromised', zh: '没有主机被入侵' },
  remediation: RISKS.remediation,
}

/** What an answer that tells of a risk says. */
export function describeRisk(topic: Topic): Phrase {
  return RISKS[topic]
}

/** What a reassuring answer says, and what the rows against it show. */
function describeSides({ topic, finding, mitigated }: TopicAnswer, isFixed: boolean): [Phrase, Phrase] {
  if (topic === 'asset') return [DENIALS.asset, { en: 'having run one', zh: '受影响' }]
  if (topic === 'exposure') return [DENIALS.exposure, { en: 'exposed', zh: '对外暴露' }]
  if (finding === 'yes')
    return [
      { en: 'every host is fixed', zh: '均已修复' },
      { en: 'not fixed', zh: '未修复' },
    ]
  return mitigated && !isFixed
    ? [
        { en: 'each unfixed host has a stopgap', zh: '未修复主机均已缓解' },
        { en: 'having none', zh: '未缓解' },
      ]
    : [RISKS.remediation, { en: 'fixed, and no other as affected', zh: '均已修复，且无其他受影响主机' }]
}

/** As a clause. It names no person, since the report prints it. */
export function describeConflict(conflict: Conflict): Phrase {
  if (conflict.kind === 'answers') return describeAnswers(conflict.answer, [conflict.against])
  if (conflict.kind === 'answer-and-hits') {
    const [said, hits] = [DENIALS[conflict.answer.topic], describeHits(conflict.searches)]
    return { en: `an answer says that ${said.en}, but ${hits.en}`, zh: `答复${said.zh}，而${hits.zh}` }
  }
  const found = someNames(conflict.hosts.map(({ host }) => ({ host: fold(host) })))
  const names = { en: found.en, zh: found.zh.trim() }
  if (conflict.kind === 'answer-and-hosts') {
    const [said, shown] = describeSides(conflict.answer, conflict.hosts[0]?.status === 'fixed')
    return {
      en: `an answer says that ${said.en}, but the host list has ${names.en} as ${shown.en}`,
      zh: `答复${said.zh}，而主机清单显示${names.zh}${shown.zh}`,
    }
  }
  if (conflict.kind === 'missed-hosts')
    return {
      en: `matching the inventories again shows that ${names.en} may be affected, and the host list does not`,
      zh: `重新比对台账显示${names.zh}可能受影响，而主机清单未列出或记为不受影响`,
    }
  return conflict.kind === 'host-twice'
    ? { en: `the host list gives ${names.en} two statuses`, zh: `主机清单中${names.zh}有两种状态` }
    : {
        en: `a fix was entered for ${names.en}, but a later inventory shows an affected version`,
        zh: `${names.zh}曾记为已修复，而较新的台账显示仍是受影响版本`,
      }
}

/** All of one part's, as clauses. The answer that several others contradict is told once. */
export function describeConflicts(conflicts: Conflict[]): Phrase {
  const answers = conflicts.filter((conflict) => conflict.kind === 'answers')
  const contrary = answers.map(({ against }) => against)
  const others = conflicts.filter(({ kind }) => kind !== 'answers').map(describeConflict)
  return join([answers[0] && describeAnswers(answers[0].answer, contrary), ...others], SEMICOLON)
}

function describeAnswers(answer: TopicAnswer, against: TopicAnswer[]): Phrase {
  const [said] = describeSides(answer, false)
  const risks = listOf(distinct(against.map(({ topic }) => RISKS[topic])))
  return {
    en: `one answer says that ${said.en}, and ${against.length > 1 ? 'others' : 'another'} that ${risks.en}`,
    zh: `既答复${said.zh}，又答复${risks.zh}`,
  }
}

const REMEDIES: Record<Conflict['kind'], Phrase> = {
  answers: { en: 'Correct one of the two answers.', zh: '请更正其中一项回答。' },
  'answer-and-hosts': {
    en: 'Correct the answer, or update the host table.',
    zh: '请更正该回答，或更新主机表。',
  },
  'answer-and-hits': {
    en: 'Correct the answer, or give it a justification that accounts for these hits.',
    zh: '请更正该回答，或针对这些记录补充理由。',
  },
  'fix-and-inventory': {
    en: 'Decide on the Hosts tab which is right.',
    zh: '请在“主机”页确认以哪一方为准。',
  },
  'missed-hosts': {
    en: 'Match the inventories again, or reopen the triage if it has ended.',
    zh: '请重新比对台账；已结束的排查请重新开启。',
  },
  'host-twice': { en: 'Remove the row that is wrong.', zh: '请删除有误的一行。' },
}

/** For the person who has to settle it: whose it is, who answered, and what to do. */
export function explainConflict(conflict: PartConflict): Phrase {
  const { zh, en } = describeConflict(conflict)
  const name = conflict.unit && fold(conflict.unit.name)
  const answers = ['answer' in conflict && conflict.answer, 'against' in conflict && conflict.against]
  const people = [...new Set(answers.flatMap((answer) => (answer ? fold(answer.by) : [])))]
  const by =
    people.length > 0
      ? { en: ` (answered by ${people.join(' and ')})`, zh: `（回答人：${people.join('、')}）` }
      : verbatim('')
  return sentences(
    stop({
      en: `conflict${name ? ` in ${name}` : ''}: ${en}${by.en}`,
      zh: `${name ? `${name}的` : ''}记录相互矛盾：${zh}${by.zh}`,
    }),
    REMEDIES[conflict.kind],
  )
}
