import { sentencesOf } from './entries'

// A page that was copied or saved often loses the breaks around its headings and labels. This puts them back.

/** Past this a paragraph is taken a sentence at a time, and a sentence in pieces, to bound the patterns' work. */
const LONGEST_LINE = 2000

const VERSIONS = '(?:漏洞)?[不未]?受?影响的?(?:产品[及和与])?(?:版本|范围)'
const FIELDS = `${VERSIONS.replace('(?:漏洞)?', '')}|[不未]?受?影响的?(?:产品|组件|主体)|(?:漏洞|产品|组件)名称|(?:CVE ?|CNN?VD ?|漏洞|其他)编号|漏洞(?:类型|描述|等级|危害)|利用条件|交互要求|危害(?:评级|等级)|(?:升级后的)?(?:修复|安全)版本|(?:官方|临时|正式)?(?:修复|解决|处置|防护|缓解|安全|临时)(?:方[案法式]|建议|措施)|(?:参考|下载)(?:链接|资料|地址)`
/** After these, the words of a label are part of a sentence. */
const NOT_AFTER =
  '(?<![不未受的下到至为及或和其他该此新方时式有\\t【[]|^|^[\\d\\s、.()（）一二三四五六七八九十x•-]{1,8}|漏洞|产品|官方)'
/** A section's number is no version. */
const VERSION_END = String.raw`[\dA-Z]\.\w{1,12}(?<!^\d\.\d{1,2}(?:\.\d)?)`
/** Any label, where it touches the version before it: "3.7.2攻击场景：". */
const AFTER_A_VERSION = String.raw`(?<=${VERSION_END}[)）\]]?(?:版本)? ?)(?=(?![版及以之或的])\p{sc=Han}{2,4}(?:方式|场景|复现|等级|评分|时间|状态|信息|详情|向量)[：:]|CVSS[\d. ]{0,4}(?:评分)?[：:])`
const LABEL = new RegExp(
  `${NOT_AFTER}(?=(?:${FIELDS}) ?[：:])|(?<=\\w|。)(?<!CVE-[\\d-]{9,12})(?=漏洞(?:影响范围|影响版本|修复版本) ?[：:])|(?<=.漏洞)(?=CVE ?编号[：:])|${AFTER_A_VERSION}`,
  'u',
)

const SECTIONS =
  '漏洞(?:概[况述]|处置|排查|复现|描述|详情|分析|成因|原理|危害)|(?:临时缓解|升级修复|修复|解决|处置)(?:方案|建议)|时间线|产品支持|检测工具|参考(?:链接|资料)'
