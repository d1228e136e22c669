// Finds all that may be a version. It shares no pattern with the rules that read ranges, so that what they
// miss is still found. In doubt, a number is kept.

export interface Token {
  text: string
  at: number
  /** The words of its clause on either side. */
  before: string
  after: string
  /** Which end of a range those words make it. */
  end: 'from' | 'below' | 'through' | null
  /** A whole number after a product's name, which may also be a part of that name. */
  isMajor: boolean
}

const NO_VERSION = new RegExp(
  [
    String.raw`(?:https?|ftp|ldap|rmi)://[!-~]+|\bwww\.[!-~]+|[\w.+-]{1,64}@[\w-]+\.[a-z][\w.-]*`,
    String.raw`\b(?:CVE|XVE|QVD|CNN?VD|CWE|GHSA|KB|MS|S2)-?\d[\d-]*`,
    String.raw`\b\d{1,3}(?=[\d.]{0,8}\[\.\])(?:(?:\.|\[\.\])\d{1,3}){3}|\d{12,}`,
    String.raw`(?<=[周月]报 ?[（(]?)20\d\d\.\d\d?\.\d\d? ?[-~至] ?(?:20\d\d\.)?\d\d?\.\d\d?`,
    String.raw`CVSS[ :：v]{0,3}[234]\.[01x](?:/[\w:/]+)?`,
    String.raw`\b(?:HTTP|TLS|SSL|OAuth|SAML|USB|Web|SOAP)[/ v]{0,2}\d\.\d(?![.\d])|User-Agent:.*|Mozilla/\d.*|xml version=\S+|\bq=0\.\d`,
    String.raw`\b(?:127\.0|192\.168|0\.0)\.\d+\.\d+|\b(?:\d{1,3}\.){3}\d{1,3}(?=:\d{2,5}\b|/)`,
    String.raw`(?<![\w.])\d[\d,]{0,20}\.\d+ ?(?:[%％万亿倍秒元分]|小时|美元|[KMGT]i?[Bb]|million|billion)(?!支)`,
  ].join('|'),
  'gi',
)
const DOTTED = String.raw`(?<![\d.])(?:(?<![a-z])[a-z](?=\d+\.\d))?\d+(?:\.(?:\d+|[x*]+(?![a-z])))+(?:[._-]?(?:alpha|beta|rc|m|p|h|r)[.-]?\d+(?:\.\d+(?![.\d]))?|[ ._-]?(?:sp|u|update|patch|cu|hf|hotfix|fp|pl|build) ?\d+(?:[a-z](?![a-z]))?|[a-z](?![a-z\d])|_\d+|-\d+(?![\d.])|(?<=[<>≤≥=] ?\d{1,3}\.\d{1,3})-\d+\.\d+(?![\d.])|(?<=\d\.\d{1,2})-\d\d\.\d+(?![\d.]))*`
const BARE = String.raw`(?<![\w./-]|update )(?:\d+u\d+|v\d+(?:r\d\w*)?|[a-z]\d{4}\w*(?= ?(?:版本)?及?[之以][前后下])|\d{1,2}(?:_\d{1,3}){2}|\d{1,2}(?: \. \d{1,3})+|(?<=(?:[<≤]=?|[低小早]于|版本[为是：:]?) ?)r?\d+|r?\d+(?= ?(?:版|系列|分支|及?[以之更][前下早])))(?![\w./年月日个分-])`
/** 1_1.4.2 or 8-202206 has a generation before its release. */
const JOINED = String.raw`(?<![\w.-])\d{1,2}(?:_\d+(?:\.\d+)+|-\d{6})(?![\w.-])`
const TOKEN = new RegExp(`${JOINED}|${DOTTED}|${BARE}`, 'gi')
const WHOLE_NUMBER = /(?<![\w.-])[1-9]\d{0,3}(?![\w-]|\.\w| ?[年月日个分万次款项种位多余%])/g

const NEARBY = 100
const SCORE = /CVSS|评分|分[数值]|得分|\bscore/i

/** Blanks out addresses, ids and amounts, and leaves everything else in its place. */
export function maskNonVersions(text: string): string {
  return text.replace(NO_VERSION, (found) => ' '.repeat(found.length))
}

/** `names` are the notice's products in lower case. After one of them a whole number is a version too. */
export function findTokens(clause: string, names: string[]): Token[] {
  const found = [...clause.matchAll(TOKEN)]
  const majors = [...clause.matchAll(WHOLE_NUMBER)].filter(({ index }) => {
    const lead = clause.slice(Math.max(index - NEARBY, 0), index).toLowerCase()
    const name = lead.replace(/(?: ?\d{1,4} ?(?:[、,/和及与或]|and|or))* ?$/, '')
    return (
      names.some((each) => name.endsWith(each)) &&
      !found.some((token) => token.index <= index && index < token.index + token[0].length)
    )
  })
  return [...found, ...majors]
    .sort((a, b) => a.index - b.index)
    .map(({ 0: text, index: at }) => {
      const before = clause.slice(Math.max(at - NEARBY, 0), at)
      const after = clause.slice(at + text.length, at + text.length + NEARBY)
      return {
        text,
        at,
        before,
        after,
        end: findEnd(before, after),
        isMajor: majors.some(({ index }) => index === at),
      }
    })
}

