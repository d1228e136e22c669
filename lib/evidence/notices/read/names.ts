import { readReleases, withoutProcessor } from '@/lib/evidence/matching/text/named-releases'
import { isTellingName } from '@/lib/evidence/matching/text/product-names'
import { withoutIds } from './mentions'

// Tells a product's name from the other words of a notice.

const NO_NAME = new RegExp(
  [
    // Signs that no name has
    String.raw`[，。：“”【】|｜<≤="\\{}%$→?？！!]|\. |\p{Extended_Pictographic}|^[^(（]*[)）]|\([^)]*$|^\(.\)|^https?$|:\/\/|CVE-\d`,
    // The small words of a sentence
    String.raw`[的了是但而则被将已又仅]|并(?![行发])|^(?:以及|所有|全部|以下|该|此|其|从|至少|不过|虽然|尽管|这个|第.个|在(?!线)|称|允许|易受|(?:all|versions?)\b)|.在 ?[A-Z]|\b(?:is|are|was|were)\b`,
    '因此|容易|不详|属于|这些|同样|如下|查看|下文|面临|可能|^\\d+[万年]|[万千]级|[低早小]于',
    // A notice's own terms
    '漏洞|升级|更新|修复|影响|维护|支持|方案|链接|公告|场景|截图|建议|范围|评[级分]|仓库类型|优先级|机密性|完整性|可用性|地址$|IMPACT SCOPE',
    String.raw`^(?:或者?|例如|.*对该|未打|情[境景].|覆盖|远程|本地|未公开|[高中低]危|严重|POC|EXP|CVSS|Host|Affects|官方|厂商|用户|分支|暂无|改变|不变|使用|工具|靶机|攻击机器?|增量|最新|当前|开源|固件|软件|插件|主题|[图表][一二三四五\d]|[两三四五六七八九十]个|then|else|fi|exit|P\.S\.?)$`,
  ].join('|'),
  'iu',
)

export function isProduct(name: string): boolean {
  return name.length >= 2 && name.length <= 80 && /\p{L}/u.test(name) && !NO_NAME.test(name)
}

export const ACRONYMS =
  /\b(?:RCE|POC|EXP|SQL(?! Server)|XSS|XXE|SSRF|CSRF|JNDI|DoS|CVSS\w*|API|CNN?VD|CISA|CERT|URL|\dday|[A-Z]{3}-\d[\d-]+)\b/gi
const LATIN_NAME =
  /(?<![\w./@-])(?![vV]\d|[vV]ersion|for )[A-Za-z][\w+-]*[\w+](?:\.js)?(?![\w.]*[.(/]\w)(?: (?![vV]\d)(?:[A-Z][\w+-]*|\d{3,4}(?![\w.年])))*/g
/** What an article about any product speaks of. */
const UNDERLYING =
  /^(?:php|java|javascript|jdk|python|windows|linux|macos|unix|android|https?|github|root|ip|xml|json|shell|payload|bug|exploit|ver|html|pdf|[cg]pu|npm|ssl|tls|dom|cve|nist|nvd|update)$/i

/** The names in Latin letters that a Chinese sentence has. */
export function listNames(sentence: string): string[] {
  const names =
    withoutIds(sentence)
      .replace(/https?:\S+/g, '')
      .replace(ACRONYMS, '，')
      .match(LATIN_NAME) ?? []
  return names.filter((name) => isTellingName(name) && isProduct(name) && !UNDERLYING.test(name))
}

const NAMED_RELEASE =
  /(?:(?:Microsoft|Windows)[\w /]{1,100}|\b(?:[A-Z][A-Za-z]{2,20} ){1,4}20[0-3]\d(?![\d年-]| 年)(?: R2)?)(?: ?[、,和及] ?20[0-3]\d(?![\d年-])(?: R2)?)*/g

/** Products that a sentence names by release, and with no version. */
export function releasesIn(clause: string): string[] {
  if (/\d\.\d|\d{4} ?年?(?:版本)? ?[到至]/.test(clause.replace(/从[^、，]*/, ''))) return []
  const named = clause.match(NAMED_RELEASE) ?? []
  return named
    .map((each) => withoutProcessor(each).replace(/^(?=Office|Project)/, 'Microsoft '))
    .filter((each) => readReleases(each).length > 0)
}
