import type { Rating } from '@/lib/evidence/model/typed-facts'

const RATING_WORDS: [Rating, string][] = [
  ['critical', '超危|严重|紧急|极危|危急|特别严重|极高|critical'],
  ['high', '高危|高风险|高|high|important'],
  ['medium', '中危|中风险|中等|中|medium|moderate'],
  ['low', '低危|低风险|低|low'],
]
const WORD = RATING_WORDS.map(([, words]) => words).join('|')
const STATED = new RegExp(
  `(?:等级|级别|评级|定级|评定|评估|severity(?: is| of)?|rated(?: as)?|rates (?:it|this \\w+)(?: as)?)(?:均|被|评?定)?[为是：: “"「【]{0,4}(${WORD})(?![a-z于级])`,
  'i',
)
const IN_PASSING =
  /(超危|高危|中危|低危)(?!端口|操作|命令|服务)|(严重)(?:安全)?漏洞|\b(critical|high|medium|low)[- ](?:severity|risk)|\b(critical)(?: [\w-]+){0,4} (?:vulnerabilit|flaw)/i

/** The value under a label such as 危害等级. */
export function ratingOf(value: string): Rating | null {
  const word = new RegExp(`(?<![a-z])(?:${WORD})(?![a-z])`, 'i').exec(value)?.[0] ?? ''
  return RATING_WORDS.find(([, words]) => new RegExp(`^(${words})$`, 'i').test(word))?.[0] ?? null
}

/** `stated` tells "评级为高危" from an adjective in passing. */
export function ratingIn(sentence: string): { rating: Rating; stated: boolean } | null {
  const stated = STATED.exec(sentence)?.[1]
  const rating = ratingOf(stated ?? IN_PASSING.exec(sentence)?.slice(1).find(Boolean) ?? '')
  return rating && { rating, stated: stated !== undefined }
}

const EXPLOITATION =
  /在野|野外(利用|攻击)|(被|遭到?|遭受)[^，]{0,14}(利用|用于[^，]{0,6}攻击)|(发现|监测到|捕获|出现|存在)[^，]{0,20}(利用[^，]{0,14}(攻击|行为|活动|事件)|攻击(行为|活动|事件|利用))|(已有|正在?)[^，]{0,10}利用[该此上]|in[- ]the[- ]wild|exploited|exploitation|under (active )?attack|exploiting/i
const DENIAL =
  /[暂尚并还均]?未(?!授权|经|修复|升级|认证|打)|没有|[暂尚]无|无在野|不存在|\b(no|not|never|unaware|none)\b|n't/i
const SUPPOSITION =
  /可能|或将|一旦|如果?(?!下)|若|是否|防止|防范|避免|以免|谨防|易|可以?被|风险|成功利用|利用后|排查|检查|\b(could|can|may|might|if|whether|likely|successful|would|prevent|expected)\b/i
const ACTUAL =
  /在野|野外|已|正|发现|监测到|捕获|出现|wild|active|being|been|known|observed|evidence|report|aware|seen|detected|exploiting|was exploited/i

/** `null` when the sentence does not say, or only supposes. */
export function exploitedIn(sentence: string): boolean | null {
  let said: boolean | null = null
  for (const clause of sentence.split(/[，；;]|但|且|, (?:but|and|although) | but /)) {
    const found = EXPLOITATION.exec(clause)
    if (!found) continue
    const upTo = clause.slice(0, found.index + found[0].length)
    const after = clause.slice(upTo.length)
    if (
      DENIAL.test(upTo) ||
      /^[^，]{0,8}(未发现|暂无|未知|[：:] ?[无否])|^[\w ]{0,20}(\bnot\b|: no)/i.test(after)
    )
      said ??= false
    else if (!SUPPOSITION.test(upTo) && !/^(利用)?的?(风险|可能)/.test(after) && ACTUAL.test(clause))
      return true
  }
  return said
}

/** The value under a label such as 在野利用状态. */
export function exploitedOf(value: string): boolean | null {
  if (/^(未知|不详|unknown)/i.test(value)) return null
  if (/^(否|无|暂?未|暂无|尚未|不存在|no\b|none|not\b)/i.test(value)) return exploitedIn(value) === true
  return /^(是|有|存在|已发现|已出现|yes|active|detected)[。.]?$/i.test(value) || exploitedIn(value)
}
