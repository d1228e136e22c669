import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { listOf, objectOf, objectsOf, textOf, timeOf } from '@/lib/base/loose-json'
import { readPlainName } from '@/lib/evidence/matching/identity/plain-name'
import { readSourcePackage } from '@/lib/evidence/matching/identity/source-package'
import { given, idsIn } from '../identifiers'
import type { Listing } from '../listing'
import { type FormatReader, packageOf, UNPLACED } from './format'
import { isSpdxGraph, readSpdxGraph } from './spdx-graph'
import { isTagValue, readTagValue } from './spdx-tag-value'

/** SPDX 3 and the tag-value form are first put into the shape of SPDX 2's JSON. */
export const spdx: FormatReader = {
  json: {
    recognises: (root) => !!root.spdxVersion || isSpdxGraph(root),
    read: (root, listing) => readSpdx(isSpdxGraph(root) ? readSpdxGraph(root) : root, listing),
  },
  text: { recognises: isTagValue, read: (text, listing) => readSpdx(readTagValue(text), listing) },
}

const ONLY_PACKAGES: Phrase = {
  en: 'The SBOM also lists single files. Of those, only archives with a version in their name are matched.',
  zh: '该 SBOM 还列有单个文件，其中只有文件名带版本号的归档文件参与比对。',
}

function readSpdx(document: JsonObject, listing: Listing): void {
  const host = textOf(document.name) ?? listing.label
  listing.takenAt = timeOf(objectOf(document.creationInfo).created)
  for (const [index, item] of listOf(document.packages).map(objectOf).entries()) {
    const place = `#${index + 1}`
    const vendor = given(/^Organization: *([^(]+)/.exec(textOf(item.supplier) ?? '')?.[1]?.trim())
    const stated = {
      vendor,
      product: item.name,
      version: item.versionInfo,
      purl: listLocators(item, /purl$/)[0],
      cpe: listLocators(item, /cpe2[23]Type$/),
      source: readSourcePackage(/^built package from: (.+)/.exec(textOf(item.sourceInfo) ?? '')?.[1]),
    }
    const found = packageOf(stated, place, listing)
    if (found) listing.add({ host, place, findings: listFindings(item), ...found })
  }
  addArchives(objectsOf(document.files), host, listing)
  const findings = listFindings(document)
  if (findings.length === 0) return
  listing.warn(UNPLACED)
  listing.add({ host, place: 'document', findings })
}

/** A jar among the files may be the only sign of a library. */
function addArchives(files: JsonObject[], host: string, listing: Listing): void {
  const known = new Set(listing.components.map(({ product, version }) => `${product}\n${version}`))
  for (const [index, { fileName }] of files.entries()) {
    const name = textOf(fileName) ?? ''
    const archive = /\.(jar|war|whl|gem|nupkg)$/i.test(name) ? readPlainName(name, null) : null
    if (!archive?.version) listing.warn(ONLY_PACKAGES)
    else if (!known.has(`${archive.product}\n${archive.version}`))
      listing.merge({ host, place: `file #${index + 1}`, ...archive })
  }
}

function listFindings(item: JsonObject): string[] {
  return listLocators(item, /advisory$/).flatMap(idsIn)
}

function listLocators({ externalRefs }: JsonObject, type: RegExp): string[] {
  return objectsOf(externalRefs)
    .filter(({ referenceType }) => type.test(textOf(referenceType) ?? ''))
    .flatMap(({ referenceLocator }) => textOf(referenceLocator) ?? [])
}
