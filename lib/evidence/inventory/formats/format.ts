import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { listOf, textOf } from '@/lib/base/loose-json'
import { readSourcePackage } from '@/lib/evidence/matching/identity/source-package'
import type { SourcePackage } from '@/lib/evidence/model/component'
import { type Identity, identify } from '../identifiers'
import type { Entry, Listing } from '../listing'
import type { Table } from '../table/find-tables'

/** How a format is told from its content, and read. Its name is in `FORMATS`, and list.ts names its module. */
export interface FormatReader {
  /** A file that is one array, or has an object on each line, comes as `{ list }`. */
  json?: { recognises(root: JsonObject): boolean; read(root: JsonObject, listing: Listing): void }
  xml?: { recognises(rootName: string, text: string): boolean; read(text: string, listing: Listing): void }
  /** Lines of any other kind. */
  text?: { recognises(text: string): boolean; read(text: string, listing: Listing): void }
  /** A table with fixed columns. Any other is read by its headings, which the user can correct. */
  table?: { recognises(table: Table): boolean; read(table: Table, listing: Listing): void }
}

export const NO_NAME: Phrase = {
  en: 'The entry has no name, purl or CPE.',
  zh: '该条目没有名称、purl 或 CPE。',
}
export const NO_HOST: Phrase = { en: 'The finding names no host.', zh: '该条结果没有主机。' }
export const UNPLACED: Phrase = {
  en: 'Some vulnerabilities name no component of this file, and were kept for the host as a whole.',
  zh: '部分漏洞未指向文件中的任何组件，已记在主机之下。',
}
const NUMBER: Phrase = {
  en: 'The version is a number and not text, so 2.10 cannot be told from 2.1, and it counts as unknown.',
  zh: '版本是数字而非文本，无法区分 2.10 与 2.1，按未知处理。',
}

type Stated = Partial<Record<keyof Identity, unknown>> & { source?: SourcePackage | null }

/** One package of a JSON or XML file. `null`, and counted as unread, when nothing names it. */
export function packageOf(
  stated: Stated,
  place: string,
  listing: Listing,
): (Identity & Partial<Entry>) | null {
  const isNumber = typeof stated.version === 'number'
  const identity = identify({
    vendor: textOf(stated.vendor),
    product: textOf(stated.product),
    version: isNumber ? String(stated.version) : textOf(stated.version),
    purl: textOf(stated.purl),
    cpe: textOf(listOf(stated.cpe)[0]),
  })
  if (!identity.product) {
    listing.unread(NO_NAME, place)
    return null
  }
  const found = stated.source ? { ...identity, source: stated.source } : identity
  if (!isNumber || Number.isInteger(stated.version)) return found
  listing.note(NUMBER, place)
  return { ...found, doubt: { cause: 'number', readings: [] } }
}

/** `epoch:version-release`, from the parts that Trivy keeps apart. */
export function joinVersion(epoch: unknown, version: unknown, release: unknown): unknown {
  if (!textOf(version)) return version
  return `${Number(epoch) ? `${epoch}:` : ''}${version}${textOf(release) ? `-${release}` : ''}`
}

/** From the members that Trivy, Syft and Grype name it by. */
export function readStatedSource(members: Record<string, unknown>): SourcePackage | null {
  const { SrcName, SrcEpoch, SrcVersion, SrcRelease, source, sourceVersion, sourceRpm, originPackage } =
    members
  const named = readSourcePackage(textOf(SrcName ?? sourceRpm ?? source ?? originPackage))
  const version = textOf(joinVersion(SrcEpoch, SrcVersion ?? sourceVersion, SrcRelease))
  return named && { name: named.name, version: version ?? named.version }
}
