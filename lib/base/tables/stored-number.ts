import { DAY_MS } from '../time'
import type { VersionDoubt } from './sheet'

export interface StoredNumber {
  text: string
  /** What to make of it if the column turns out to hold versions. */
  doubt?: VersionDoubt
  /** Of a date that has a time of day, which `text` leaves out: `YYYY-MM-DDTHH:mm:ss`. */
  moment?: string
}

const LAST_DAY = 2_958_465

/** The formats that a workbook names only by number (ECMA-376, 18.8.30), with those of Chinese Excel. */
export function builtInFormat(id: number): string {
  if (id === 2 || id === 4) return '0.00'
  if ([16, 28, 29, 51, 53, 54, 58].includes(id)) return 'm-d'
  if ([17, 27, 36, 50, 52, 57].includes(id)) return 'y-m'
  if ([14, 15, 22, 30, 31].includes(id)) return 'y-m-d'
  return [18, 19, 20, 21, 32, 33, 34, 35, 45, 46, 47, 55, 56].includes(id) ? 'h:mm' : 'General'
}

export function readStoredNumber(value: number, format: string, from1904: boolean): StoredNumber {
  const code = format.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|General|;.*/gi, '').toLowerCase()
  const plain = String(Number(value.toPrecision(15)))
  if (/[yd]|^[^hs]*m[^hs]*$/.test(code) && value >= 0 && value <= LAST_DAY) {
    const start = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, value < 60 ? 31 : 30)
    const date = readStoredDate(new Date(start + Math.floor(value + 1e-8) * DAY_MS).toISOString(), code)
    // No typed date is that early or has a time of day: this is a number in a column formatted for dates.
    const isNumber = value < 367 || !Number.isInteger(value)
    if (!isNumber) return date
    const moment = new Date(start + Math.round(value * 86_400) * 1000).toISOString().slice(0, 19)
    return { text: date.text, doubt: { cause: 'date', readings: [] }, ...(value >= 367 && { moment }) }
  }
  if (/[hs%/]/.test(code) || !/^\d+(\.\d+)?$/.test(plain)) {
    return { text: plain, doubt: { cause: 'number', readings: [] } }
  }
  const [whole = '', decimals = ''] = plain.split('.')
  const shown = /\.(0+)/.exec(code)?.[1]?.length ?? 0
  const withDecimals = (count: number): string => (count ? `${whole}.${decimals.padEnd(count, '0')}` : whole)
  const text = withDecimals(Math.max(shown, decimals.length))
  if (decimals === '') return { text }
  // A format sets the most zeros that were meant. It may have been put on a whole column, so fewer stay possible.
  const most = shown >= decimals.length ? shown : Math.max(3, whole.length)
  if (most <= decimals.length) return { text }
  const readings = Array.from({ length: most - decimals.length + 1 }, (_, more) =>
    withDecimals(decimals.length + more),
  )
  return { text, doubt: { cause: 'number', readings } }
}

/** The format shows which parts were typed, but their order depends on the typist's locale. */
export function readStoredDate(iso: string, code = 'ymd'): StoredNumber {
  const text = iso.slice(0, 10)
  const [year = 0, month, day] = text.split('-').map(Number)
  const years = [year, year % 100]
  const orders = [
    ...(code.includes('y') && code.includes('d')
      ? years.flatMap((y) => [
          [y, month, day],
          [day, month, y],
          [month, day, y],
        ])
      : []),
    ...(code.includes('d')
      ? [
          [month, day],
          [day, month],
        ]
      : []),
    ...(code.includes('y') && day === 1
      ? years.flatMap((y) => [
          [y, month],
          [month, y],
        ])
      : []),
  ]
  return { text, doubt: { cause: 'date', readings: [...new Set(orders.map((parts) => parts.join('.')))] } }
}
