import { AppError } from '@/lib/base/errors'
import { groupBy } from '@/lib/base/groups'
import { isObject, type JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { distinct, linksOf, numberUpTo, objectOf, objectsOf, textOf, timeOf } from '@/lib/base/loose-json'
import { isCveId } from '@/lib/evidence/model/ids'
import type {
  AffectedProduct,
  CvssScore,
  Origin,
  VersionRange,
  VulnerabilityRecord,
} from '@/lib/evidence/model/vulnerability'
import { pickEarlyDates } from '../early-dates'
import { readVersions, type Versions } from './read-versions'
import { compareVersions, isPlaceholder } from './version-text'

export type CveHeader = Pick<VulnerabilityRecord, 'id' | 'state' | 'publishedAt' | 'updatedAt'>

const STATES = ['PUBLISHED', 'REJECTED', 'RESERVED'] as const
const CVSS_KEYS = { cvssV4_0: '4.0', cvssV3_1: '3.1', cvssV3_0: '3.0', cvssV2_0: '2.0' } as const
const GHSA = /GHSA(-[23456789cfghjmpqrvwx]{4}){3}/i

/** Reads a record in CVE JSON 5.x. */
export function readCveRecord(json: unknown, origin: Origin): VulnerabilityRecord {
  const header = readCveHeader(json)
  const { cna, adp } = containersOf(json)
  // A rejected record may still carry what was once claimed, and nothing may rest on that.
  const [publisher, others] = header.state === 'PUBLISHED' ? [cna, adp] : [{}, []]
  const all = [publisher, ...others]
  return {
    ...header,
    ...pickEarlyDates(header.publishedAt, listDates(all)),
    origin,
    title: textOf(publisher.title),
    description: inEnglish(publisher.descriptions),
    rejectedReason: header.state === 'REJECTED' ? inEnglish(cna.rejectedReasons) : null,
    weaknesses: distinct(all.flatMap(weaknessesOf)),
    scores: distinct([...readCveScores([publisher], 'cna'), ...readCveScores(others, 'adp')]),
    // Others restate the publisher's products under other names, so theirs serve only when it names none.
    products: [publisher.affected, others.flatMap((container) => objectsOf(container.affected))]
      .map(readProducts)
      .reduce((own, added) => (own.length > 0 ? own : added)),
    references: distinct(all.flatMap(listCveLinks)),
    aliases: aliasesOf(publisher),
    notesExploitation: all.some(notesExploitation),
  }
}

/** Checks what a record cannot do without, and reads what is needed to store it. */
export function readCveHeader(json: unknown): CveHeader {
  const metadata = objectOf(json).cveMetadata
  if (!isObject(metadata)) throw invalid({ en: 'it has no "cveMetadata"', zh: '缺少 cveMetadata' })
  const id = textOf(metadata.cveId)?.toUpperCase() ?? ''
  if (!isCveId(id)) {
    const written = JSON.stringify(metadata.cveId ?? null)
    throw invalid({ en: `its "cveId" is ${written}, not a CVE id`, zh: `cveId 为 ${written}，不是 CVE 编号` })
  }
  const state = STATES.find((each) => each === textOf(metadata.state)?.toUpperCase())
  if (!state) {
    const written = JSON.stringify(metadata.state ?? null)
    throw invalid({ en: `the "state" of ${id} is ${written}`, zh: `${id} 的 state 为 ${written}` })
  }
  const { cna, adp } = containersOf(json)
  if (state === 'PUBLISHED' && Object.keys(cna).length === 0) {
    throw invalid({ en: `${id} has no "containers.cna"`, zh: `${id} 缺少 containers.cna` })
  }
  const edits = [cna, ...adp].flatMap((each) => timeOf(objectOf(each.providerMetadata).dateUpdated) ?? [])
  const publishedAt = timeOf(metadata.datePublished)
  const updatedAt = timeOf(metadata.dateUpdated) ?? timeOf(metadata.dateRejected) ?? edits.sort().at(-1)
  return { id, state, publishedAt, updatedAt: updatedAt ?? publishedAt }
}

export function readCveAliases(json: unknown): string[] {
  return aliasesOf(containersOf(json).cna)
}

function invalid({ en, zh }: Phrase): AppError {
  return new AppError('invalid-cve-record', {
    en: `Not a usable CVE record: ${en}.`,
    zh: `不是可用的 CVE 记录：${zh}。`,
  })
}

function containersOf(json: unknown): { cna: JsonObject; adp: JsonObject[] } {
  const containers = objectOf(objectOf(json).containers)
  return { cna: objectOf(containers.cna), adp: objectsOf(containers.adp) }
}

export function inEnglish(list: unknown): string | null {
  const texts = objectsOf(list).filter((each) => textOf(each.value) !== null)
  return textOf((texts.find((each) => /^en/i.test(textOf(each.lang) ?? '')) ?? texts[0])?.value)
}

function weaknessesOf(container: JsonObject): string[] {
  return objectsOf(container.problemTypes)
    .flatMap((type) => objectsOf(type.descriptions))
    .flatMap((each) => `${textOf(each.cweId)} ${textOf(each.description)}`.match(/CWE-\d+/gi) ?? [])
    .map((id) => id.toUpperCase())
}

function readCveScores(containers: JsonObject[], source: CvssScore['source']): CvssScore[] {
  const metrics = containers.flatMap((container) => objectsOf(container.metrics))
  return Object.entries(CVSS_KEYS).flatMap(([key, version]) =>
    // Several scores of one version are for different set-ups; the worst speaks for the flaw.
    metrics.flatMap((metric) => readCvss(metric[key], { source, version })).sort((a, b) => b.score - a.score),
  )
}

export function readCvss(json: unknown, about: Omit<CvssScore, 'score' | 'vector'>): CvssScore[] {
  const { baseScore, vectorString } = objectOf(json)
  const score = numberUpTo(10, baseScore)
  return score === null ? [] : [{ ...about, score, vector: textOf(vectorString) }]
}

function listCveLinks(container: JsonObject): string[] {
  return linksOf(objectsOf(container.references).map((reference) => reference.url))
}

/** Among several linked advisories some are about other flaws, so a link counts only when it is the only one. */
function aliasesOf(cna: JsonObject): string[] {
  const idIn = (text: string | null): string[] => {
    const id = GHSA.exec(text ?? '')?.[0]
    return id ? [`GHSA${id.slice(4).toLowerCase()}`] : []
  }
  const declared = idIn(textOf(objectOf(cna.source).advisory))
  const linked = distinct(listCveLinks(cna).flatMap(idIn))
  return declared.length === 0 && linked.length === 1 ? linked : declared
}

function notesExploitation(container: JsonObject): boolean {
  return objectsOf(container.metrics).some((metric) => {
    const { type, content } = objectOf(metric.other)
    return isActiveInSsvc(content) || textOf(type)?.toLowerCase() === 'kev'
  })
}

/** A record is often published weeks after the flaw became public, or was first exploited. */
function listDates(containers: JsonObject[]): Parameters<typeof pickEarlyDates>[1] {
  const events = containers.flatMap(({ timeline }) => objectsOf(timeline))
  const timesOf = (words: RegExp): (string | null)[] =>
    events.filter(({ value }) => words.test(textOf(value) ?? '')).map(({ time }) => timeOf(time))
  const noted = containers
    .flatMap(({ metrics }) => objectsOf(metrics))
    .map(({ other }) => objectOf(objectOf(other).content))
    .map((content) => timeOf(isActiveInSsvc(content) ? content.timestamp : content.dateAdded))
  return {
    disclosedAt: [...containers.map(({ datePublic }) => timeOf(datePublic)), ...timesOf(/disclos|publi/i)],
    exploitedAt: [...noted, ...timesOf(/exploit|in the wild/i)],
  }
}

export function isActiveInSsvc(decision: unknown): boolean {
  return objectsOf(objectOf(decision).options).some((each) =>
    /^active$/i.test(textOf(each.Exploitation ?? each.exploitation) ?? ''),
  )
}

interface Listing extends Versions {
  vendor: string | null
  name: string
  othersAffected: boolean
}

/** The products of one container's `affected` list, each once, without those that it clears entirely. */
function readProducts(affected: unknown): AffectedProduct[] {
  const listings = objectsOf(affected).flatMap((entry) => readListing(entry) ?? [])
  return [...groupBy(listings, ({ vendor, name }) => `${vendor}\n${name}`.toLowerCase()).values()].map(
    mergeListings,
  )
}

function readListing(json: JsonObject): Listing | null {
  const vendor = readGivenName(json.vendor)
  const name = joinProductName(readGivenName(json.product), readGivenName(json.packageName)) ?? vendor
  if (name === null) return null
  const versions = readVersions(json.versions)
  const others = textOf(json.defaultStatus)?.toLowerCase()
  const clearsAll = versions.unaffected.some((range) => range.kind === 'between' && !range.from && !range.to)
  // An entry that was understood as nothing ("n/a", affected) must not fall through to the default.
  const listsOnlySafe = objectsOf(json.versions).every((entry) => entry.status === 'unaffected')
  if ((others === 'unaffected' || clearsAll) && listsOnlySafe && versions.affected.length === 0) return null
  return { ...versions, vendor, name, othersAffected: others === 'affected' }
}

export function readGivenName(value: unknown): string | null {
  const text = textOf(value)
  return text === null || isPlaceholder(text) ? null : text
}

/** A distribution is listed once per package, and each package has its own version numbers. */
function joinProductName(product: string | null, packageName: string | null): string | null {
  if (product === null || packageName === null) return product ?? packageName
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, '')
  return letters(product).includes(letters(packageName)) ? product : `${product} (${packageName})`
}