const UPPER_SIGN =
  /(?:[<≤]=?|[低小早]于(?:或?等于)?|最高(?:版本)?(?:为|可?达|[到至]|并包括)?|[截直]至|\b(?:before|prior to|below|through|up to|than))(?: ?版本| versions?| LTS)? ?v?$/i
const SIGN_BEFORE_NAME = /^\D*?([<≤]=?) ?[A-Za-z][A-Za-z -]{2,40} v?$/
const AFTER_A_START = /\d\.[\w.*-]* ?(?:版本)?(?:[（(]包?含[）)])? ?(?:[到至~～–—-]|\bto\b)[ a-z]*$/i
const UP_TO =
  /^(?:(?:以?及|[或和])(?:其|所有)?(?:以下|[以之]前|更[早低旧]|早期|先前)|(?:and|or) (?:earlier|prior|below|older)|[以之][下前])/i
const LOWER_SIGN = /(?:[>≥]=?|[大高]于(?:或?等于)?|[从自[]|\b(?:from|since)) ?v?$/i
const ONWARDS =
  /^(?:[<≤至到~～–—+起]|- ?v?\d|[及或]?其?(?:以上|[以之]后|更[高新])|(?:and|or) (?:later|above|newer)|to\b|through|before|prior)/i

/** In "2.4.1、3.1.6和4.0.2之前" the last word is for all three. */
const FURTHER_VERSIONS = /^(?:-[a-z]{2,4})?(?: ?[、和及与] ?v?\d+\.\d[\w.-]*)+(?= ?(?:版本)?[之以]前)/i

function findEnd(before: string, after: string): Token['end'] {
  const rest = after.replace(FURTHER_VERSIONS, '').replace(/^(?:-?[a-z]{1,3}\b|\*)? ?(?:版本?)? ?/i, '')
  if (/^[（(] ?不/.test(rest) || /^(之前|以前|前|以下)(?!.{0,4}[（(]包?含)/.test(rest)) return 'below'
  if (UP_TO.test(rest)) return 'through'
  if (/[[(][^,]{1,30}, ?$/.test(before) && /^[)\]]/.test(rest))
    return rest.startsWith(')') ? 'below' : 'through'
  const sign = UPPER_SIGN.exec(before)?.[0] ?? SIGN_BEFORE_NAME.exec(before)?.[1]
  if (sign) return /[=≤等高至]|through|up to/i.test(sign) || /^[（(]包?含/.test(rest) ? 'through' : 'below'
  if (AFTER_A_START.test(before)) return 'through'
  return LOWER_SIGN.test(before) || ONWARDS.test(rest) ? 'from' : null
}

/** In "8.1.x < 8.1.7" and "6.1.x：升级到6.1.7" the first only says which branch the second is on. */
export function headsNext({ text, at, after }: Token, next: Token | undefined): boolean {
  if (!next || /[、,和及与]| and /.test(after.slice(0, next.at - at - text.length))) return false
  const [branch, release] = [text, next.text].map((each) => each.toLowerCase().replace(/^v|(\.[x*]+)+$/g, ''))
  return (
    branch !== undefined && release?.startsWith(branch) === true && /^\D/.test(release.slice(branch.length))
  )
}

/** A score, a date, an address or the number of a section. `heading` is its label, or that of its column. */
export function isIrrelevant(
  { text, before, after, end }: Token,
  heading: string,
  isListed: boolean,
): boolean {
  if (end || /^ ?(版(?!本检)|系列|分支)/.test(after) || /版本[为是：: ]{0,2}$/.test(before)) return false
  const isScored =
    SCORE.test(before.slice(-24)) || SCORE.test(heading) || /^ ?[（(]?(严重|[超高中低]危)/.test(after)
  if (/^(10|\d)\.\d$/.test(text) && isScored) return true
  if (isListed) return false
  if (/^20\d\d\.(0?[1-9]|1[0-2])\.([0-2]?[1-9]|[123]0|31)$/.test(text)) return !/[A-Za-z] ?$/.test(before)
  return (
    /^(\d{1,3}\.){3}\d{1,3}$/.test(text) &&
    (Number.parseInt(text, 10) > 30 || /\bIP|IOC|地址|URL|C2|特征|indicator/i.test(heading + before))
  )
}

/** "3.1 官方升级": a number, and then a title that says nothing of it. */
export function isSectionNumber(sentence: string): boolean {
  return (
    /^\d{1,2}(\.\d{1,2}){1,2}[.、]? ?(?![x*]|版(?!本[检升])|系列|分支|[至到及和之以])\p{L}[^。，]{0,60}$/u.test(
      sentence,
    ) &&
    !/受.{0,6}影响(?!的?[版范产组资])|存在该|[也亦均仍]|同样|\b(is|are|also)\b/.test(sentence) &&
    /\p{sc=Han}{2}|[a-z]{6}/iu.test(sentence)
  )
}
