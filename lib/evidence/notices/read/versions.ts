import { isWindowsRelease, readReleases, withoutProcessor } from '@/lib/evidence/matching/text/named-releases'
import { readLine, readNoticeLine } from '@/lib/evidence/matching/text/read-line'
import { partGlued, splitLine } from '@/lib/evidence/matching/text/split-line'
import { withoutIds } from './mentions'
import { isProduct, releasesIn } from './names'
import { rephrase } from './phrasing'

/** What a heading or a column says of the versions under it. `fixed` lists only what to upgrade to. */
export type Listing = 'affected' | 'unaffected' | 'fixed' | null

export interface Ranges {
  /** Under a heading for them. These are kept also when they are not understood. */
  listed: string[]
  /** In a sentence that says that they are affected. */
  stated: string[]
  safe: string[]
  /** Named as affected, with no version that could be read. */
  products: string[]
}

/** As 企业版 or R10: it cannot be compared, but must not be dropped from the list. */
const EDITION = /^.{0,20}(系列|版|版本)$|^[A-Z]{1,2}\d{1,3}([、,/ ]+[A-Z]{1,2}\d{1,3})*$/
/** The closing request follows the last list with no heading between. */
const REQUEST = /^(请|please\b|reply\b|respond\b|report\b)/i
/** "7.0之前称为…" says which versions have which name. */
const RENAMING = /\d\.\d.*(?:被称为|[更改]名为)/
const DOTTED = /\d\.[\dxX*]|\b[vV]\d|\br\d+p\d|[<≤] ?\d|[全所]有?版本|all versions/
const UNAFFECTED =
  /(?:均|都|则|并)?(?:[不未](?:会|容?易)?受.{0,6}影响|不在.{0,4}范围|不存在|不涉及|无影响)|(?:\b(?:is|are) )?\b(?:not (?:affected|vulnerable|impacted)|unaffected)\b/i
const FIX_FOLLOWS =
  /(?<![未不法])(?:升级|更新|升)(?:[\w -]{0,30}(?:版本|软件|补丁包)?|安全补丁包?)[至到为]|(?:修复|安全|最新)的?版本?(?:[为是：:]|(?= ?v?\d))|发布了?(?=.{0,40}\d\.\d)|\b(?:(?:fixed|patched|resolved|addressed) in|(?:upgrade|update) to)\b/i
const FIX_PRECEDES =
  /(?<![未不没])(?:已经?|中已?|得到|予以)修[复补]|(?:修[复补]?|纠正|解决)了|(?:得到|已经?)解决|中被修[复补]|(?:修复|补丁).{0,2}已在|\b(?:fixes|(?<!un)(?:fixed|patched|resolved|addressed))\b/i
const AFFECTS =
  /受到?.{0,20}影响|影响了.{0,20}产品|\d ?[均都]?有问题|影响.{0,30}(版本|\d)|存在.{0,30}(漏洞|问题|缺陷|风险)|版本.{0,12}存在|易受.{0,40}攻击|漏洞存在于|漏洞版本|\d ?(?:版本)?中的.{0,20}(?:漏洞|问题)|发现了.{0,20}漏洞|漏洞涉及.{0,40}\d\.\d|在受?影响的?范围|(?:以下|之前)的?版本的用户|\d\.\d+ ?[-~至] ?v?\d[\d.]+ ?(?:版本)?[^，。\d]{2,16}漏洞$|\b(affects?|affected|vulnerable|impacts)\b/i
const INTRODUCTION =
  /^(?:注意?|备注|说明|note|涉及版本)?[：:] ?|^[^\d：:]{2,20}漏洞[：: ]+|^[该此本]漏洞存?在于?|^.{0,60}?(?:(?:受?影响|涉及)的?(?:产品[和及与]?|软件)?(?:版本|范围)+(?:主要)?(?:为|是|包括|包含|有|如下|[：:])+|(?<!受到?(?:[该此本]|上述)?)漏洞(?:主要)?影响(?!的?(?:产品|软件|版本|范围))(?:到|了)?|\b(?:affects?|impacts|affected versions (?:are|include))\b:?)|^(?:其中|目前|经核实|经分析|(?:主要)?影响[到了]?)/i
