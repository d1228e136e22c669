import { startsItem } from '../read/labels'

/** Fonts map these radicals to the glyphs of whole characters, and NFKC does not map them back. */
const RADICALS = new Map(
  '⺠民 ⻄西 ⻅见 ⻆角 ⻉贝 ⻋车 ⻓长 ⻔门 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 ⻝食 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻨麦 ⻩黄 ⻬齐 ⻮齿 ⻰龙 戶户'
    .split(' ')
    .map((pair) => [pair.charAt(0), pair.charAt(1)]),
)
/** Some publishers swap letters for their Cyrillic doubles, which hides a product's name. */
const [CYRILLIC, LATIN] = ['асԁеһіјорԛѕԝхуАВСЕНІЈКМОРЅТХ', 'acdehijopqswxyABCEHIJKMOPSTX']
const WORD = /[A-Za-z\p{sc=Cyrillic}]+/gu
// Not the whole of NFKC, which would change Chinese punctuation and turn the footnote ① into a digit.
const COMPATIBLE = /[\u2F00-\u2FDF\uF900-\uFAFF\uFB00-\uFB06０-９Ａ-Ｚａ-ｚ．－／＜＝＞＋＿]/g
const BROKEN_ID =
  /(?<![a-z])((?:CVE|XVE|CNN?VD)(?:(?:-\d{0,6})?|-\d{4,6}-\d{0,2})|(?:CVE|XVE|CNVD)-\d{4}-\d{3}|GHSA(?:-[a-z\d]{4}){0,2}-)\n(?=-[a-z\d]|(?<=[-\d])\d|(?<=GHSA[-a-z\d]{1,11})[a-z])/gi
/** A lost break, or a bullet that Word's font turned into a letter, must not hide an id. */
const GLUED_ID = /(?<=[A-Za-z])(?=(?:CVE|XVE|CNVD)-\d{4}-\d{4}|CNNVD-\d{6}-\d)/g
/** Lines that a reply quotes, whose sign would read as "greater than". */
const QUOTED = /^>(?: .*)?$(?:\n>(?: .*)?$)*/gm
/** A line's end inside a range: after its dash, or before the rest of it. A dash on both lines is a bullet. */
const BROKEN_RANGE =
  /\n(?:(?<=\d\.\w{1,9} ?[-~至到]\n)(?=v?\d+\.\d)|(?<=\d及\n)(?=以[上后下前])|(?<=\[\n)(?=\d+\.\d)|(?=\.\d|[~至到和及与] ?v?\d+\.\d|及以[上后]|及以[下前]\S* \S)(?<=\d\n)|(?=-\d+\.\d)(?<=\d\.\d+\n)(?<!^-.*\n))/gim
const BROKEN_NUMBER = /\n(?=(\d{1,2})、v?\d+\.\d)(?<=\d\.\d+\n)/g

/** Undoes what typesetting did to the characters. */
export function tidy(text: string): string {
  return text
    .toWellFormed()
    .replace(/\p{Cf}/gu, '')
    .replace(COMPATIBLE, (sign) => sign.normalize('NFKC'))
    .replace(/[\u2E80-\u2EFF戶]/g, (sign) => RADICALS.get(sign) ?? sign)
    .replace(WORD, toLatin)
    .replace(/[\u2010\u2011\u2212]/g, '-')
    .split(/\r\n?|[\n\f\v\u2028\u2029]/)
    .map((line) => line.split('\t').map(tidyCell).join('\t'))
    .filter((line) => line.trim() !== '' && !isPageNumber(line.trim()))
    .join('\n')
    .replace(BROKEN_ID, '$1')
    .replace(GLUED_ID, ' ')
    .replace(QUOTED, (block) => (/^> \p{L}{2}/mu.test(block) ? block.replace(/^(?:> ?)+(?!=)/gm, '') : block))
    .replace(BROKEN_RANGE, '')
    .replace(BROKEN_NUMBER, (cut, number: string, at: number, whole: string) =>
      // An item of a numbered list has another before it.
      number === '1' || whole.lastIndexOf(`\n${Number(number) - 1}、`, at) >= 0 ? cut : '',
    )
}

function toLatin(word: string): string {
  if (!/[a-z]/i.test(word)) return word
  return word.replace(/\p{sc=Cyrillic}/gu, (letter) => LATIN[CYRILLIC.indexOf(letter)] ?? letter)
}

function tidyCell(cell: string): string {
  return cell
    .replace(/(?<!\S)(?:\S ){4,}\S(?!\S)|(?<!\S)(?:\p{sc=Han}\s{1,3})+\p{sc=Han}(?![^\s：:])/gu, (run) =>
      run.replace(/\s/g, ''),
    )
    .replace(/\s+/g, ' ')
    .replace(/(?<=\d) (?=[年月日时点分号天个]|小时|[〕\]】])|(?<=[年月日时点于第〔〕]) (?=\d)/g, '')
    .trim()
}

export function isPageNumber(line: string): boolean {
  return /^([-—–] ?\d{1,3} ?[-—–]|第 ?\d+ ?页([ ，,/]*共 ?\d+ ?页)?|page \d+( of \d+)?)$/i.test(line)
}

export function cutsId(first: string, second: string): boolean {
  const [head, tail] = [
    /[\w-]*$/.exec(first.slice(-40))?.[0] ?? '',
    /^[\w-]+(?![\w.年-])/.exec(second)?.[0] ?? '',
  ]
  return (
    head !== '' && tail !== '' && /^((CVE|XVE|CNN?VD)-\d{4,6}-\d{3,7}|GHSA(-\w{4}){3})$/i.test(head + tail)
  )
}

/** Joins the two halves of a line that was wrapped. Only words and numbers in Latin script need a space. */
export function joinWrapped(first: string, second: string): string {
  const spaced =
    /[!-,.0-~]$/.test(first) &&
    /^[!-,0-~]/.test(second) &&
    !cutsId(first, second) &&
    !/\d\.\n\d/.test(`${first.slice(-2)}\n${second.charAt(0)}`)
  return first + (spaced ? ' ' : '') + second
}

/** Text copied from a PDF or a mail is cut into lines of one width. Other text is left alone. */
export function unwrap(text: string): string {
  const lines = text.split(/\r\n?|\n/).filter((line) => !isPageNumber(line.trim()))
  const widths = lines.map((line) => line.length + line.replace(/[ -~]/g, '').length)
  const widest = widths.reduce((most, width) => Math.max(most, width), 0)
  const runsOn = lines.map(
    (line, index) => (widths[index] ?? 0) >= widest * 0.85 && !/\t|[。：:；;！.]\s*$/.test(line),
  )
  if (widest < 40 || widest > 110 || runsOn.filter(Boolean).length < 3) return text
  const joined: string[] = []
  lines.forEach((line, index) => {
    const continues =
      runsOn[index - 1] &&
      !(/[!-~]$/.test(lines[index - 1] ?? '') && /^[A-Z]/.test(line)) &&
      /^\S[^\t]*$/.test(line) &&
      (!startsItem(line) || cutsId(joined.at(-1) ?? '', line))
    joined.push(continues ? joinWrapped((joined.pop() ?? '').trimEnd(), line) : line)
  })
  return joined.join('\n')
}
