import type { Phrase } from '@/lib/base/language'
import { join, listOf, present, SEMICOLON } from '@/lib/base/text'
import type { Rating } from '@/lib/evidence/model/typed-facts'
import type { CvssScore } from '@/lib/evidence/model/vulnerability'

export const RATING_NAMES: Record<Rating, Phrase> = {
  critical: { en: 'critical', zh: '严重' },
  high: { en: 'high', zh: '高危' },
  medium: { en: 'medium', zh: '中危' },
  low: { en: 'low', zh: '低危' },
}

/** `CVSS 3.1评分9.1分（严重）`. A typed score has no version. */
export function describeScore(score: number, version: CvssScore['version'] | null): Phrase {
  const scale = version ? `CVSS ${version}` : 'CVSS'
  const rating = rateScore(score, version)
  return {
    en: `a ${scale} score of ${score.toFixed(1)}${rating ? ` (${RATING_NAMES[rating].en})` : ''}`,
    zh: `${scale}评分${score.toFixed(1)}分${rating ? `（${RATING_NAMES[rating].zh}）` : ''}`,
  }
}

export function rateScore(score: number, version: CvssScore['version'] | null): Rating | null {
  // CVSS 2 has no "critical".
  if (score >= 9 && version !== '2.0') return 'critical'
  if (score >= 7) return 'high'
  if (score >= 4) return 'medium'
  return score > 0 ? 'low' : null
}

type Metrics = Map<string | undefined, string | undefined>

const REACH = new Map([
  ['N', { en: 'remotely', zh: '远程' }],
  ['A', { en: 'from an adjacent network', zh: '从相邻网络' }],
  ['L', { en: 'locally', zh: '在本地' }],
  ['P', { en: 'with physical access', zh: '通过物理接触' }],
])

/** Version 2's `Au` counts sign-ins (S, M); later versions' `PR` grades privileges (L, H). */
const ACCESS = new Map([
  ['N', { en: 'without signing in', zh: '无需登录即可' }],
  ['L', { en: 'with ordinary privileges', zh: '具备普通权限即可' }],
  ['H', { en: 'given high privileges', zh: '需具备高权限方可' }],
  ['S', { en: 'after signing in', zh: '登录后可' }],
  ['M', { en: 'after authenticating more than once', zh: '经多次认证后可' }],
])

const PROPERTIES = [
  ['C', { en: 'confidentiality', zh: '保密性' }],
  ['I', { en: 'integrity', zh: '完整性' }],
  ['A', { en: 'availability', zh: '可用性' }],
] as const

/** What an attack needs and what it does, from a CVSS 2, 3 or 4 vector. A missing metric says nothing. */
export function describeVector(vector: string | null): Phrase | null {
  const pairs = (vector ?? '').split('/').map((part) => part.split(':'))
  const metrics: Metrics = new Map(pairs.map(([key, value]) => [key, value]))
  const clauses = present([preconditions(metrics), impact(metrics)])
  return clauses.length > 0 ? join(clauses, SEMICOLON) : null
}

function preconditions(metrics: Metrics): Phrase | null {
  const reach = REACH.get(metrics.get('AV') ?? '')
  if (!reach) return null
  const access = ACCESS.get(metrics.get('PR') ?? metrics.get('Au') ?? '')
  const has = (key: string, ...values: string[]): boolean => values.includes(metrics.get(key) ?? '')
  const hurdles = present([
    has('UI', 'R', 'P', 'A') && { en: 'a user must take part', zh: '需要用户配合操作' },
    (has('AC', 'H', 'M') || has('AT', 'P')) && {
      en: 'particular conditions must be met',
      zh: '须满足特定条件',
    },
  ])
  const but = join(hurdles, { en: ' and ', zh: '，且' })
  return {
    en: `an attacker can exploit it ${reach.en}${access ? ` ${access.en}` : ''}${but.en && `, but ${but.en}`}`,
    zh: `攻击者${access?.zh ?? '可'}${reach.zh}利用该漏洞${but.zh && `，但${but.zh}`}`,
  }
}

function impact(metrics: Metrics): Phrase | null {
  const graded = (values: string[], { en, zh }: Phrase): Phrase | null => {
    const hit = PROPERTIES.filter(([key]) =>
      values.includes(metrics.get(key) ?? metrics.get(`V${key}`) ?? ''),
    )
    const list = listOf(hit.map(([, name]) => name))
    return hit.length > 0 ? { en: `${en} ${list.en}`, zh: `${zh}系统的${list.zh}` } : null
  }
  const effects = present([
    graded(['H', 'C'], { en: 'severely harm', zh: '严重损害' }),
    graded(['L', 'P'], { en: 'partly harm', zh: '部分损害' }),
  ])
  const all = join(effects, { en: ', and ', zh: '，' })
  return effects.length > 0 ? { en: `a successful attack can ${all.en}`, zh: `利用成功可${all.zh}` } : null
}
