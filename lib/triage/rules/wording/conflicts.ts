import type { Phrase } from '@/lib/base/language'
import { distinct, fold, join, listOf, say, sentences, stop } from '@/lib/base/text'
import type { Topic } from '../case'
import type { Conflict, TopicAnswer } from '../conflicts'
import type { PartConflict } from '../verdict'
import { someNames } from './host-counts'

const RISKS: Record<Topic, Phrase> = {
  asset: say('有资产运行过受影响版本', 'a host has run an affected version'),
  exposure: say('有受影响主机对外暴露', 'an affected host is or was exposed'),
  traces: say('已发现攻击痕迹', 'there are traces of attack'),
  compromise: say('有主机被入侵', 'a host was compromised'),
  remediation: say('有受影响主机未修复', 'an affected host is not fixed'),
}

/** What an answer that tells of a risk says. */
export function describeRisk(topic: Topic): Phrase {
  return RISKS[topic]
}

/** What a reassuring answer says, and what the rows against it show. */
function describeSides({ topic, finding, mitigated }: TopicAnswer, isFixed: boolean): [Phrase, Phrase] {
  if (topic === 'asset')
    return [
      say('没有资产运行过受影响版本', 'no host has run an affected version'),
      say('受影响', 'having run one'),
    ]
  if (topic === 'exposure') return [say('主机均未暴露', 'no host was exposed'), say('对外暴露', 'exposed')]
  if (finding === 'yes') return [say('均已修复', 'every host is fixed'), say('未修复', 'not fixed')]
  return mitigated && !isFixed
    ? [say('未修复主机均已缓解', 'each unfixed host has a stopgap'), say('未缓解', 'having none')]
    : [RISKS.remediation, say('均已修复，且无其他受影响主机', 'fixed, and no other as affected')]
}

/** As a clause. It names no person, since the report prints it. */
export function describeConflict(conflict: Conflict): Phrase {
  if (conflict.kind === 'answers') return describeAnswers(conflict.answer, [conflict.against])
  const found = someNames(conflict.hosts.map(({ host }) => ({ host: fold(host) })))
  const names = say(found.zh.trim(), found.en)
  if (conflict.kind === 'answer-and-hosts') {
    const [said, shown] = describeSides(conflict.answer, conflict.hosts[0]?.status === 'fixed')
    return say(
      `答复${said.zh}，而主机清单显示${names.zh}${shown.zh}`,
      `an answer says that ${said.en}, but the host list has ${names.en} as ${shown.en}`,
    )
  }
  if (conflict.kind === 'missed-hosts')
    return say(
      `重新比对台账显示${names.zh}可能受影响，而主机清单未列出或记为不受影响`,
      `matching the inventories again shows that ${names.en} may be affected, and the host list does not`,
    )
  return conflict.kind === 'host-twice'
    ? say(`主机清单中${names.zh}有两种状态`, `the host list gives ${names.en} two statuses`)
    : say(
        `${names.zh}曾记为已修复，而较新的台账显示仍是受影响版本`,
        `a fix was entered for ${names.en}, but a later inventory shows an affected version`,
      )
}

/** All of one part's, as clauses. The answer that several others contradict is told once. */
export function describeConflicts(conflicts: Conflict[]): Phrase {
  const answers = conflicts.filter((conflict) => conflict.kind === 'answers')
  const contrary = answers.map(({ against }) => against)
  const others = conflicts.filter(({ kind }) => kind !== 'answers').map(describeConflict)
  return join([answers[0] && describeAnswers(answers[0].answer, contrary), ...others], '；', '; ')
}

function describeAnswers(answer: TopicAnswer, against: TopicAnswer[]): Phrase {
  const [said] = describeSides(answer, false)
  const risks = listOf(distinct(against.map(({ topic }) => RISKS[topic])))
  return say(
    `既答复${said.zh}，又答复${risks.zh}`,
    `one answer says that ${said.en}, and ${against.length > 1 ? 'others' : 'another'} that ${risks.en}`,
  )
}

const REMEDIES: Record<Conflict['kind'], Phrase> = {
  answers: say('请更正其中一项回答。', 'Correct one of the two answers.'),
  'answer-and-hosts': say('请更正该回答，或更新主机表。', 'Correct the answer, or update the host table.'),
  'fix-and-inventory': say('请在“主机”页确认以哪一方为准。', 'Decide on the Hosts tab which is right.'),
  'missed-hosts': say(
    '请重新比对台账；已结束的排查请重新开启。',
    'Match the inventories again, or reopen the triage if it has ended.',
  ),
  'host-twice': say('请删除有误的一行。', 'Remove the row that is wrong.'),
}

/** For the person who has to settle it: whose it is, who answered, and what to do. */
export function explainConflict(conflict: PartConflict): Phrase {
  const { zh, en } = describeConflict(conflict)
  const name = conflict.unit && fold(conflict.unit.name)
  const answers = ['answer' in conflict && conflict.answer, 'against' in conflict && conflict.against]
  const people = [...new Set(answers.flatMap((answer) => (answer ? fold(answer.by) : [])))]
  const by =
    people.length > 0
      ? say(`（回答人：${people.join('、')}）`, ` (answered by ${people.join(' and ')})`)
      : say('', '')
  return sentences(
    stop(
      say(
        `${name ? `${name}的` : ''}记录相互矛盾：${zh}${by.zh}`,
        `conflict${name ? ` in ${name}` : ''}: ${en}${by.en}`,
      ),
    ),
    REMEDIES[conflict.kind],
  )
}
