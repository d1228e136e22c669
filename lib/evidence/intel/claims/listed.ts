import { type Line, readLine } from '@/lib/evidence/matching/text/read-line'
import { claimsOfLines } from '@/lib/evidence/matching/typed-claims'
import type { Claim } from '@/lib/evidence/model/claim'
import { markIncomplete } from './incomplete'

/** Reads free-text lines of a vendor, a product and its versions: `Apache struts >=2.5，<=2.5.10`. */
export function claimsOfListed(source: Claim['source'], record: string, productLines: string[]): Claim[] {
  const groups = new Map<string, { name: string; lines: Line[] }>()
  const read = productLines.map((text) => ({ text, line: readLine(text.replaceAll('||', ',')) }))
  for (const { text, line } of read) {
    if (line.name === '') continue
    const group = groups.get(line.name.toLowerCase()) ?? { name: line.name, lines: [] }
    // A line with no version leaves every version open, whatever the others say.
    const isBare =
      line.ranges.length === 0 &&
      read.some(
        (each) => each.line.ranges.length > 0 && each.line.name.toLowerCase() === line.name.toLowerCase(),
      )
    group.lines.push(isBare ? { ...line, ranges: [{ kind: 'unreadable', text }] } : line)
    groups.set(line.name.toLowerCase(), group)
  }
  const claims = [...groups.values()].flatMap(({ name, lines }) => {
    // The vendor comes first. A repeated word or a company's name shows where it ends.
    const [, vendor = null, product = name] =
      /^(.+?) (\1(?: .*)?)$/i.exec(name) ?? /^(\S+公司) (.+)$/.exec(name) ?? []
    const firstWord = source === 'cnvd' ? /^([\w.!-]+) \S/.exec(name)?.[1] : undefined
    return claimsOfLines({ source, record, vendor: vendor ?? firstWord ?? null, name: product }, lines)
  })
  return markIncomplete(
    claims,
    read.some(({ line }) => line.name === '' && line.ranges.length > 0),
  )
}
