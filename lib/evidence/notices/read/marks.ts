import { partGlued } from '@/lib/evidence/matching/text/split-line'
import type { Mark, Passage } from '@/lib/evidence/model/passage'
import { findTokens, headsNext, isIrrelevant, isSectionNumber, maskNonVersions, type Token } from './tokens'
import type { Listing } from './versions'

// Says what each version in a sentence is. Only plain words make one safe: a condition or a doubt does not.

/** Where a sentence stands. */
export interface Setting {
  listing: Listing
  /** Its label, or the heading of its column. */
  heading: string
  /** The notice's products, in lower case. */
  names: string[]
}

const CLAUSE =
  /[^，。；;\t]+?(?:, (?=[a-z])|,(?=\p{sc=Han})|(?<=\p{sc=Han}),|[，。；;\t]|(?=[但而]| but |$))/gu
const DENIES =
  /[不未](?:会|容?易)?受到?.{0,8}影响|不影响|不存在(?=.{0,8}(?:漏洞|问题|风险|缺陷)|[，。]?$)|不涉及|无影响|不在.{0,6}范围|\b(not (affected|vulnerable|impacted)|unaffected)\b/gi
const AFFIRMS = /影响|存在|涉及|波及|有问题|易受|受.{0,4}攻击|同样|\b(affect|vulnerable|impact|also\b)/i
/** A fix that is missing, late or incomplete. */
const NOT_FIXED =
  /[未不没无][有再会予能]?.{0,12}(?:修复|补丁|安全版本)|修复.{0,3}不[完彻充]|[可被仍].{0,3}(?:被绕过|被利用)|仍可|将[于在].{0,20}(?:修复|发布)|未.{0,2}(?:测试|验证|评估)|\b(?:not (?:yet |be |been )?(?:fixed|patched|tested)|unpatched|incomplete|no (?:fix|patch))/i
const AS_WELL =
  /(?:[也亦仍还均都]|同样|依然|仍然)(?:可能|会|将)?(?:受|存在|可被|有问题)|^.{0,4}受.{0,6}影响(?!的?用户)|\b(?:also|still) (?:affected|vulnerable)/i
const CONDITION =
  /默认|配置|开启|启用|关闭|禁用|如果?|若|不能|无法|可能|是否|并非|并不是|未必|有误|说法|[前曾原]称|已(?:安装|打|部署)|\b(?:unless|if|when|while|provided|default|may|probably)\b/i
/** After a version, these limit what is said of it to some of its hosts. */
const PLATFORM = /\d\.[\dx].*(?:\b(?:windows|linux|mac(?:os)?|unix|on|with|without)\b|在.{1,12}[上下时中])/i
/** What a patch is for is no fix. */
const PATCHED = /(?:针对|适用于|\b(?:patch|fix|hotfix)(?:es)? for )(?!.*(?:发布|推出|升级|更新|修复| in ))/i
const EXCEPTION = /除.*外|仅|只有|\b(?:except|only)\b/i
const FIX_AFTER =
  /(?<![未不法])(?:升级|更新|升|迁移)[^，。]{0,30}?[至到为]|(?<!于)(?:修复|安全|最新|新)的?版本?|发布|推出|\b(?:(?:fixed|patched|resolved|addressed) in|(?:upgrade|update) to|released)\b/i
const FIX_BEFORE = /(?:已经?|中|得到|予以|版本)修[复补]|修复?了|\b(?:fixes|(?:is|was) (?:fixed|patched))\b/i
/** Publishers give the versions of their own detection rules, and the steps to install an update. */
const TOOL =
  /规则|[特补漏情毒][征丁洞报]?库|引擎|升级包|插件包|策略|检测|探针|管理平台|防护|控制面板|产品(解决方案|支持)/
/** What may follow a version in a list of them. Anything else makes the line a sentence. */
const LIST_WORDS =
  /[（(][^（()）]*[）)]|版本?|系列|分支|[及或和与至到]|[以之更][上下前后高新早低]|的|所有|最新|其他|补丁|[企专]业|社区|标准|开源/g

