/** The builds from before Windows 10, with the numbers that stand before each. */
const OLDER = new Map(
  Object.entries({ 6002: '6.0', 6003: '6.0', 7600: '6.1', 7601: '6.1', 9200: '6.2', 9600: '6.3' }),
)
const WHOLE = /(?<![\d.])(?:10|6)\.\d\.\d{4,5}\.\d+/
const BUILD = /(?<![\d.])(\d{4,5})\.\d+(?![\d.])/

/** 10.0.17763.1999, from that or from "17763.1999" or winver's "1809 (OS Build 17763.1999)". */
export function completeWindowsBuild(written: string): string {
  const [text, build = ''] = BUILD.exec(written) ?? []
  const start = Number(build) >= 10_240 ? '10.0' : OLDER.get(build)
  return WHOLE.exec(written)?.[0] ?? (start ? `${start}.${text}` : written)
}
