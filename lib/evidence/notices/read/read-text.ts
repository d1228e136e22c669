import type { Phrase } from '@/lib/base/language'
import { NOTICE_LIMITS, tooManyFlaws } from '../text/refusals'
import { accountForVersions } from './account'
import { numberOf } from './dates'
import { readDeadline } from './deadline'
import { entriesOf, sentencesOf } from './entries'
import { highest, readFlaws } from './flaws'
import { readHead } from './head'
import { malformedIds } from './mentions'
import type { FlawReading, NoticeReading } from './reading'

/** Reads tidied text by rule. It uses no clock, so the same notice always reads the same. */
export function readText(text: string): NoticeReading {
  refuseLongList(text)
  const lines = splitLines(text)
  const head = readHead(lines)
  const year = /(?:^|〔)(\d{4})[-〕]/.exec(head.issuedOn?.value ?? head.number?.value ?? '')?.[1]
  const { deadline, notes } = readDeadline(lines, {
    day: head.issuedOn?.value ?? null,
    year: year ? Number(year) : null,
  })
  const body = withTitleWhole(lines, head.title)
  const entries = entriesOf(body)
  const described = readFlaws(entries)
  const flaws = described.map(({ reading }) => reading)
  const exploited = flaws.flatMap((flaw) => flaw.exploited ?? [])
  return {
    ...head,
    deadline,
    rating: highest(flaws.flatMap((flaw) => flaw.rating ?? [])),
    exploited: exploited.find(({ value }) => value) ?? exploited[0] ?? null,
    flaws,
    passages: accountForVersions(body, entries, described),
    notes: [...notes, ...flawNotes(text, flaws)],
  }
}

/** The second line of a title would pass for a flaw's heading. */
function withTitleWhole(lines: string[], title: NoticeReading['title']): string[] {
  if (!title) return lines
  const start = lines.findIndex((line) => line.trim() !== '' && title.passage.startsWith(line.trim()))
  const count = [1, 2, 3, 4].find(
    (each) =>
      lines
        .slice(start, start + each)
        .join('')
        .replace(/\s/g, '') === title.passage.replace(/\s/g, ''),
  )
  return start < 0 || !count ? lines : lines.toSpliced(start, count, title.value)
}

function refuseLongList(text: string): void {
  const limit = NOTICE_LIMITS.flaws
  const ids = new Set(text.match(/(?:CVE|XVE|CNN?VD)-\d+-\d+/gi))
  // A flaw may have three ids, and is called one several times.
  if (ids.size <= limit * 3 && text.split('漏洞').length <= limit * 15) return
  throw tooManyFlaws()
}

function flawNotes(text: string, flaws: FlawReading[]): Phrase[] {
  const notes = malformedIds(text)
    .slice(0, 20)
    .map((id) => ({
      en: `“${id}” is not a valid id, and was not taken as one.`,
      zh: `“${id}”不是有效的漏洞编号，未予采用。`,
    }))
  const count = flaws.filter(({ background }) => !background).length
  if (count === 0)
    notes.push({ en: 'No vulnerability was recognised in the notice.', zh: '未能从通知中识别出漏洞。' })
  const said = /(\d{1,3}|[两二三四五六七八九十])[个项](?:[高中低超]危|安全|重要|严重)*漏洞/.exec(text)
  if (said?.[1] && numberOf(said[1]) > count) {
    notes.push({
      en: `The notice speaks of “${said[0]}”, but ${count} were recognised. Check for others, also in its attachments.`,
      zh: `通知提到“${said[0]}”，但只识别出 ${count} 个。请核对正文和附件。`,
    })
  }
  return notes
}

/** Past this a paragraph is taken a sentence at a time, and a sentence in pieces, to bound the patterns' work. */
const LONGEST_LINE = 2000

const FIELDS =
  '[不未]?受?影响的?(?:版本|范围|产品|组件|主体)|(?:漏洞|产品|组件)名称|(?:CVE|CNN?VD|漏洞|其他)编号|漏洞(?:类型|描述|等级|危害)|利用条件|交互要求|危害(?:评级|等级)|(?:修复|安全)版本|(?:官方|临时|正式)?(?:修复|解决|处置|防护|缓解|安全|临时)(?:方案|建议|措施)|(?:参考|下载)(?:链接|资料|地址)'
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
function splitLines(text: string): string[] {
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
