import type { JsonObject } from '@/lib/base/json'
import { distinct, listOf, objectOf, objectsOf, textOf } from '@/lib/base/loose-json'
import { distributionName, releaseIn } from '@/lib/evidence/matching/identity/distribution'
import { readPurl } from '@/lib/evidence/matching/identity/package'
import { readLine } from '@/lib/evidence/matching/text/read-line'
import { ORDERS } from '@/lib/evidence/matching/versions/ecosystems'
import type { Order } from '@/lib/evidence/matching/versions/order'
import { isWithin } from '@/lib/evidence/matching/versions/place'
import type { Claim } from '@/lib/evidence/model/claim'
import type { VersionBound, VersionRange } from '@/lib/evidence/model/vulnerability'
import { compareVersions } from '../cve/version-text'
import { markIncomplete } from './incomplete'

type Product = Pick<Claim, 'name' | 'ecosystem' | 'distribution'>

type Compare = (a: string, b: string) => number

const LIBRARIES = new Map(
  Object.entries({
    go: 'golang',
    'crates.io': 'cargo',
    rubygems: 'gem',
    packagist: 'composer',
    swifturl: 'swift',
  }),
)
const DISTRIBUTIONS = Object.entries({
  deb: /^(debian|ubuntu)$/,
  apk: /^(alpine|wolfi|chainguard|alpaquita|minimos)$/,
  rpm: /^(redhat|rocky|almalinux|suse|opensuse|mageia|openeuler|photon os|azure linux)$/,
})
const EVENTS = ['fixed', 'introduced', 'last_affected'] as const

export function claimsOfOsv(json: unknown): Claim[] {
  const { id, withdrawn, affected } = objectOf(json)
  const record = textOf(id)
  if (!record || textOf(withdrawn)) return []
  const groups = new Map<string, { product: Product; entries: JsonObject[] }>()
  let hasLostPart = false
  for (const entry of listOf(affected).map(objectOf)) {
    const product = productOf(entry)
    hasLostPart ||= !product
    if (!product) continue
    const group = groups.get(JSON.stringify(product)) ?? { product, entries: [] }
    group.entries.push(entry)
    groups.set(JSON.stringify(product), group)
  }
  const claims = [...groups.values()].map(({ product, entries }): Claim => {
    const order = ORDERS.get(product.ecosystem ?? '') ?? null
    const ranges = entries.map((entry) => rangesOf(entry, order))
    const listed = entries.flatMap((entry) =>
      listOf(entry.versions).map((version) => textOf(version) ?? JSON.stringify(version)),
    )
    // Most records repeat every release of their ranges, which would only make the claim large.
    const further = listed.filter(
      (text) =>
        !ranges
          .flat()
          .some((range) => isWithin({ text, order, isStrict: true, isComplete: true }, range) === 'yes'),
    )
    // Commits alone, or the tags found between them, do not show which releases are safe.
    const isWhole = entries.every(
      (entry, index) =>
        ranges[index]?.length || (listOf(entry.versions).length > 0 && listOf(entry.ranges).length === 0),
    )
    return {
      source: 'osv',
      record,
      vendor: null,
      ...product,
      affected: distinct([
        ...ranges.flat(),
        ...further.map((version): VersionRange => ({ kind: 'exact', version })),
      ]),
      others: isWhole ? 'unaffected' : 'unknown',
    }
  })
  return markIncomplete(claims, hasLostPart)
}

