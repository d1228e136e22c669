import { groupBy } from '@/lib/base/groups'
import type { Language } from '@/lib/base/language'
import { typed } from '@/lib/base/text'
import type { Host } from '@/lib/triage/rules/case'
import { countProducts } from '@/lib/triage/rules/wording/comparison'

const MOST_OF_ONE = 10
const MOST_OF_OTHERS = 30
const NAMES_SHOWN = 3
const PRODUCTS_SHOWN = 10

/** A group's row has its hosts and its products one to a line. */
export type HostRow = Host & { lines?: Record<'host' | 'product', string> }

/**
 * Hundreds of hosts can be unknown only because their product may hold the flawed library. Past ten of one
 * product they share a row, so that they do not hide the others, and so do the rest when they are many.
 * Exposed and `named` hosts keep their own.
 */
export function groupHolders<Row extends { host: HostRow }>(
  rows: Row[],
  named: Set<string>,
  language: Language,
): Row[] {
  const hosts = rows.map(({ host }) => host)
  const holders = hosts.filter(
    ({ status, match, exposure, host }) =>
      status === 'unknown' && match?.holds && exposure !== 'yes' && !named.has(host),
  )
  const byProduct = groupBy(holders, ({ product }) => product)
  const groups = [...byProduct.values()].filter(({ length }) => length > MOST_OF_ONE)
  const others = holders.filter(({ product }) => (byProduct.get(product)?.length ?? 0) <= MOST_OF_ONE)
  if (others.length > MOST_OF_OTHERS) groups.push(others)
  const [leaders, members] = [new Map(groups.map((group) => [group[0], group])), new Set(groups.flat())]
  return rows.flatMap((row) => {
    const group = leaders.get(row.host)
    return group ? { ...row, host: sumUp(row.host, group, language) } : members.has(row.host) ? [] : row
  })
}

function sumUp(first: Host, group: Host[], language: Language): HostRow {
  const names = group
    .slice(0, NAMES_SHOWN)
    .map(({ host }) => typed(host))
    .join('\n')
  const shared = (cell: 'version' | 'owner' | 'date' | 'system'): string | null =>
    group.every((host) => host[cell] === first[cell]) ? (first[cell] ?? null) : null
  const products = countProducts(group)
  const productLines = products.slice(0, PRODUCTS_SHOWN).map(([product]) => product)
  const more = products.length - PRODUCTS_SHOWN
  if (more > 0) productLines.push({ en: `and ${more} more`, zh: `另有${more}种` }[language])
  const version = products.length === 1 && typed(shared('version'))
  if (version) productLines.push(version)
  return {
    ...first,
    lines: {
      host: { en: `${group.length} hosts:\n${names}\nand others`, zh: `共${group.length}台：\n${names}等` }[
        language
      ],
      product: productLines.join('\n'),
    },
    system: shared('system'),
    owner: shared('owner'),
    date: shared('date'),
    exposure: group.every(({ exposure }) => exposure === 'no') ? 'no' : 'unknown',
  }
}
