import { isWindowsRelease, readReleases, withoutProcessor } from '@/lib/evidence/matching/text/named-releases'
import { readLine } from '@/lib/evidence/matching/text/read-line'
import { listIds } from '@/lib/evidence/model/ids'
import { listingOf, sentencesOf } from './entries'
import { quote } from './found'
import type { Statement } from './gather'
import { isProduct } from './names'
import { findIntroduced } from './products'
import type { Found } from './reading'
import { productOfRange, type Ranges, readRanges } from './versions'

/** The ranges in a flaw's statements, each under the product that its row or its list is about. */
export function collectRanges(
  statements: Statement[],
  products: string[],
  ids: string[],
): Record<keyof Ranges, Found[]> {
  const all: Record<keyof Ranges, Found[]> = { listed: [], stated: [], safe: [], products: [] }
  const rowProducts = new Map(
    statements.flatMap(({ entry }) =>
      entry.row !== null && entry.label === 'product' ? [[entry.line, entry.text]] : [],
    ),
  )
  const rangedRows = new Set(
    statements.flatMap(({ entry }) => (entry.label === 'versions' ? entry.line : [])),
  )
  let [above, heading] = ['', '']
  for (const statement of statements) {
    const { entry, text } = statement
    const listing = listingOf(entry)
    const cell = rowProducts.get(entry.line)
    const isBranchCell = cell === entry.text && rangedRows.has(entry.line)
    if (
      entry.field === 'references' ||
      entry.field === 'indicators' ||
      entry.field === 'address' ||
      isBranchCell
    )
      continue
    // "Windows 11 | Version 22H2" and "Windows Server | 2019,2022" name releases only together.
    const joined = entry.label === 'versions' && cell ? withoutProcessor(`${cell} ${text}`) : ''
    const isRelease = isWindowsRelease(joined)
    if (
      isRelease ||
      (entry.field === 'product' && /^(?:Microsoft )+\w|^Windows/.test(text) && readReleases(text).length > 0)
    ) {
      all.listed.push({ ...quote(statement), value: isRelease ? joined : withoutProcessor(text) })
      continue
    }
    const ranges = readRanges(
      /CVSS|评分/.test(entry.heading) ? text.replace(/^[\d.]+/, '') : text,
      listing,
      products,
    )
    if (!listing && ranges.safe.length > 0 && followsAnother(statement, ids)) ranges.safe = []
    if (!listing && ranges.stated.length > 0 && isOfAnother(text, ids)) ranges.stated = []
    // A list may name its product once, in a line or a cell of its own.
    if (entry.label !== null || !listing || (entry.heading !== heading && entry.heading.length < 8))
      above = ''
    if (listing && entry.heading !== heading) above = findIntroduced(entry.heading) ?? above
    heading = entry.heading
    if (listing && !/[，。]/.test(text)) above = ranges.products.at(-1) ?? above
    all.products.push(...ranges.products.map((value) => ({ ...quote(statement), value })))
    for (const kind of ['listed', 'stated', 'safe'] as const) {
      for (const range of ranges[kind]) {
        const product = isWindowsRelease(range) ? range : productOfRange(range)
        const value =
          readLine(range).name !== '' || readLine(range).isOlder || !(cell ?? above)
            ? range
            : withProduct(range, cell ?? above)
        if (listing && product) above = product
        all[kind].push({ ...quote(statement), value })
      }
    }
  }
  return all
}

/** "Acme 1.4之前存在注入漏洞（CVE-…）" gives the versions of that flaw, which would clear hosts of this one. */
export function isOfAnother(sentence: string, ids: string[]): boolean {
  const named = listIds(sentence)
  return (
    named.length > 0 &&
    !named.some((id) => ids.includes(id)) &&
    /^(?:例如|此前|早前|去年|早在)/.test(sentence)
  )
}

/** The last flaws that its paragraph named are others, so a fix that it gives may be theirs. */
function followsAnother({ text, entry }: Statement, ids: string[]): boolean {
  const upToHere = entry.text.slice(0, entry.text.indexOf(text) + text.length)
  const named = sentencesOf(upToHere)
    .map(listIds)
    .findLast(({ length }) => length > 0)
  return named !== undefined && !named.some((id) => ids.includes(id))
}

/** "PAN-OS 11.2" beside "< 11.2.3" gives the range its product and its start. */
function withProduct(range: string, cell: string): string {
  if (cell.endsWith(` ${range}`)) return cell
  const [, product = cell, branch] = /^(.*?) ?v?(\d+\.\d+|\d+\.x)(?:\.x)?$/i.exec(cell) ?? []
  const isOwn = branch && new RegExp(`^[<≤]=? ?v?${branch.replace(/x$/i, '')}`).test(range)
  const name = product.replace(/；[（(].*/, '').replaceAll('；', '、')
  return isProduct(name) ? [name, isOwn && branch, range].filter(Boolean).join(' ') : range
}