function mergeListings(listings: Listing[]): AffectedProduct {
  const othersAffected = listings.some((listing) => listing.othersAffected)
  const releases = listings.flatMap((listing) => listing.affected)
  const commits = othersAffected || releases.length > 0 ? [] : listings.flatMap((listing) => listing.commits)
  const fixedIn = listings.flatMap((listing) => [...listing.fixedIn, ...fixesOfInverted(listing)])
  return {
    vendor: listings[0]?.vendor ?? null,
    name: listings[0]?.name ?? '',
    ranges: inOrder([...releases, ...commits]),
    othersAffected,
    unaffected: inOrder(listings.flatMap((listing) => listing.unaffected)),
    fixedIn: distinct(fixedIn).sort(compareVersions),
  }
}

/** Where all else is affected, an unaffected range starts at the exclusive end of an affected one. */
function fixesOfInverted({ othersAffected, unaffected }: Listing): string[] {
  if (!othersAffected) return []
  return unaffected.flatMap((range) => {
    const runsOn = range.kind === 'between' && (range.to === null || range.to.version.endsWith('*'))
    return runsOn && range.from?.inclusive ? [range.from.version] : []
  })
}

function inOrder(ranges: VersionRange[]): VersionRange[] {
  const startOf = (range: VersionRange): string => {
    if (range.kind === 'between') return range.from?.version ?? '0'
    return range.kind === 'exact' ? range.version : '*'
  }
  return distinct(ranges).sort((a, b) => compareVersions(startOf(a), startOf(b)))
}
