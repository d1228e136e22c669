import { isObject, type JsonObject } from '@/lib/base/json'
import { distinct, listOf, objectOf, objectsOf, textOf } from '@/lib/base/loose-json'
import { targetOf } from '@/lib/evidence/matching/find-claims'
import { isHotfix } from '@/lib/evidence/matching/hotfixes'
import { readCpe } from '@/lib/evidence/matching/identity/cpe'
import { isLibrary, type Package, packageNamed, readPurl } from '@/lib/evidence/matching/identity/package'
import { relateAny } from '@/lib/evidence/matching/identity/relate'
import { readLine } from '@/lib/evidence/matching/text/read-line'
import { isWithin } from '@/lib/evidence/matching/versions/place'
import type { Claim, Distribution } from '@/lib/evidence/model/claim'
import type { VersionRange } from '@/lib/evidence/model/vulnerability'
import { readGivenName } from '../cve/read-record'
import { readVersions } from '../cve/read-versions'
import { compareVersions } from '../cve/version-text'
import { claimsOfConfigurations } from './configurations'
import { markIncomplete } from './incomplete'

/** Reads a record in CVE JSON 5.x. */
export function claimsOfCve(json: unknown): Claim[] {
  const { cveMetadata, containers } = objectOf(json)
  const record = textOf(objectOf(cveMetadata).cveId)?.toUpperCase()
  if (!record || textOf(objectOf(cveMetadata).state)?.toUpperCase() !== 'PUBLISHED') return []
  const { cna, adp } = objectOf(containers)
  const claims = [
    ...claimsOfContainer(objectOf(cna), 'cna', record),
    ...objectsOf(adp).flatMap((container) => claimsOfContainer(container, 'adp', record)),
  ]
  return markIncomplete(
    claims,
    objectsOf([cna, ...objectsOf(adp)]).some((each) => hasStrayEntry(each.affected)),
  )
}

function claimsOfContainer(
  container: Record<string, unknown>,
  source: 'cna' | 'adp',
  record: string,
): Claim[] {
  const listed = claimsOfAffected(container.affected, source, record)
  // `cpeApplicability` is generated from the list and loses its branches, so it only fills gaps.
  const described = listed
    .filter((claim) => claim.unaffected || claim.affected.some((range) => range.kind !== 'unreadable'))
    .flatMap((claim) => targetOf(claim).names)
  const added = claimsOfConfigurations(container.cpeApplicability, source, record)
  return [...listed, ...added.filter((claim) => relateAny(targetOf(claim).names, described) === null)]
}

type Product = Pick<Claim, 'vendor' | 'name' | 'ecosystem' | 'aliases' | 'distribution' | 'within'>
type Statement = Required<Pick<Claim, 'affected' | 'unaffected' | 'undecided' | 'others'>> & {
  commits: VersionRange[]
  fixedIn: string[]
}

const REGISTRIES = Object.entries({
  maven: /maven/,
  npm: /npmjs/,
  pypi: /pypi/,
  golang: /pkg\.go\.dev|golang\.org/,
  cargo: /crates\.io/,
  gem: /rubygems/,
  nuget: /nuget/,
  composer: /packagist/,
})

/** Reads one container's `affected` list, in which a product may be spread over several entries. */
export function claimsOfAffected(list: unknown, source: 'cna' | 'adp', record: string): Claim[] {
  const groups = new Map<string, { product: Product; statements: Statement[] }>()
  for (const entry of objectsOf(list)) {
    for (const product of productsOf(entry)) {
      const key = JSON.stringify({ ...product, aliases: null }).toLowerCase()
      const group = groups.get(key) ?? { product, statements: [] }
      // Go's own packages are all parts of stdlib.
      if (product.aliases)
        group.product.aliases = distinct([...(group.product.aliases ?? []), ...product.aliases])
      group.statements.push(statementOf(entry, source))
      groups.set(key, group)
    }
  }
  return [...groups.values()].map(({ product, statements }) => ({
    source,
    record,
    ...product,
    ...mergeStatements(statements),
  }))
}