const OWN_WORDS = /[及或](?:以下|[以之]前|更[早低])|\b(?:and|or) (?:earlier|prior|below)/i

/** The sentence as it is shown, and what in it may name an affected version. */
export function markSentence(written: string, { heading, names, listing: given }: Setting): Passage {
  const text = written
    .split(/(https?:\/\/[!-~]+)/)
    .map((part, place) => (place % 2 ? part : partGlued(part)))
    .join('')
    .replaceAll('\n', ' ')
  const masked = maskNonVersions(text)
  const listing = given === 'affected' || isListItem(masked) ? given : null
  const clauses = [...masked.matchAll(CLAUSE)]
  const isAffirmed = listing === 'affected' || clauses.some(([clause]) => affirms(clause))
  // In "若未开启SSO，4.0不受影响" the condition has a clause of its own.
  const isQualified = clauses.some(
    ([clause]) => CONDITION.test(clause) && !/\d\.[\dx]|升级|建议|请/.test(clause) && !affirms(clause),
  )

  const marks = clauses.flatMap(({ 0: clause, index: start }, place): Mark[] => {
    const later = clauses.slice(place + 1, place + 20).map(([each]) => each)
    // In "5.0，5.1均不受影响" a clause that is only a list goes by the next one that says something.
    const isBare = !affirms(clause) && !denies(clause) && listing !== 'affected' && isListItem(clause)
    const ruling = (isBare && later.find((each) => affirms(each) || denies(each))) || clause
    const isDenied = (denies(ruling) || listing === 'unaffected') && !affirms(ruling)
    const exception = isDenied && EXCEPTION.exec(clause)
    if (exception) return [{ at: start + exception.index, text: exception[0], sense: 'untold' }]
    const tokens = findTokens(clause, names)
    if (isDenied && !isQualified && !CONDITION.test(clause) && !PLATFORM.test(clause)) {
      const undenied = listing === 'unaffected' ? [] : listBeforeSeam(clause, tokens, listing)
      return undenied.map(({ at, text }) => ({ at: start + at, text, sense: 'untold' }))
    }

    if (tokens.length === 0) {
      const isOfVersions =
        listing === 'affected' || /版|分支|系列|范围|\d|version|release|branch/i.test(clause)
      const isAdvice = FIX_AFTER.test(clause) && !AS_WELL.test(clause)
      const counts = isAffirmed && isOfVersions && !isAdvice && !/(该|此|这些|上述)版本/.test(clause)
      return counts ? findWidening(clause, start) : []
    }
    // "3.2.5已发布，但仍可被绕过" takes back what it has just said.
    const [next = ''] = later
    const isDoubted =
      isDenied || NOT_FIXED.test(clause) || (/^(但|仍|同样| ?but )/.test(next) && affirms(next))
    const scope = isAffirmed ? clause : masked + heading
    const isOfTool =
      listing !== 'affected' &&
      !affirms(clause) &&
      !isDoubted &&
      TOOL.test(scope) &&
      /升级|更新|支持|版本号|以上/.test(scope)

    const findSense = (token: Token, following: Token | undefined): Mark['sense'] | null => {
      const { at, before, after, end } = token
      if (isIrrelevant(token, heading, listing === 'affected')) return null
      if (start + at === 0 && !end && isSectionNumber(masked)) return null
      if (headsNext(token, following) && !isDoubted) return 'named'
      if (end === 'below' || end === 'through') return end
      if (isOfTool) return null
      if (token.isMajor && !end) return isAffirmed || isDoubted ? 'named' : null
      // The sentence after a list of affected versions may have run into its last.
      if (PATCHED.test(before) || (listing === 'affected' && /^ ?(?:[该此]?漏洞|目前|官方|厂商)/.test(after)))
        return 'at'
      const isFix = FIX_AFTER.test(before) || FIX_BEFORE.test(after) || listing === 'fixed'
      if (isFix && !isDoubted && !AS_WELL.test(after)) return 'fixed'
      if (!isAffirmed && !isDoubted) return 'named'
      const hasEnd = /\d/.test(masked.slice(start + at + token.text.length).slice(0, 120))
      return end === 'from' && !hasEnd ? 'onwards' : (end ?? 'at')
    }
    // "3.1以及已停止维护的版本" goes on past its last version.
    const last = tokens.at(-1)
    const more = isAffirmed && last?.end !== 'below' && AND_MORE.exec(last?.after ?? '')
    const widened =
      last && more
        ? findWidening(last.after.slice(more.index), start + last.at + last.text.length + more.index)
        : []
    const found = tokens.flatMap((token, order) => {
      const sense = findSense(token, tokens[order + 1])
      const isBranch =
        /^ ?(全?系列|分支|的?(?:所有|全部?)版本|branch)/.test(token.after) && !/[x*]$/i.test(token.text)
      return sense ? { at: start + token.at, text: isBranch ? `${token.text}.x` : token.text, sense } : []
    })
    return [...found, ...widened]
  })
  const isOfAffected =
    listing === 'affected' || marks.some(({ sense }) => !['fixed', 'named'].includes(sense))
  const open = findOpenEnd(masked, isOfAffected).filter(
    ({ at, text }) => !marks.some((mark) => mark.at < at + text.length && at < mark.at + mark.text.length),
  )
  return { text, marks: [...marks, ...open].sort((a, b) => a.at - b.at) }
}

