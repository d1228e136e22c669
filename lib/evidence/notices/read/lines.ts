import { sentencesOf } from './entries'

/** Past this a paragraph is taken a sentence at a time, and a sentence in pieces, to bound the patterns' work. */
const LONGEST_LINE = 2000

const FIELDS =
  '[不未]?受?影响的?(?:版本|范围|产品|组件|主体)|(?:漏洞|产品|组件)名称|(?:CVE|CNN?VD|漏洞|其他)编号|漏洞(?:类型|描述|等级)|危害(?:评级|等级)|(?:修复|安全)版本|(?:官方|临时|正式)?(?:修复|解决|处置|防护|缓解|安全|临时)(?:方案|建议|措施)|(?:参考|下载)(?:链接|资料|地址)'
/** After these, the words of a label are part of a sentence. */
const NOT_AFTER =
  '(?<![不未受的下到至为及或和其他该此新方时式\\t【[]|^|^[\\d\\s、.()（）一二三四五六七八九十x•-]{1,8}|漏洞|产品|官方)'
const LABEL = new RegExp(`${NOT_AFTER}(?=(?:${FIELDS}) ?[：:])|(?<=\\w)(?=漏洞影响(?:范围|版本) ?[：:])`)
/** A section's number on a line of its own would pass for a version. */
const NUMBER_ABOVE = /^(0?\d)\n(?=\p{sc=Han}{2,10}$)/gmu
/** A heading with its English and its number as an ornament. */
const TRANSLATED_HEADING =
  /(影响范围|解决方案|漏洞描述|产品支持|时间线)\s{1,2}(?:Affects|Solution|Description|Support|Timeline|IMPACT SCOPE)(?:\s{1,2}0\d)?/g
const BEFORE_VALUE = /(?<=\S)(?=受影响的版本 ?[[(]|最小修复版本)/
const NUMBERED_FLAW =
  /(?<=[。：:；;]) ?(?=\d{1,3}[.、] ?CVE-\d)|(?<=[\dx）)])(?=注[：:])|(?<=版本)(?=CVE-\d{4}-\d+ )/
const NUMBERED_HEADING =
  /(?<![\d.-])(0\d ?(?:漏洞(?:概况|处置|排查|复现|描述|详情)|修复方案|时间线|影响范围|参考链接))(?![：:])/g
/** The labels of a table that was flattened into one line, with nothing between them and their values. */
const CELL =
  /(?<![不未])(漏洞名称|(?:漏洞编号)?(?:CVE|微步|CNN?VD)编号|漏洞编号|漏洞评估|披露时间|漏洞类型|危害评级|公开程度|威胁类型|利用情报|在野利用|(?:影响产品)?产品名称|不?受影响版本|影响范围|有无修复补丁)/g

/** The notice's lines, with a break put back before each label that was run into the text before it. */
export function splitLines(text: string): string[] {
  return text
    .replace(TRANSLATED_HEADING, '\n$1：\n')
    .replace(NUMBER_ABOVE, (_, number: string) => `${number.padStart(2, '0')} `)
    .split('\n')
    .flatMap((line) => (line.includes('\t') ? line : partRunOn(line)))
    .flatMap((line) => (line.length > LONGEST_LINE ? sentencesOf(line).flatMap(inPieces) : line))
}

function partRunOn(line: string): string[] {
  return line
    .replace(NUMBERED_HEADING, '\n$1\n')
    .split('\n')
    .flatMap((part) => (isFlatTable(part) ? part.replace(CELL, labelCell).split('\n') : part.split(LABEL)))
    .flatMap((part) => part.split(NUMBERED_FLAW))
    .flatMap((part) => part.split(BEFORE_VALUE))
    .map((part) =>
      part.replace(/^(受影响的版本(?= ?[[(])|最小修复版本(?![：:]))/, '$1：').replace(/^最小/, ''),
    )
    .map((part) => part.trim())
    .filter(Boolean)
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
