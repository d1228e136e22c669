import type { Phrase } from '@/lib/base/language'
import { join, present, say, stop } from '@/lib/base/text'
import { describeLevel } from '@/lib/triage/rules/wording/summary'
import type { Context } from './context'

/** The fact that sets the level whatever the others are, if there is one. */
function settlingFact({ compromised, affected, remediation }: Context['facts']): Phrase | null {
  if (compromised === 'yes') return say('已确认发生入侵', 'a compromise is confirmed')
  if (affected === 'no') return say('没有资产运行过受影响版本', 'no asset has run an affected version')
  return remediation === 'fixed' ? say('受影响主机已全部修复', 'every affected host is fixed') : null
}

/** The facts that the level rests on, so that a reader can check it. */
export function grounds({ facts, verdict }: Context): Phrase {
  const provisional = verdict.level !== verdict.bestCase
  const settled = settlingFact(facts)
  const reasons = present([
    settled,
    ...(settled === null
      ? [
          facts.exploited === 'yes' && say('漏洞已遭在野利用', 'the flaw is exploited in the wild'),
          facts.severe === 'yes' && say('漏洞危害达到高危及以上', 'its severity is high or above'),
          facts.severe === 'no' && say('漏洞危害未达高危', 'its severity is below high'),
          facts.exposed === 'yes' && say('有主机对外暴露', 'a host is exposed'),
          facts.exposed === 'no' && say('相关主机未对外暴露', 'the hosts are not exposed'),
          facts.attacked === 'yes' && say('已有攻击痕迹', 'attacks have been attempted'),
          facts.remediation === 'open' && say('修复尚未完成', 'fixing is incomplete'),
          facts.remediation === 'mitigated' && say('已采取临时缓解措施', 'stopgaps are in place'),
        ]
      : []),
    provisional && say('待核事项按最不利情形计', 'open points are taken at their worst'),
  ])
  const [why, level] = [join(reasons, '，', '; '), describeLevel(verdict)]
  if (reasons.length === 0) return stop(level)
  return stop(say(`${why.zh}，据此${level.zh}`, `${level.en}, on these grounds: ${why.en}`))
}
