import type { JsonObject } from '@/lib/base/json'
import { listOf, objectOf, objectsOf, textOf, timeOf } from '@/lib/base/loose-json'
import { readSourcePackage } from '@/lib/evidence/matching/identity/source-package'
import { given, idsIn } from '../identifiers'
import type { Listing } from '../listing'
import { type FormatReader, packageOf } from './format'

export const spdx: FormatReader = {
  json: { recognises: (root) => !!root.spdxVersion && !('@graph' in root), read: readSpdx },
}

function readSpdx(document: JsonObject, listing: Listing): void {
  const host = textOf(document.name) ?? listing.label
  listing.takenAt = timeOf(objectOf(document.creationInfo).created)
  for (const [index, item] of listOf(document.packages).map(objectOf).entries()) {
    const place = `#${index + 1}`
    const locators = (type: RegExp): string[] =>
      objectsOf(item.externalRefs)
        .filter(({ referenceType }) => type.test(textOf(referenceType) ?? ''))
        .flatMap(({ referenceLocator }) => textOf(referenceLocator) ?? [])
    const vendor = given(/^Organization: *([^(]+)/.exec(textOf(item.supplier) ?? '')?.[1]?.trim())
    const stated = {
      vendor,
      product: item.name,
      version: item.versionInfo,
      purl: locators(/purl$/)[0],
      cpe: locators(/cpe2[23]Type$/),
      source: readSourcePackage(/^built package from: (.+)/.exec(textOf(item.sourceInfo) ?? '')?.[1]),
    }
    const found = packageOf(stated, place, listing)
    if (found) listing.add({ host, place, findings: locators(/advisory$/).flatMap(idsIn), ...found })
  }
}
