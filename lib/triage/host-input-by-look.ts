import {
  badCell,
  exposureOf,
  isBlank,
  isIp,
  isUnknown,
  linePlace,
  looksLikeDate,
  looksLikeVersion,
  statusOf,
  yesOrNo,
} from './host-input-cells'
import { type Cells, type HostInput, hostOf } from './host-input-columns'
import type { Row, Table } from './host-input-table'

type Look = 'blank' | 'unknown' | 'ip' | 'date' | 'version' | 'status' | 'exposure' | 'answer' | 'text'

const BULLET = /^([-*•·]|\d{1,5}[.)、）]?)$/
const TITLE = /[:：]|(清单|台账|列表|表|如下)([(（].*)?$|\s(list|inventory|hosts|servers|report|export)\b/i
/** With one of these, "Mail server 2" is one name and not three. */
const PART_OF_NAME = /^(\d+|server|system|portal|host|服务器|系统|平台|主机)$/i

function lookOf(cell: string): Look {
  if (isBlank(cell)) return 'blank'
  if (isUnknown(cell)) return 'unknown'
  if (isIp(cell)) return 'ip'
  if (looksLikeDate(cell)) return 'date'
  if (looksLikeVersion(cell)) return 'version'
  if (statusOf(cell)) return 'status'
  if (exposureOf(cell)) return 'exposure'
  return yesOrNo(cell, false) ? 'answer' : 'text'
}

/** Whether the cells say more about a host than its name. */
export function hasDetails(cells: string[]): boolean {
  return cells.length > 1 && cells.some((cell) => !['text', 'blank'].includes(lookOf(cell)))
}

/** Reads rows that have no header. A cell with no telling look may be a password, so it is left out and named. */
export function readByLook(table: Table, ignored: Set<string>): HostInput[] {
  const start = table.rows.findIndex((row) => !isTitle(row, table.bySpaces))
  const rows = table.rows.slice(Math.max(start, 0)).map(withoutBullet)
  const placed = (look: Look): Set<number> =>
    new Set(rows.flatMap(({ cells }) => cells.flatMap((cell, at) => (lookOf(cell) === look ? [at] : []))))
  const known = { status: placed('status'), exposure: placed('exposure') }
  return rows.flatMap((row) => {
    const place = linePlace(row.line)
    const names = namesIn(row, rows.length === 1, table.bySpaces)
    if (names) return names.map((name) => hostOf(name, place))
    return [hostOf(cellsOf(row, known, table.bySpaces, ignored), place)]
  })
}

function isTitle({ cells }: Row, bySpaces: boolean): boolean {
  const filled = cells.filter((cell) => cell !== '')
  const text = filled.join(' ')
  const isAddress = /^[\w.-]+:(\d+|\/\/\S+)$/.test(text)
  return (
    (bySpaces || filled.length === 1) &&
    !filled.some(isIp) &&
    !filled.some(statusOf) &&
    !isAddress &&
    TITLE.test(text)
  )
}

function withoutBullet(row: Row): Row {
  const [first = '', ...rest] = row.cells
  const isBullet = BULLET.test(first) && rest.some((cell) => cell !== '')
  return {
    ...row,
    cells: [isBullet ? '' : first.replace(/^([-*•·] |\d{1,5}[.)] |\d{1,5}[、）] ?)/, ''), ...rest],
  }
}

/** The hosts of a line that only lists them, or `null` for a line about one host. */
function namesIn(row: Row, isOnlyLine: boolean, bySpaces: boolean): Cells[] | null {
  const cells = row.cells.filter((cell) => cell !== '')
  const named = (cell: string): Cells => (isIp(cell) ? { ip: cell } : { host: cell })
  if (cells.length === 1) return cells.map(named)
  if (!cells.every((cell) => ['ip', 'text'].includes(lookOf(cell)))) return null
  const ips = cells.filter(isIp).length
  if (ips === cells.length) return cells.map(named)
  if (ips > 0) {
    if (ips > 1 && cells.length === ips * 2 && cells.every((cell, at) => isIp(cell) === (at % 2 === 1))) {
      return cells.flatMap((host, at) => (at % 2 === 0 ? [{ host, ip: cells[at + 1] }] : []))
    }
    return isOnlyLine && !bySpaces && !cells.slice(0, 2).some(isIp) ? cells.map(named) : null
  }
  if (bySpaces && cells.some((cell) => PART_OF_NAME.test(cell))) return [{ host: cells.join(' ') }]
  const areHostNames = cells.every((cell) => /^[a-z][\w.-]*[.-][\w.-]+$|^[a-z]+\d{1,3}$/i.test(cell))
  return isOnlyLine || areHostNames ? cells.map(named) : null
}

function cellsOf(
  { line, cells }: Row,
  known: Record<'status' | 'exposure', Set<number>>,
  bySpaces: boolean,
  ignored: Set<string>,
): Cells {
  const found: Cells = {}
  const looks = cells.map(lookOf)
  const first = looks.findIndex((look) => look !== 'blank')
  const refuse = (cell: string): never => {
    throw badCell('header-needed', linePlace(line), {
      en: `it is not clear what "${cell}" stands for. Add a header line such as: host, ip, version, status, exposure.`,
      zh: `无法判断“${cell}”的含义。请加一行表头，例如：主机、IP、版本、状态、是否暴露。`,
    })
  }
  for (const [at, cell] of cells.entries()) {
    const look = looks[at] ?? 'blank'
    const word = (['status', 'exposure'] as const).find(
      (each) => known[each].has(at) && !(bySpaces && looks.includes(each)),
    )
    const beforeVersion = looks[at + 1] === 'version' || (looks[at + 1] === 'ip' && found.ip !== undefined)
    const followsText = looks[at - 1] === 'text'
    if (look === 'blank') continue
    if (look === 'text' || (at === first && look === 'exposure')) {
      const isName =
        at === first || (at === first + 1 && looks[first] === 'ip' && (!beforeVersion || /\d$|\./.test(cell)))
      if (word && at !== first && !beforeVersion) found[word] = cell
      else if (isName) found.host = cell
      else if (bySpaces && found.host && followsText && PART_OF_NAME.test(cell) && !found.ip)
        found.host += ` ${cell}`
      else if (beforeVersion && found.product === undefined) found.product = cell
      else ignored.add(`#${at + 1}`)
    } else if (look === 'unknown') {
      const column =
        word ?? (at === looks.findLastIndex((each) => each !== 'blank') && !found.status ? 'status' : null)
      if (column) found[column] = cell
    } else if (look === 'answer') {
      // "No" may answer "affected?", "fixed?" or "exposed?".
      if (word !== 'exposure') refuse(cell)
      found.exposure = cell
    } else if (look === 'ip' && found.ip !== undefined) {
      if (found.product !== undefined && followsText) found.version = cell
      else found.ip += `, ${cell}`
    } else if (found[look] !== undefined) refuse(cell)
    else found[look] = cell
  }
  return found
}