const ENDING =
  /(?:均|都|也|同样)*会?(?:受.{0,6}影响|中?存在.{0,24}(?:漏洞|问题|缺陷)|有问题).*$|中?[均都]?存在[。；]?$| (?:is|are) (?:also )?(?:affected|vulnerable).*$|[。；;，,. ]+$/i
/** The clause spells out the versions that the one before it called affected. */
const ELABORATES = /^ ?(?:其中)?(?:包括|包含|涵盖|尤其是|特别是|即|具体)/
/** "在2.5之前的版本中，攻击者可…" */
const SETS_THE_SCENE = /(?:之前|以[下前]|更[早低]|[至~-] ?v?\d[\w.-]*) ?的?版本中$/
/** "3.4中的加密模块不受影响" says nothing of the rest of 3.4. */
const OF_A_PART = /\d ?(?:版本)? ?(?:中的|的[^，。]{0,20}(?:模块|组件|功能|插件))/
const OF_OTHERS = /(?:一些|部分|其[他它]|历史|另一个).{0,6}漏洞/
const HAS_END = /[及或](?:更[低早]|以[下前]|之前)|之前的?版本|\bbefore v?\d|\d\.\d\S* ?[~至] ?v?\d+\.\d/
const CLAUSE_END =
  /，(?! ?[<≤]|[\d. ]{3,20}[）)\]]|不?包?[含括]|除)|,(?=\p{sc=Han})|但是?|,? (?:but|while|whereas) |,? and (?=(?:is|was|has been) )|, (?=(?:and )?(?:fixed|patched|upgrade|version|[\w.]+ (?:and later )?(?:is|are) (?:not|un|fixed)))/u
/** The versions of a scanner's or a firewall's rules, which publishers advertise beside the fix. */
export const DETECTION =
  /规则|[特补漏情毒][征丁洞报]?库|引擎版本|升级包|插件包|策略包?版本|检测能力|支持.{0,12}(检测|防护)|探针|管理平台|防护包/