/** Whether the list calls versions affected without saying of what, or holds what is no entry at all. */
function hasStrayEntry(list: unknown): boolean {
  return listOf(list).some(
    (entry) =>
      !isObject(entry) ||
      (productsOf(entry).length === 0 && readVersions(entry.versions).affected.length > 0),
  )
}

function productsOf(entry: JsonObject): Product[] {
  const [vendor, product, packageName] = [
    readGivenName(entry.vendor),
    readGivenName(entry.product),
    readGivenName(entry.packageName),
  ]
  const cpes = listOf(entry.cpes).flatMap((cpe) => readCpe(textOf(cpe) ?? '') ?? [])
  if (product && packageName && /^red ?hat/i.test(vendor ?? '') && /red ?hat|openshift|rhel/i.test(product)) {
    const distribution = enterpriseLinux(product)
    const name = packageName.replace(/:[\d.]+$/, '')
    return [{ vendor, name, within: product, ...(distribution && { ecosystem: 'rpm', distribution }) }]
  }
  const purl = readPurl(textOf(entry.packageURL) ?? '')
  const registry = REGISTRIES.find(([, address]) => address.test(textOf(entry.collectionURL) ?? ''))?.[0]
  const library =
    (purl && isLibrary(purl.ecosystem) ? purl : null) ??
    (packageName ? (registry ? { ecosystem: registry, name: packageName } : packageNamed(packageName)) : null)
  const inLibrary = library
    ? modulesOf(library).map((name) => ({
        vendor,
        name,
        ecosystem: library.ecosystem,
        ...(name === 'stdlib' && { aliases: [library.name] }),
      }))
    : []
  const name = product ?? (library ? null : (packageName ?? cpes[0]?.product ?? vendor))
  if (name === null || name === library?.name) return inLibrary
  // CPEs of several products are the platforms that it runs on.
  const inCpes = distinct(cpes.map((cpe) => cpe.product))
  const others = [
    library ? null : (packageName ?? purl?.name),
    inCpes.length === 1 ? inCpes[0] : null,
    ...listedIn(name),
  ]
  const aliases = distinct(
    others.filter((each): each is string => !!each && each.toLowerCase() !== name.toLowerCase()),
  )
  return [{ vendor, name, ...(aliases.length > 0 && { aliases }) }, ...inLibrary]
}

/** Go's records name a package, and inventories the module that holds it. */
function modulesOf({ ecosystem, name }: Package): string[] {
  if (ecosystem !== 'golang') return [name]
  if (!/^[^/]+\./.test(name)) return ['stdlib']
  return distinct([
    /^(?:(?:github\.com|gitlab\.com|golang\.org)\/)?[^/]+\/[^/]+(?:\/v\d+)?/.exec(name)?.[0] ?? name,
    name,
  ])
}

