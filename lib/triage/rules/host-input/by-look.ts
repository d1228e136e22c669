import {
  badCell,
  isBlank,
  isIp,
  isUnknown,
  linePlace,
  looksLikeDate,
  looksLikeVersion,
  yesOrNo,
} from '@/lib/base/tables/cells'
import { splitWords } from '@/lib/base/tables/read-text'
import type { SheetRow } from '@/lib/base/tables/sheet'
import { matchExposure, matchStatus } from '@/lib/evidence/model/host-words'
import type { PastedTable } from './find-table'
import { type Cells, type HostInput, readHostCells } from './host-row'

type Look = 'blank' | 'unknown' | 'ip' | 'date' | 'version' | 'status' | 'exposure' | 'answer' | 'text'

/** A row in which a cell that holds several things has been cut further. */
type Line = SheetRow & { looks: Look[]; bySpaces: boolean }

/** What the rows say about each other. */
interface Neighbours {
  /** The positions at which some row has a status, or an exposure word. */
  status: Set<number>
  exposure: Set<number>
  /** Words that stand after several addresses, and so name none of them. */
  repeated: Set<string>
}

const BULLET = /^([-*•·]|\d{1,5}[.)、）]?)$/
const TITLE =
  /[:：]$|(清单|台账|列表|(排查|统计|登记|汇总|情况)表|如下)([(（].*)?$|^(单位|部门|日期|时间)[:：]|^(exported|generated)\b.* |\s(list|inventory|hosts|servers|report|export)\b/i
const HOST_NAME = /^[a-z][\w.-]*[.-][\w.-]+$|^[a-z]+\d{1,3}$/i
const CREDENTIAL = /^(root|admin|administrator|\d+)\d*$|[!@#$%^&*+=]/i
/** With one of these, "Mail server 2" is one name and not three. */
const PART_OF_NAME = /^(\d+|server|system|portal|host|服务器|系统|平台|主机)$/i
/** Next to a status, such a word may reverse it: "not yet fixed". */
const QUALIFIER = /^([a-z']+|Not|NOT|部分|尚?未|不|没有?|待|计划|可能|疑似|基本)$/

function classifyCell(cell: string): Look {
  if (isBlank(cell)) return 'blank'
  if (isUnknown(cell)) return 'unknown'
  if (isIp(cell)) return 'ip'
  if (looksLikeDate(cell)) return 'date'
  if (looksLikeVersion(cell)) return 'version'
  if (matchStatus(cell)) return 'status'
  if (matchExposure(cell)) return 'exposure'
  return yesOrNo(cell, false) ? 'answer' : 'text'
}

/** Whether the cells say more about a host than its name. */
export function hasDetails(cells: string[]): boolean {
  return (
    cells.length > 1 && cells.some((cell) => ['ip', 'version', 'status', 'date'].includes(classifyCell(cell)))
  )
}

/** Reads rows that have no header. A cell with no telling look may be a password, so it is left out and named. */
export function readByLook(table: PastedTable, ignored: Set<string>): HostInput[] {
  const start = table.rows.findIndex((row) => !isTitle(row, table.bySpaces))
  const lines = table.rows.slice(Math.max(start, 0)).map((row) => cutFurther(row, table.bySpaces))
  const placed = (look: Look): Set<number> =>
    new Set(lines.flatMap(({ looks }) => looks.flatMap((each, at) => (each === look ? [at] : []))))
  const known = { status: placed('status'), exposure: placed('exposure'), repeated: repeatedAfterIp(lines) }
  return lines.flatMap((line) => {
    const hosts = namesIn(line, lines.length === 1) ?? [guessColumns(line, known, ignored)]
    return hosts.map((cells) => readHostCells(cells, linePlace(line.line)))
  })
}

function repeatedAfterIp(lines: Line[]): Set<string> {
  const addresses = new Map<string, string | undefined>()
  const repeated = new Set<string>()
  for (const { cells, looks } of lines) {
    const at = looks.indexOf('ip')
    const word = at < 0 ? undefined : cells[at + 1]
    if (word === undefined) continue
    if (addresses.has(word) && addresses.get(word) !== cells[at]) repeated.add(word)
    addresses.set(word, cells[at])
  }
  return repeated
}

function isTitle({ cells }: SheetRow, bySpaces: boolean): boolean {
  const filled = cells.filter((cell) => cell !== '')
  const text = filled.join(' ')
  const isHost = splitWords(text).some((word) => isIp(word) || (matchStatus(word) && !/[:：]$/.test(text)))
  return (bySpaces || filled.length === 1) && !isHost && TITLE.test(text)
}

function cutFurther({ line, cells: [first = '', ...rest] }: SheetRow, bySpaces: boolean): Line {
  const isBullet = BULLET.test(first) && rest.some((cell) => cell !== '')
  const whole = [isBullet ? '' : first.replace(/^([-*•·] |\d{1,5}[.)] |\d{1,5}[、）] ?)/, ''), ...rest]
  const cells = whole.flatMap((cell) => {
    if (!/[ ,，;；、:：(（]/.test(cell) || classifyCell(cell) !== 'text') return [cell]
    const words = splitWords(cell.replace(/[,，;；、：()（）]|:(?= |$)/g, ' '))
    const isSeveral = hasDetails(words) || (words.length > 1 && words.every((word) => HOST_NAME.test(word)))
    return isSeveral ? words : [cell.replace(/[,，;；、:：]$/, '')]
  })
  return { line, cells, looks: cells.map(classifyCell), bySpaces: bySpaces || cells.length > whole.length }
}

/** The hosts of a line that only lists them, or `null` for a line about one host. */
function namesIn(line: Line, isOnlyLine: boolean): Cells[] | null {
  const cells = line.cells.filter((cell) => cell !== '')
  const each = cells.map((cell): Cells => (isIp(cell) ? { ip: cell } : { host: cell }))
  const ips = cells.filter(isIp).length
  if (cells.length === 1 || ips === cells.length) return each
  if (line.looks.some((look, at) => line.cells[at] && look !== 'ip' && look !== 'text')) return null
  if (ips > 0) {
    if (cells.length === ips * 2 && cells.every((cell, at) => isIp(cell) === (at % 2 === 1))) {
      return cells.flatMap((host, at) => (at % 2 === 0 ? [{ host, ip: cells[at + 1] }] : []))
    }
    const others = cells.filter((cell) => !isIp(cell))
    const isList = isOnlyLine && others.length > 1 && areAlike(others)
    return isList || (isOnlyLine && !line.bySpaces && !cells.slice(0, 2).some(isIp)) ? each : null
  }
  const isPhrase =
    cells.some((cell) => PART_OF_NAME.test(cell)) || (!isOnlyLine && !HOST_NAME.test(cells[0] ?? ''))
  if (line.bySpaces && isPhrase) return [{ host: cells.join(' ') }]
  return isOnlyLine || areAlike(cells) ? each : null
}

/** "web-01" and "db-02" are two hosts; "web-01" and "secret1" may be a host and something about it. */
function areAlike(names: string[]): boolean {
  const shapes = new Set(names.map((name) => /[.-]/.test(name)))
  return shapes.size === 1 && names.every((name) => HOST_NAME.test(name))
}

function guessColumns(
  { line, cells, looks, bySpaces }: Line,
  known: Neighbours,
  ignored: Set<string>,
): Cells {
  const found: Cells = {}
  const first = looks.findIndex((look) => look !== 'blank')
  const unclear = (text: string): Error =>
    badCell('header-needed', linePlace(line), {
      en: `it is not clear what "${text}" stands for. Add a header line such as: host, ip, version, status, exposure.`,
      zh: `无法判断“${text}”的含义。请加一行表头，例如：主机、IP、版本、状态、是否暴露。`,
    })
  const columnAt = (at: number): 'status' | 'exposure' | undefined =>
    (['status', 'exposure'] as const).find((each) => known[each].has(at) && !looks.includes(each))

  function readText(cell: string, at: number): void {
    const [before, after] = [looks[at - 1], looks[at + 1]]
    const isProduct = after === 'version' || (after === 'ip' && found.ip !== undefined)
    const followsIp = at === first + 1 && before === 'ip'
    const couldBeName = followsIp && !CREDENTIAL.test(cell) && !known.repeated.has(cell)
    const isName = couldBeName && (HOST_NAME.test(cell) || !isProduct)
    const column = isProduct || after === 'ip' ? undefined : columnAt(at)
    const isBesideWord = [before, after].some((look) => look === 'status' || look === 'exposure')
    if (at === first) found.host = cell
    else if (bySpaces && before === 'text' && !found.ip && PART_OF_NAME.test(cell)) found.host += ` ${cell}`
    else if (bySpaces && isBesideWord && QUALIFIER.test(cell))
      throw unclear(cells.slice(at - 1, at + 2).join(' '))
    else if (column && !(isName && HOST_NAME.test(cell))) found[column] = cell
    else if (isName) found.host = cell
    else if (isProduct && found.product === undefined) found.product = cell
    else ignored.add(`#${at + 1}`)
  }

  for (const [at, cell] of cells.entries()) {
    const look = looks[at] ?? 'blank'
    if (look === 'blank') continue
    if (look === 'text' || (at === first && look === 'exposure')) readText(cell, at)
    else if (look === 'unknown') {
      const isLast = at === looks.findLastIndex((each) => each !== 'blank')
      const column = columnAt(at) ?? (isLast && !looks.includes('status') ? 'status' : undefined)
      if (column) found[column] = cell
    } else if (look === 'answer') {
      // "No" may answer "affected?", "fixed?" or "exposed?".
      if (columnAt(at) !== 'exposure') throw unclear(cell)
      found.exposure = cell
    } else if (look === 'ip' && found.ip !== undefined) {
      // Four numbers after a product's name are its version.
      if (found.product !== undefined && found.product === cells[at - 1]) found.version = cell
      else found.ip += `, ${cell}`
    } else if (found[look] !== undefined) throw unclear(cell)
    else found[look] = cell
  }
  return found
}
