import { type Phrase, verbatim } from '@/lib/base/language'
import { distinct, fold, join, listOf, present, sentences } from '@/lib/base/text'
import type { Comparison, Evidence, Host, HostMatch } from '../case'
import { describeDay } from './dates'
import { hostCount } from './host-counts'

/** Why a host has its status, with the inventory row that it came from. */
export function describeMatch(match: HostMatch, { places = true } = {}): Phrase {
  const told = ({ reason, source }: Evidence): Phrase =>
    places ? { en: `${reason.en} (${source})`, zh: `${reason.zh}（${source}）` } : reason
  const since = match.since && told(match.since)
  return sentences(told(match), since && { en: `Later: ${since.en}`, zh: `其后：${since.zh}` })
}

/** The inventories that were compared, each with its date and size. */
export function describeInventories({ inventories }: Comparison, timeZone: string): Phrase {
  return listOf(
    inventories.map(({ name, date, hosts }) => {
      const [day, count] = [describeDay(date, timeZone), hostCount(hosts)]
      return {
        en: `“${fold(name)}” (${day.en}, ${count.en})`,
        zh: `“${fold(name)}”（${day.zh}，${count.zh}）`,
      }
    }),
  )
}

const MOST_HOLDERS = 5

/** Commonest first. A host's row lists its products with commas, and it counts for each. */
export function countProducts(hosts: Host[]): [product: string, hosts: number][] {
  const counts = new Map<string, number>()
  for (const { product } of hosts)
    for (const each of fold(product ?? '').split(', ')) counts.set(each, (counts.get(each) ?? 0) + 1)
  return [...counts].sort((a, b) => b[1] - a[1])
}

/** Why hosts that do not list the flawed library are in the table, with their commonest products. */
export function describeHolders(hosts: Host[]): Phrase | null {
  const holders = hosts.filter(({ status, match }) => status === 'unknown' && match?.holds)
  if (holders.length === 0) return null
  const counts = countProducts(holders)
  const products = join(
    counts
      .slice(0, MOST_HOLDERS)
      .map(([product, count]) => ({ en: `${product} (${count})`, zh: `${product}（${count}台）` })),
    { en: '; ', zh: '、' },
  )
  const more = counts.length > MOST_HOLDERS ? { en: '; and others', zh: '等' } : verbatim('')
  const library = listOf(distinct(present(holders.map(({ match }) => match?.holds))))
  const count = hostCount(holders.length)
  return {
    en: `${count.en} ${holders.length === 1 ? 'is' : 'are'} of unknown status because of software that may hold ${library.en}: ${products.en}${more.en}.`,
    zh: `有${count.zh}因所运行的软件可能含有${library.zh}而列为状态不明：${products.zh}${more.zh}。`,
  }
}

/** For a flaw in a library: the hosts with no row, whose inventories do not show what is inside their software. */
export function countWithoutLibraries(comparison: Comparison | null | undefined): number {
  return (comparison?.inventories ?? []).reduce((sum, { withoutLibraries = 0 }) => sum + withoutLibraries, 0)
}

/** What is open about those hosts, as a clause. */
export function libraryGap(comparison: Comparison | null | undefined): Phrase | null {
  const count = countWithoutLibraries(comparison)
  if (count === 0) return null
  const hosts = hostCount(count)
  return {
    en: `whether the flawed component is on the ${hosts.en} for which the inventory lists no libraries`,
    zh: `台账未登记内含组件的${hosts.zh}是否含有该漏洞所在组件`,
  }
}

export function describeLibraryGap(comparison: Comparison): Phrase | null {
  const count = countWithoutLibraries(comparison)
  if (count === 0) return null
  return {
    en: `The flaw is in a component that other software may hold. For ${hostCount(count).en} the inventory lists software but no libraries, so ${count === 1 ? 'it is' : 'they are'} neither listed nor ruled out.`,
    zh: `该漏洞所在组件可能内含于其他软件。有${hostCount(count).zh}的台账只登记了软件、未登记内含组件，未逐台列出，不能据此排除。`,
  }
}

/** What the comparison could not see. */
export function comparisonGaps(comparison: Comparison): Phrase[] {
  const { inventories, caveat } = comparison
  const total = (key: 'unread' | 'withoutSoftware'): number =>
    inventories.reduce((sum, inventory) => sum + inventory[key], 0)
  const [unread, bare] = [total('unread'), total('withoutSoftware')]
  return present([
    caveat,
    describeLibraryGap(comparison),
    bare > 0 && {
      en: `The inventory gives no software for ${hostCount(bare).en}, which could not be compared.`,
      zh: `台账中有${hostCount(bare).zh}未登记软件，无法比对。`,
    },
    unread > 0 && {
      en: `${unread} ${unread === 1 ? 'row' : 'rows'} of the inventory could not be read, and so not compared.`,
      zh: `台账中有${unread}行未能读取，未纳入比对。`,
    },
  ])
}

/** What an inventory showed of a host, then what the ranges say of the version that a person entered. */
export function describeEvidence({ match, check }: Host, options?: { places: boolean }): Phrase | null {
  if (!match) return check?.reason ?? null
  const later = check && { en: `As now entered: ${check.reason.en}`, zh: `现登记版本：${check.reason.zh}` }
  return sentences(describeMatch(match, options), later)
}

export function describeDetails({ details }: Pick<Host, 'details'>): string | null {
  return details
    ? Object.entries(details)
        .map(([heading, value]) => `${heading}: ${value}`)
        .join(' · ')
    : null
}

/** Whether the ranges bear out a cleared row. Otherwise it rests on a person's word alone. */
export function isOutsideRange({ match, check, justification }: Host): boolean {
  return !justification && (check ?? match?.since ?? match)?.status === 'not_affected'
}