/** Older records put several products in one name. */
function listedIn(name: string): string[] {
  const parts = name.split(/[,;] (?:and )?/)
  return parts.length > 1 && parts.every((part) => /^[a-z]/i.test(part) && !/\(/.test(part)) ? parts : []
}

function enterpriseLinux(product: string): Distribution | null {
  const [, release, minor, rest] = /^Red Hat Enterprise Linux (\d+)(\.\d+)?(.*)/i.exec(product) ?? []
  if (release === undefined) return null
  return { name: 'redhat', release, ...(minor && rest && { stream: release + minor }) }
}

function statementOf(entry: JsonObject, source: 'cna' | 'adp'): Statement {
  const versions = readVersions(entry.versions)
  const explained = versions.undecided.map((each) => each.text)
  const affected = versions.affected.flatMap((range) => {
    if (range.kind !== 'unreadable') return [range]
    return explained.includes(range.text) ? [] : fromProse(range.text, entry)
  })
  const stated = textOf(entry.defaultStatus)?.toLowerCase()
  // An affected entry that was understood as nothing must not fall through to the default.
  const isLost =
    affected.length + explained.length === 0 &&
    objectsOf(entry.versions).some((each) => each.status !== 'unaffected')
  // Those who restate a record put "affected" on each single range, and mean nothing by it.
  const isRestated = source === 'adp' && affected.length + versions.commits.length > 0
  const holds = (stated === 'affected' && !isRestated) || (stated === 'unaffected' && !isLost)
  return {
    affected,
    unaffected: versions.unaffected,
    undecided: versions.undecided.map((each) => each.range),
    commits: versions.commits,
    fixedIn: versions.fixedIn,
    others: holds ? stated : 'unknown',
  }
}

/** A sentence counts only if what it starts with is the product's own name. */
function fromProse(text: string, entry: JsonObject): VersionRange[] {
  const { name, ranges, isPatchLevel } = readLine(text)
  const own = `${textOf(entry.vendor)} ${textOf(entry.product)}`.toLowerCase()
  const isOwn = name
    .toLowerCase()
    .split(' ')
    .every((word) => own.includes(word))
  // Text put together from the entry's members has already been found not to make a range.
  const isWritten = listOf(entry.versions).some((each) =>
    JSON.stringify(each).normalize('NFKC').includes(text),
  )
  return isWritten && isOwn && !isPatchLevel && ranges.length > 0 ? ranges : [{ kind: 'unreadable', text }]
}

function mergeStatements(statements: Statement[]): Omit<Claim, 'source' | 'record' | keyof Product> {
  const all = (
    member: 'affected' | 'unaffected' | 'undecided' | 'commits',
    from = statements,
  ): VersionRange[] => distinct(from.flatMap((statement) => statement[member]))
  const inverted = statements.filter((statement) => statement.others === 'affected')
  const defaults = statements.map((statement) => statement.others)
  // Commits say nothing about release numbers, so beside them no default clears one.
  const commits = inverted.length + all('affected').length > 0 ? [] : all('commits').slice(0, 1)
  const unaffected = all('unaffected', inverted.length > 0 ? inverted : statements)
  const undecided = [...all('undecided'), ...(inverted.length > 0 ? listBetweenFixes(unaffected) : [])]
  const hotfixes = inverted.length > 0 ? [] : listHotfixes(statements)
  return {
    affected: [...all('affected'), ...commits],
    ...(hotfixes.length > 0 && { hotfixes }),
    ...(unaffected.length > 0 && { unaffected }),
    ...(undecided.length > 0 && { undecided }),
    others: inverted.length > 0 ? 'affected' : defaults.includes('unknown') ? 'unknown' : 'unaffected',
  }
}

/** Those that a range covers by the letter. Each entry that does must name it: one may be for another platform. */
function listHotfixes(statements: Statement[]): string[] {
  return distinct(statements.flatMap(({ fixedIn }) => fixedIn.filter(isHotfix))).filter((text) => {
    const installed = { text, order: null, isStrict: false, isComplete: false }
    const covering = statements.filter(({ affected }) =>
      affected.some((range) => isWithin(installed, range) !== 'no'),
    )
    return covering.length > 0 && covering.every(({ fixedIn }) => fixedIn.includes(text))
  })
}

/** A branch that was fixed twice may need both fixes. */
function listBetweenFixes(unaffected: VersionRange[]): VersionRange[] {
  const fixed = unaffected.flatMap((range) =>
    range.kind === 'between' && range.from && range.to?.version.endsWith('*')
      ? [{ from: range.from, branch: range.to.version }]
      : [],
  )
  return fixed.flatMap(({ from, branch }) =>
    fixed
      .filter((later) => later.branch === branch && compareVersions(from.version, later.from.version) < 0)
      .map((later): VersionRange => ({ kind: 'between', from, to: { ...later.from, inclusive: false } })),
  )
}