const JOINS = /[、,，/&和及与或至到~～–—<>≤≥=(（-]|\b(?:and|or|to|through|before|prior)\b/i
const BEFORE_A_DENIAL = /[均都则并也]|全部|\b(?:is|are|and|or|later|above|earlier|versions?|releases?)\b/gi
const NEW_SUBJECT = /其[他它余]|注意?[：:]|\b(?:other|note)\b/i

/** In "< 3.2 4.0不受影响" two lines ran together, and the denial is only of the second. Gives the first's versions. */
function listBeforeSeam(clause: string, tokens: Token[], listing: Listing): Token[] {
  const denial = clause.search(DENIES)
  const before = tokens.filter(({ at }) => at < denial)
  const seam = before.findLastIndex((token, place) => {
    const next = before[place + 1]
    const gap = clause.slice(token.at + token.text.length, next?.at ?? denial)
    if (NEW_SUBJECT.test(gap)) return !/[、和及与或]|\band\b/.test(gap.replace(OWN_WORDS, ''))
    if (token.isMajor || headsNext(token, next)) return false
    if (!next && token.end === 'below' && /^ ?[A-Z][a-z]{2}/.test(gap)) return true
    if (!next)
      return (
        listing === 'affected' && /\p{L}{2}/u.test(gap.replace(LIST_WORDS, '').replace(BEFORE_A_DENIAL, ''))
      )
    // After a range's end, a sign starts another range.
    const rest = gap.replace(OWN_WORDS, '')
    return !JOINS.test(token.end === 'below' || token.end === 'through' ? rest.replace(/[<>≤≥=]/g, '') : rest)
  })
  return before.slice(0, seam + 1)
}

function denies(clause: string): boolean {
  return clause.search(DENIES) >= 0
}

function affirms(clause: string): boolean {
  return (
    AFFIRMS.test(clause.replace(DENIES, '').replace(/受影响的?(用户|客户)/g, '')) || NOT_FIXED.test(clause)
  )
}

/** Names and versions, with no verb after the first version. */
function isListItem(text: string): boolean {
  const rest = text.slice(Math.max(text.search(/\d/), 0)).replace(LIST_WORDS, '')
  if (/[请将用需应]|升级|更新/.test(rest.replace(/应用|用友/g, ''))) return false
  return (
    /\d/.test(text) &&
    !/\p{sc=Han}(?![\p{sc=Han}\w -]{0,20}(?:[<>≤≥=]|\d\.\d))|\b(is|are|has|have)\b/u.test(rest)
  )
}

// Words with no number that make more versions affected than a notice lists.

const AND_MORE =
  /以及|(?:[及和与、]| and )(?!其?(?:以[下前上后]|之[前后]|更[早低高新]|早期|先前|earlier|later|older|prior))/
const WIDENING = [
  [
    'older',
    /更[早低老旧]的?(?:版本|分支)?|[旧老](?:的|版本|分支)|(?:早期|历史|先前|之前|以前)的?(?:所有)?版本|(?:较?低|较早|此前)的?版本|^[及或]?(?:以下|[以之]前)$|\b(?:older|earlier|(?:previous|prior|legacy) (?:versions|releases))\b/i,
  ],
  [
    'untold',
    /(?:其[他它余]|后续|[此之以]后|更[高新]|部分定制)的?(?:版本|分支)|第.代|\b(?:other|later|newer) (?:versions|releases|branches)/i,
  ],
  [
    'untold',
    /(?:停止|不再|不受|终止|结束)(?:维护|支持|服务)|停[服产]|\b(?:unsupported|end.of.(?:life|support)|EOL)\b/i,
  ],
  [
    'untold',
    /同上|同前|见附[件表图]|[如见]下?图|影响的?(?:版本|范围).{0,4}(?:详见|参见|请?参考)|\bsee (?:the )?attach\w+/i,
  ],
  [
    'all',
    /(?:所有|全部|任意)[^，。多]{0,20}?(?:版本|分支)|(?<!安)全版本|全系列|\b(?:all|every) (?:\w+ )?(?:versions?|releases?|branch(?:es)?)\b/i,
  ],
  ['untold', /(?:\S{1,6}(?:版本?|系列|分支)|\d\S{0,4})(?=(?:[也亦仍]|同样|依然)(?:可能|会)?(?:受|存在))/],
] as const

/** The notice says that its list is not whole, or that no later version is known to be fixed. */
const NOT_WHOLE = new RegExp(
  [
    '(?<=(?:版本|范围).{0,4})(?:包括但不限于|至少|[（(]部分[）)]|[仍尚还正]在(?:核实|确认|评估|调查))',
    '[仅只][为是列].{0,2}部分.{0,4}版本|其[余他它]受影响的?版本|完整的?.{0,5}(?:列表|清单).{0,3}(?:见|参考)',
    '(?<=^|[，,])(?:[该此]|上述|本次|官方)的?(?:补丁|修复)(?:方案)?(?:仍?可被?绕过|并?不[完彻充])',
    '最新版本?[仍尚暂]未修复|(?:官方|厂商)(?:目前)?[暂尚仍还]未(?:发布|提供).{0,6}(?:补丁|修复|安全版本)',
    String.raw`\bnot (?:an? )?(?:exhaustive|complete list)|\bno (?:fix|patch) is (?:yet )?available`,
  ].join('|'),
  'i',
)
/** A list that trails off, or a number that a line's end cut in two. */
const TRAILS_OFF =
  /(?<=\d\.\w{1,9} ?(?:版本)?)等(?![于级])|^(?:…+|\.{3,})$|(?<=\d[、, ]{0,2})(?:…|\.{3}|etc\b)|(?<=^|\d\.\d{1,4} )[1-9]\d?$/

/** `isOfAffected`: the sentence gives affected versions, or stands under their heading. */
function findOpenEnd(sentence: string, isOfAffected: boolean): Mark[] {
  const found = NOT_WHOLE.exec(sentence) ?? (isOfAffected ? TRAILS_OFF.exec(sentence) : null)
  return found ? [{ at: found.index, text: found[0], sense: 'untold' }] : []
}

function findWidening(clause: string, start: number): Mark[] {
  for (const [sense, pattern] of WIDENING) {
    const found = pattern.exec(clause)
    if (found) return [{ at: start + found.index, text: found[0], sense }]
  }
  return []
}
