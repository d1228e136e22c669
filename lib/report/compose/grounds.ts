import type { Phrase } from '@/lib/base/language'
import { join, present, stop } from '@/lib/base/text'
import { describeLevel } from '@/lib/triage/rules/wording/summary'
import type { Context } from './context'

/** The fact that sets the level whatever the others are, if there is one. */
function settlingFact({ compromised, affected, remediation }: Context['facts']): Phrase | null {
  if (compromised === 'yes') return { en: 'a compromise is confirmed', zh: '已确认发生入侵' }
  if (affected === 'no') return { en: 'no asset has run an affected version', zh: '没有资产运行过受影响版本' }
  return remediation === 'fixed' ? { en: 'every affected host is fixed', zh: '受影响主机已全部修复' } : null
}

/** The facts that the level rests on, so that a reader can check it. */
export function grounds({ facts, verdict }: Context): Phrase {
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