/** A section's number on a line of its own would pass for a version. */
const NUMBER_ABOVE = /^(0x\d\d?|0?\d)\n(?=\p{sc=Han}{2,10}$)/gmu
/** A heading with its English and its number as an ornament. */
const TRANSLATED_HEADING = new RegExp(
  String.raw`(${VERSIONS}|${SECTIONS})\s{1,2}(?:Affect(?:s|ed Versions?)|Solutions?|Description|Support|Timeline|Reproduction|Detection|IMPACT SCOPE)(?:\s{1,2}0\d)?`,
  'g',
)
const NUMBERED_HEADING = new RegExp(
  String.raw`((?:0[xX]0\d|(?<![\d.xX-])0\d) ?(?:${VERSIONS}|${SECTIONS})(?![：:及和与])|0[xX]0\d ?\p{sc=Han}{4}(?=\d\.\D|[A-Za-z]|$))`,
  'gu',
)
/** With neither number nor colon, a heading shows by standing between a sentence or a version and what is no verb. */
const BARE_HEADING = new RegExp(
  String.raw`(?<=[。"]|${VERSION_END}[)）]?(?:版本)?|所有版本)(?:(${SECTIONS}|(?<!。)(?:修复|安全)版本(?=[\dA-Z]))(?![：:的中为是如见请和及与已可将，。、（(])|(${VERSIONS})(?= ?(?:[A-Za-z<≤]|\d+\.\d)(?![^。]{0,200}[，。])|$))`,
  'g',
)
const BEFORE_VALUE = /(?<=\S)(?=受影响的版本 ?[[(]|最小修复版本)/
const NUMBERED_FLAW =
  /(?<=[。：:；;]) ?(?=\d{1,3}[.、] ?CVE-\d)|(?<=\p{sc=Han}) (?=\d{1,3}[.、] ?CVE-\d)|(?<=[\dx）)])(?=注意?[：:])|(?<=版本)(?=CVE-\d{4}-\d+ )|(?<=\d\.\d{1,9}) (?=CVE-[\d-]{9,12}[：:]$)/u
/** A break within a flaw's bracket of ids, or before that bracket. */
const BEFORE_ITS_ID =
  /(?<=[（(][^（()）\n\t]{1,40})\n(?=(?:CVE|CNN?VD)-[\d-]{8,12}[）)])|(?<=漏洞)\n(?=[（(]CVE-[\d-]{9,12}[）)]$)/gm
/** The labels of a table that was flattened into one line, with nothing between them and their values. */
const CELL =
  /(?<![不未])(漏洞名称|(?:漏洞编号)?(?:CVE|微步|CNN?VD)编号|漏洞编号|漏洞评估|披露时间|漏洞类型|危害评级|公开程度|威胁类型|利用情报|在野利用|(?:影响产品)?产品名称|不?受影响版本|影响范围|有无修复补丁)/g

/** The two ends of a range as two items, each with its sign before the name. */
const ENDS_APART = /^(?:- )?>(=?) ?([A-Z][A-Za-z ]{1,40}?) ?(v?\d[\w.-]*)\n(?:- )?<(=?) ?\2 ?(?=v?\d)/gm
/** No range ends in its sign, and "<= Acme < 2.0" lacks its start. */
const AT_A_SIGN =
  /\n(?:(?<=[<≤]=?\n)(?=v?\d+\.\d)|(?<=\d ?[<≤]=?\n)|(?<=\d\n)(?=[<≤]=? ?[a-z][a-z -]{1,60}[<≤]))/gi
/** Run into the last affected range, this label would call it safe. */
const SAFE_LABEL =
  /(?=[不未]受影响的?(?:版本|范围|产品)(?![，。]))(?<=\d\.[\dx][^\t\n，。；]{0,40})(?<![为是于的均属（(]|[于是为]以下)/g

/** "CVE-2099-0101至CVE-2099-0104" */
const ID_SPAN = /(CVE-\d{4}-)(\d{4,7}) ?[-–~～至到] ?\1(\d{4,7})/g
const LONGEST_SPAN = 12

/** The notice's lines, with a break put back before each label that was run into the text before it. */
export function splitLines(text: string): string[] {
  return text
    .replace(BEFORE_ITS_ID, '')
    .replace(ID_SPAN, listIdSpan)
    .replace(ENDS_APART, '$2 >$1 $3, <$4 ')
    .replace(SAFE_LABEL, '\n')
    .replace(AT_A_SIGN, ' ')
    .replace(TRANSLATED_HEADING, '\n$1：\n')
    .replace(NUMBER_ABOVE, (_, number: string) => `${number.padStart(2, '0')} `)
    .split('\n')
    .flatMap((line) => (line.includes('\t') ? line : partRunOn(line)))
    .flatMap((line) => (line.length > LONGEST_LINE ? sentencesOf(line).flatMap(inPieces) : line))
}

function listIdSpan(span: string, stem: string, first: string, last: string): string {
  const length = Number(last) - Number(first) + 1
  if (length < 3 || length > LONGEST_SPAN) return span
  return Array.from({ length }, (_, more) => stem + String(Number(first) + more).padStart(4, '0')).join('、')
}

function partRunOn(line: string): string[] {
  return line
    .replace(NUMBERED_HEADING, '\n$1\n')
    .split('\n')
    .flatMap((part) =>
      isFlatTable(part)
        ? part.replace(CELL, labelCell).split('\n')
        : part
            .replace(BARE_HEADING, '\n$&\n')
            .split('\n')
            .flatMap((each) => each.split(LABEL)),
    )
    .flatMap((part) => part.split(NUMBERED_FLAW))
    .flatMap(partItems)
    .flatMap((part) => part.split(BEFORE_VALUE))
    .map((part) =>
      part.replace(/^(受影响的版本(?= ?[[(])|最小修复版本(?![：:]))/, '$1：').replace(/^最小/, ''),
    )
    .map((part) => part.trim())
    .filter(Boolean)
}

/** Items that were run together each start with the word that the first does: "Acme Gate 10Acme Gate 11". */
function partItems(line: string): string[] {
  const word = /^[A-Z][A-Za-z-]{2,30}(?=[ :])/.exec(line)?.[0]
  return word && !line.includes('。')
    ? line.split(new RegExp(`(?<=\\d[A-Za-z]?|null)(?=${word}[ :])`))
    : [line]
}

function isFlatTable(text: string): boolean {
  return (
    new Set(text.match(CELL)).size >= 3 &&
    /(受影响版本|产品名称|漏洞类型)[^：:，。的]/.test(text) &&
    !text.includes('。')
  )
}

/** Beside 受影响版本, 影响范围 says how widely the product is used. */
function labelCell(label: string): string {
  return `\n${label.replace(/^(漏洞编号|影响产品)(?=.)/, '').replace('影响范围', '影响面')}：`
}

function inPieces(sentence: string): string[] {
  return sentence.match(new RegExp(`.{1,${LONGEST_LINE}}(?:[\\s，、,;；]|$)|.{1,${LONGEST_LINE}}`, 'g')) ?? []
}