/** The first version or sign, and all that follows it in the words that ranges are written in. */
const RANGE =
  /(?:(?:[<>≤≥=[(（]|[低小早高大]于|等于|介于|[从自]|版本|\b(?:before|prior to|from|through|up to|versions?)\b) ?)*(?<![\w.])v?\d+(?:\.[\dx*]|u\d)(?:[!-~ ≤≥（）、，～–—至到及或和与其]|版本?|系列|分支|[之以更][前后上下早低高间]的?|的(?=所有版本[和及、])|以及|开始|从|早期|先前|所有|全部|不?包?[含括]|补丁)*/i
const BEFORE_A_RANGE = /[ ：:]{0,3}(?:的|在|等)?(?:版本号?(?:[为是有]|包括)?)?[ ：:]{0,3}$/
const FUNCTION_WORDS =
  /^.*(?:在(?!线)|[的于即了将对从已，。：:、,“”（(]|另外|此外|其中|目前|包括|影响|使用|运行|涵盖|发现|以及|用户|官方|厂商|建议|所有|(?<=\p{sc=Han})[和及与])/u

/** The ranges in a sentence. `products` are the names that the notice is known to use. */
export function readRanges(sentence: string, listing: Listing, products: string[]): Ranges {
  const found: Ranges = { listed: [], stated: [], safe: [], products: [] }
  const text = withoutIds(
    rephrase(sentence, products).replace(
      /https?:\/\/[!-~]+|CVSS[ :v]{0,2}[\d.]+(?:[：:] ?[\d.]+)?|(?:评分|分数|得分|score)[为高达到：: of]{0,4}[\d.]+|\d+\.\d+ ?[万亿%]/gi,
      '',
    ),
  ).replace(/[（(][^（()）]{0,80}[）)]/g, (aside) =>
    isSafe(aside) || /^.[^\d]{2,20}漏洞.$/.test(aside) ? '' : aside,
  )
  if ((REQUEST.test(text) && !DOTTED.test(text)) || (RENAMING.test(text) && !AFFECTS.test(text))) return found
  const inProse = (clause: string): string[] => cutRanges(clause, products)
  const safeIn = (clause: string): string[] => cutRanges(clause, products, true)
  // In "A；B；C均受影响" the last clause speaks for the others.
  const isNarrative =
    /[^\w\s][^，。]{8,}，.{8,}。$/.test(text) &&
    !AFFECTS.test(text) &&
    !HAS_END.test(text) &&
    !/[<≤]/.test(text)
  let waiting: string[] = []
  let carried: Listing = null
  let previous: Listing = null
  for (const clause of text.split(/[；;]/).flatMap((part) => part.split(CLAUSE_END))) {
    const isImplied: boolean =
      (previous === 'affected' && ELABORATES.test(clause)) ||
      (SETS_THE_SCENE.test(clause) &&
        /^，[^。]*(?:攻击者|威胁者)可/.test(text.slice(text.indexOf(clause) + clause.length)))
    const said: Listing = readClause(clause) ?? (isImplied ? 'affected' : null)
    previous = said
    const before = found.listed.length + found.stated.length
    if (said === 'unaffected')
      found.safe.push(
        ...(OF_A_PART.test(clause) ? [] : [...waiting, ...safeIn(clause.replace(UNAFFECTED, '，'))]),
      )
    else if (said === 'fixed' || (said === null && (carried ?? listing) === 'fixed')) {
      const after = FIX_FOLLOWS.exec(clause)
      const fixes = safeIn(after ? clause.slice(after.index + after[0].length) : clause)
      if (!DETECTION.test(text) && !OF_OTHERS.test(clause) && (said || endsInRange(clause)))
        found.safe.push(...fixes.filter(isFix))
    } else if (listing === 'affected' && (said || !isNarrative))
      addListed(clause, !/[，。]./.test(text), found, inProse)
    else if ((said ?? carried) === 'affected') found.stated.push(...waiting, ...inProse(clause))
    else if (listing === 'unaffected' && endsInRange(clause)) found.safe.push(...safeIn(clause))
    // Whatever its heading, a product's name and a `<` give affected versions. So does a line that is only a range.
    else if (/[<≤]|-∞/.test(clause) || (!listing && HAS_END.test(text) && isUnderstood(text)))
      found.stated.push(
        ...inProse(clause).filter((range) => productOfRange(range) || text.length < range.length + 20),
      )
    const isUnread = found.listed.length + found.stated.length === before
    if (isUnread && (said ?? listing) === 'affected')
      found[listing === 'affected' ? 'listed' : 'stated'].push(...releasesIn(clause))
    if (isUnread && said === 'affected') found.products.push(...namesIn(clause, products))
    const bare = said === null && !carried && !listing ? inProse(clause) : []
    waiting = bare.length > 0 ? [...waiting, ...bare] : []
    const announces = said === 'affected' && /影响的.{0,6}版本|影响.{0,40}版本$/.test(clause)
    carried = DOTTED.test(clause) || announces ? (said ?? carried) : null
  }
  return found
}

/** Under a heading for safe versions, a line that goes on after its versions is a remark and no item. */
function endsInRange(clause: string): boolean {
  return (
    /(?:[\w*+)）]|版本?|系列|以上|[之以]?[前后]|更高)[。.,\s]*$/.test(clause) &&
    !/\b(is|are|has|have)\b/.test(clause)
  )
}

function isSafe(text: string): boolean {
  return ['unaffected', 'fixed'].includes(readClause(text) ?? '') || /修复版本|安全版本/.test(text)
}

function readClause(clause: string): Listing {
  if (UNAFFECTED.test(clause)) return /除|except/i.test(clause) ? null : 'unaffected'
  if (/[低早小]于(?:安全|修复)版本|未(?:升级|更新)|\b(?:before|below|prior to) the fixed/i.test(clause))
    return 'affected'
  if (FIX_FOLLOWS.test(clause) || FIX_PRECEDES.test(clause)) return 'fixed'
  return AFFECTS.test(clause) ? 'affected' : null
}

/** 漏洞影响 heads a list of consequences as often as one of products. */
const HARM = /(?:泄[露漏]|篡改|拒绝|攻击|执行|提升|接管|破坏|丢失|中断|崩溃|植入|利用)(?:[（(].*)?$/
const NEXT_RELEASE =
  /(?<=\d|\)|[Ss]ystems|[Ee]ditions?|Core)[ 、,]*(?=Win(?:dows)? ?(?:Server|RT|\d)|Microsoft |(?<=[、,] ?)Server ?20)/

/** Under a heading for affected versions a clause is a range, a product's name alone, or a sentence. */
function addListed(
  clause: string,
  isAlone: boolean,
  found: Ranges,
  inProse: (clause: string) => string[],
): void {
  const text = clause
    .replace(INTRODUCTION, '')
    .replace(/ null$/, '')
    .replace(ENDING, '')
    .replace(/[（(]未(?:安装|打)[^（()）\d]{0,12}补丁[^（()）\d]{0,6}[）)]/, '')
    .replace(/^(?:或者?|[^\w]{2,12}的(?=[A-Z][a-z]))/, '')
    .replace(/^(?:[•·●-] |[a-h]\) ?|\d{1,2}[、.] ?(?=\D)(?!\*|x\b))/i, '')
    .trim()
  if (
    text === '' ||
    /^(0\d|暂?无|未知|[百千万十亿]+级|极少|[很较][广多少]|[广大中小高低]泛?)$|[：:] ?\d{5,}$/.test(text)
  )
    return
  const parts = text.split(NEXT_RELEASE).map(withoutProcessor)
  const releases = parts.filter(
    (each) => isWindowsRelease(each) || (readReleases(each).length > 0 && readLine(each).ranges.length === 0),
  )
  if (releases.length > 0) {
    found.listed.push(...releases)
    for (const part of parts.filter((each) => !releases.includes(each))) {
      if (releasesIn(part).length > 0) found.listed.push(...releasesIn(part))
      else addListed(part, isAlone, found, inProse)
    }
    return
  }
  const pieces = splitLine(
    /^1、/.test(clause) ? text.replace(/(?<=\.\d+[\w ]{0,12})[2-9]、(?=[A-Z][A-Za-z]{2})/g, '\n') : text,
  )
  // What a sentence leaves out is found by the accounting.
  const isSentence =
    /[，。]|的(?![版vV\d所全])|[是了]|可能|用户|环境|现已/.test(text) ||
    AFFECTS.test(clause) ||
    text.length > 200
  if (readLine(text).isOlder) found.listed.push(text)
  else if (pieces.every((piece) => isUnderstood(piece)))
    for (const [index, piece] of pieces.entries())
      found[followsOn(pieces[index - 1], piece) ? 'safe' : 'listed'].push(piece)
  else if (isSentence) found.listed.push(...inProse(clause))
  else if (DOTTED.test(text) || /[<>≤≥]/.test(text) || EDITION.test(text.replace(/^[\w .-]+版本$/, '')))
    found.listed.push(...pieces)
  else if (isAlone && text.length <= 100 && !HARM.test(text))
    found.products.push(...[readLine(text).name].filter(isProduct))
}

/** In a row that lost its cells, "<= 0.1.45" is followed by its fix, ">= 0.1.46". */
function followsOn(previous: string | undefined, piece: string): boolean {
  const [[before], [after]] = [readLine(previous ?? '').ranges, readLine(piece).ranges]
  if (before?.kind !== 'between' || after?.kind !== 'between' || !before.to || after.to) return false
  const { version, inclusive } = before.to
  return after.from?.version === version.replace(/\d+$/, (last) => String(Number(last) + Number(inclusive)))
}

/** Each range in running text, with the name that stands before it, if the matcher understands it. */
function cutRanges(clause: string, products: string[], isSafe = false): string[] {
  return splitLine(partGlued(clause)).flatMap((piece) => {
    const range = RANGE.exec(piece)
    if (!range) return []
    const lead = piece.slice(0, range.index).replace(BEFORE_A_RANGE, '')
    const written = range[0]
      .replace(ENDING, '')
      .replace(/(?<=^[^（([]*)[）)].*/, '')
      .replace(/(?:以及|[ ,.:;、，（(的及或和与其至到从]|\b(?:and|or)\b)+$/, '')
    const before = nameBefore(lead, products)
    // In "受影响的支持版本包括" the words before the range are no name.
    const name = isSafe || isProduct(before) || /[A-Za-z]/.test(before) ? before : ''
    // English goes on in the same letters, so words are dropped from the end until the rest is a range.
    const words = written.split(' ').slice(0, 40)
    const whole = words.map((_, dropped) =>
      `${name} ${words.slice(0, words.length - dropped).join(' ')}`.trim(),
    )
    // Chinese words give the range its sense, so what can be read of them is better than dropping them.
    const isPartly = (each: string, at: number): boolean =>
      !isSafe && at === 0 && /\p{sc=Han}/u.test(words.at(-1) ?? '') && isUnderstood(each, 'some')
    const place = whole.findIndex((each, at) => isUnderstood(each) || isPartly(each, at))
    // Of "6.7 (6.7U3u)", the part that is understood is not the fix. Nor is the day that a patch came out.
    const isCutShort =
      /\d/.test(words.slice(words.length - place).join('')) ||
      /[（(][^)）]*$|\b20\d\d\.\d\d\.\d\d$/.test(whole[place] ?? '')
    return isSafe && isCutShort ? [] : (whole[place] ?? [])
  })
}

/** "该漏洞还影响A、B和C", "A、B均受影响", and the name before a version that was not understood. */
function namesIn(clause: string, products: string[]): string[] {
  const list =
    /(?:(?<!受.{0,8})影响[到了]?|涉及|波及|存在于|\b(?:affects|impacts))(?:的?(?:产品|组件|软件))?(?:包括|有|[：:])? ?([^。]{2,200})/.exec(
      clause,
    )?.[1] ??
    /^(.{2,200}?)(?:等\S{0,6}?)?(?:[均都也]|同样)+(?:会?受|存在)/.exec(clause)?.[1] ??
    /^([A-Z][\w +-]{1,60}(?:[、和及与] ?[A-Z][\w +-]{1,60}){1,9})\p{sc=Han}{0,10}存在/u.exec(clause)?.[1]
  const listed = (list?.split(/、|, |以及| and |(?<=[\w ])[和及与]/) ?? []).flatMap((item) => {
    const latin = /\b[A-Z][\w.+-]*(?: [A-Z][\w.+-]*)*/.exec(item)?.[0]
    const chinese = /^\p{sc=Han}{2,12}(?:系统|平台|网关|软件|门户|防火墙|OA)/u.exec(
      item.replace(FUNCTION_WORDS, ''),
    )?.[0]
    return chinese ?? latin ?? []
  })
  const range = RANGE.exec(clause)
  const lead = range ? nameBefore(clause.slice(0, range.index).replace(BEFORE_A_RANGE, ''), products) : ''
  const unnumbered = /存在漏洞的 ?([A-Z][\w+-]*(?: [A-Z][\w+-]*)*) ?版本/.exec(clause)?.[1] ?? ''
  return [...listed, lead, unnumbered].filter(
    (name) => isProduct(name) && !/^v?\d|^(Windows|Linux|Mac|macOS|Unix|Android|[A-Z]{2,4}v?\d*)$/.test(name),
  )
}

function nameBefore(lead: string, products: string[]): string {
  const known = products.filter((product) => lead.toLowerCase().endsWith(product.toLowerCase()))
  const latin = /(?:\b[A-Za-z\d][\w.+/:-]*(?: & | )?){1,5}$/.exec(lead.slice(-80))?.[0] ?? ''
  const names = [
    ...known,
    latin.replace(
      /^.*\b(?:in|of|affects?|impacts|are|is|that|for|to|the|all|using|running|on|with)\b ?/i,
      '',
    ),
  ]
  const [longest = ''] = names.sort((a, b) => b.length - a.length)
  // "QX100、QX200和QX300 2.4及以下" gives all three that range.
  const others =
    /(?:\b[A-Z][\w -]{1,30}[、和] ?){1,20}$/.exec(lead.trimEnd().slice(0, -longest.length))?.[0] ?? ''
  return ((longest && others + longest) || lead.replace(FUNCTION_WORDS, '').replace(/^[ -~]*$/, '')).trim()
}

function isUnderstood(range: string, share: 'every' | 'some' = 'every'): boolean {
  const { name, ranges } = readNoticeLine(range)
  return (
    ranges.length > 0 &&
    ranges[share](({ kind }) => kind !== 'unreadable') &&
    (name === '' || isProduct(name.replace(/的$/, '')))
  )
}

/** What to upgrade to has no end, so "升级到…之前" and a list of affected versions are not it. */
function isFix(range: string): boolean {
  return readLine(range).ranges.every(
    (each) => each.kind === 'exact' || (each.kind === 'between' && !each.to),
  )
}

/** The product that a range starts with, or that stands between its bounds. */
export function productOfRange(range: string): string | null {
  const { name, ranges } = readLine(range)
  return ranges.length > 0 && isProduct(name) ? name : null
}
