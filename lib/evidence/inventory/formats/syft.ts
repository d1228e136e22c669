import type { JsonObject } from '@/lib/base/json'
import { listOf, objectOf, textOf } from '@/lib/base/loose-json'
import type { Listing } from '../listing'
import { type FormatReader, packageOf, readStatedSource } from './format'

export const syft: FormatReader = {
  json: {
    recognises: (root) => 'artifacts' in root && !!(root.descriptor || root.schema || root.source),
    read: readSyft,
  },
}

function readSyft(document: JsonObject, listing: Listing): void {
  const { name, metadata, target } = objectOf(document.source)
  // Older releases call the metadata "target". An image's name lacks the tag that its input has.
  const scanned = metadata ?? target
  const written = [objectOf(scanned).userInput, name, objectOf(scanned).path, scanned]
    .map(textOf)
    .find(Boolean)
  const host = written?.replace(/^(dir:)?\.?\/?$/, '') || listing.label
  for (const [index, item] of listOf(document.artifacts).map(objectOf).entries()) {
    const place = `#${index + 1}`
    const [cpe] = listOf(item.cpes)
    const stated = {
      product: item.name,
      version: item.version === 'UNKNOWN' ? null : item.version,
      purl: item.purl,
      cpe: objectOf(cpe).cpe ?? cpe,
      // In a lock file's entry, "source" is a registry.
      source: /^(deb|rpm|apk)$/.test(textOf(item.type) ?? '')
        ? readStatedSource(objectOf(item.metadata))
        : null,
    }
    const found = packageOf(stated, place, listing)
    if (found) listing.add({ host, place, ...found })
  }
  const distro = objectOf(document.distro)
  const product = textOf(distro.id) ?? textOf(distro.name)
  if (product)
    listing.add({ host, place: 'distro', product, version: textOf(distro.versionID ?? distro.version) })
}
