import type { Phrase } from '@/lib/base/language'
import { join, listOf, present, say } from '@/lib/base/text'
import type { CvssScore } from '@/lib/evidence/model/vulnerability'
import type { Rating } from '../case'

export const RATING_NAMES: Record<Rating, Phrase> = {
  critical: say('严重', 'critical'),
  high: say('高危', 'high'),
  medium: say('中危', 'medium'),
  low: say('低危', 'low'),
}

/** `CVSS 3.1评分9.1分（严重）`. A typed score has no version. */
export function describeScore(score: number, version: CvssScore['version'] | null): Phrase {
  const scale = version ? `CVSS ${version}` : 'CVSS'
  const rating = ratingOf(score, version)
  return say(
    `${scale}评分${score.toFixed(1)}分${rating ? `（${RATING_NAMES[rating].zh}）` : ''}`,
    `a ${scale} score of ${score.toFixed(1)}${rating ? ` (${RATING_NAMES[rating].en})` : ''}`,
  )
}

export function ratingOf(score: number, version: CvssScore['version'] | null): Rating | null {
  // CVSS 2 has no "critical".
  if (score >= 9 && version !== '2.0') return 'critical'
  if (score >= 7) return 'high'
  if (score >= 4) return 'medium'
  return score > 0 ? 'low' : null
}

type Metrics = Map<string | undefined, string | undefined>

const REACH = new Map([
  ['N', say('远程', 'remotely')],
  ['A', say('从相邻网络', 'from an adjacent network')],
  ['L', say('在本地', 'locally')],
  ['P', say('通过物理接触', 'with physical access')],
])

/** Version 2's `Au` counts sign-ins (S, M); later versions' `PR` grades privileges (L, H). */
const ACCESS = new Map([
  ['N', say('无需登录即可', 'without signing in')],
  ['L', say('具备普通权限即可', 'with ordinary privileges')],
  ['H', say('需具备高权限方可', 'given high privileges')],
  ['S', say('登录后可', 'after signing in')],
  ['M', say('经多次认证后可', 'after authenticating more than once')],
])

const PROPERTIES = [
  ['C', say('保密性', 'confidentiality')],
  ['I', say('完整性', 'integrity')],
  ['A', say('可用性', 'availability')],
] as const

/** What an attack needs and what it does, from a CVSS 2, 3 or 4 vector. A missing metric says nothing. */
export function describeVector(vector: string | null): Phrase | null {
  const pairs = (vector ?? '').split('/').map((part) => part.split(':'))
  const metrics: Metrics = new Map(pairs.map(([key, value]) => [key, value]))
  const clauses = present([preconditions(metrics), impact(metrics)])
  return clauses.length > 0 ? join(clauses, '；', '; ') : null
}

function preconditions(metrics: Metrics): Phrase | null {
  const reach = REACH.get(metrics.get('AV') ?? '')
  if (!reach) return null
  const access = ACCESS.get(metrics.get('PR') ?? metrics.get('Au') ?? '')
  const has = (key: string, ...values: string[]): boolean => values.includes(metrics.get(key) ?? '')
  const hurdles = present([
    has('UI', 'R', 'P', 'A') && say('需要用户配合操作', 'a user must take part'),
    (has('AC', 'H', 'M') || has('AT', 'P')) && say('须满足特定条件', 'particular conditions must be met'),
  ])
  const but = join(hurdles, '，且', ' and ')
  return say(
    `攻击者${access?.zh ?? '可'}${reach.zh}利用该漏洞${but.zh && `，但${but.zh}`}`,
    `an attacker can exploit it ${reach.en}${access ? ` ${access.en}` : ''}${but.en && `, but ${but.en}`}`,
  )
}

function impact(metrics: Metrics): Phrase | null {
  const graded = (values: string[], zh: string, en: string): Phrase | null => {
    const hit = PROPERTIES.filter(([key]) =>
      values.includes(metrics.get(key) ?? metrics.get(`V${key}`) ?? ''),
    )
    const list = listOf(hit.map(([, name]) => name))
    return hit.length > 0 ? say(`${zh}系统的${list.zh}`, `${en} ${list.en}`) : null
  }
  const effects = present([
    graded(['H', 'C'], '严重损害', 'severely harm'),
    graded(['L', 'P'], '部分损害', 'partly harm'),
  ])
  const all = join(effects, '，', ', and ')
  return effects.length > 0 ? say(`利用成功可${all.zh}`, `a successful attack can ${all.en}`) : null
}