function productOf(entry: JsonObject): Product | null {
  const json = objectOf(entry.package)
  const purl = readPurl(textOf(json.purl) ?? '')
  const name = textOf(json.name) ?? purl?.name
  if (!name) {
    const repository = objectsOf(entry.ranges).flatMap((range) => textOf(range.repo) ?? [])[0]
    const last = repository
      ?.replace(/(\.git)?\/?$/, '')
      .split('/')
      .at(-1)
    return last ? { name: last } : null
  }
  const [family = '', ...rest] = (textOf(json.ecosystem) ?? '').toLowerCase().split(':')
  const owner = distributionName(family)
  const packaging = DISTRIBUTIONS.find(([, names]) => names.test(owner))?.[0]
  if (packaging) {
    const where = rest.join(':')
    // Extended-support and FIPS streams have fixes of their own.
    const stream = /eus|aus|e4s|tus|fips|realtime/.test(where) ? (/\d+\.\d+/.exec(where)?.[0] ?? where) : null
    return {
      name,
      ecosystem: packaging,
      distribution: { name: owner, release: releaseIn(owner, where), ...(stream && { stream }) },
    }
  }
  const ecosystem = LIBRARIES.get(family) ?? (ORDERS.has(family) ? family : purl?.ecosystem)
  if (family === 'linux') return { name: 'Linux kernel' }
  return ecosystem ? { name, ecosystem } : { name }
}

function rangesOf(entry: JsonObject, order: Order | null): VersionRange[] {
  const ranges = objectsOf(entry.ranges)
    .filter((range) => textOf(range.type)?.toUpperCase() !== 'GIT')
    .flatMap((range) => readEvents(listOf(range.events).map(objectOf), order))
  // GitHub keeps the end of a range here when no fixed release is in the registry.
  const known = readLine(textOf(objectOf(entry.database_specific).last_known_affected_version_range) ?? '')
    .ranges[0]
  const end = known?.kind === 'between' && known.to?.inclusive === false ? known.to : null
  return ranges.map((range) => (range.kind === 'between' && !range.to ? { ...range, to: end } : range))
}

function readEvents(events: JsonObject[], order: Order | null): VersionRange[] {
  const compare: Compare = (a, b) => {
    if (a === '0' || b === '0') return Number(b === '0') - Number(a === '0')
    return order?.reads(a) && order.reads(b) ? order.compare(a, b) : compareVersions(a, b)
  }
  const unread = events
    .filter((event) => ![...EVENTS, 'limit'].some((kind) => textOf(event[kind])))
    .map((event): VersionRange => ({ kind: 'unreadable', text: JSON.stringify(event) }))
  if (unread.length === events.length) return unread
  // Sorted together, pairs that overlap would end each other early.
  const pairs = events.flatMap((_, index) => (index % 2 === 0 ? [events.slice(index, index + 2)] : []))
  const arePairs = pairs.every(([start, end]) => {
    const [from, to] = [textOf(start?.introduced), textOf(end?.fixed ?? end?.last_affected)]
    return from && (!end || (to && compare(from, to) <= 0))
  })
  const ranges = (arePairs ? pairs : [events]).flatMap((each) => walk(each, compare))
  // The event that was lost may have ended a range that now runs on.
  const closed = ranges.filter((range) => unread.length === 0 || (range.kind === 'between' && range.to))
  return [...closed, ...unread]
}

function walk(events: JsonObject[], compare: Compare): VersionRange[] {
  const steps = EVENTS.flatMap((kind) =>
    events.flatMap((event) => textOf(event[kind]) ?? []).map((at) => ({ kind, at })),
  )
  if (!steps.some((step) => step.kind === 'introduced')) steps.push({ kind: 'introduced', at: '0' })
  const limits = events.flatMap((event) => textOf(event.limit) ?? [])
  const limit = limits.includes('*') ? undefined : limits.sort(compare).at(-1)

  const ranges: VersionRange[] = []
  let start: string | null = null
  const close = (end: VersionBound | null): void => {
    if (start === null) return
    const isCapped = limit !== undefined && (!end || compare(end.version, limit) >= 0)
    const from = start === '0' ? null : { version: start, inclusive: true }
    if (limit === undefined || compare(start, limit) < 0) {
      ranges.push({ kind: 'between', from, to: isCapped ? { version: limit, inclusive: false } : end })
    }
    start = null
  }
  // The sort is stable, so at one version a fix comes before a new start, and that before a last affected one.
  for (const { kind, at } of steps.sort((a, b) => compare(a.at, b.at))) {
    if (kind === 'introduced') start ??= at
    else close({ version: at, inclusive: kind === 'last_affected' })
  }
  close(null)
  return ranges
}
