import { addToGroup } from '@/lib/base/groups'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { listOf, objectOf, objectsOf, textOf, textsOf, timeOf } from '@/lib/base/loose-json'
import { childOf, elementsAt, readXml, textAt, type XmlElement } from '@/lib/base/xml'
import type { SourcePackage } from '@/lib/evidence/model/component'
import { findingIds } from '../identifiers'
import type { Listing } from '../listing'
import { type FormatReader, packageOf, readStatedSource, UNPLACED } from './format'

export const cyclonedx: FormatReader = {
  json: {
    recognises: (root) =>
      root.bomFormat === 'CycloneDX' || (!!root.specVersion && Array.isArray(root.components)),
    read: readCycloneDx,
  },
  xml: { recognises: (rootName) => rootName === 'bom', read: readCycloneDxXml },
}

const CLEARED = ['not_affected', 'false_positive', 'resolved', 'resolved_with_pedigree']
const SOURCE_PROPERTY = /^(?:aquasecurity:trivy|syft:(?:package:)?metadata):(Src\w+|source\w*|originPackage)$/
const EXCLUDED: Phrase = {
  en: 'Components with the scope “excluded”, which are for tests or the build and do not run, are not matched.',
  zh: '范围（scope）为 excluded 的组件仅用于测试或构建，不随软件运行，未参与比对。',
}
const NOT_SOFTWARE: Phrase = {
  en: 'Cryptographic assets, and files that are no package, library or program, are not matched.',
  zh: '密码资产，以及不属于软件包、库或程序的文件，未参与比对。',
}
const CODE_FILE =
  /\.([jwea]ar|[jh]pi|whl|egg|gem|nupkg|tgz|tar(\.\w+)?|zip|rpm|deb|apk|msi|exe|dll|sys|dylib|ko|a|so(\.\d\w*)*|[cm]?js)$|\bs?bin\/[^/]+$/i
/** A file with no release of its own is given its hash, after 0.0.0. */
const RELEASE = /^v?(?!0\.0\.0)\d+\./

/** Tools, services and a component's pedigree are not installed software, and are not read. */
function readCycloneDx(bom: JsonObject, listing: Listing): void {
  const metadata = objectOf(bom.metadata)
  const subject = objectOf(metadata.component)
  const host = textOf(subject.name) ?? listing.label
  const findings = findingsByReference(bom)
  const unplaced = new Set(findings.keys())
  listing.takenAt = timeOf(metadata.timestamp)

  function add(component: JsonObject, place: string): void {
    const [group, name] = [textOf(component.group), textOf(component.name)]
    const isScope = name && group?.startsWith('@') && !name.startsWith('@')
    const { version, purl, cpe } = component
    const [maker, supplier] = [component.manufacturer, component.supplier].map((each) =>
      textOf(objectOf(each).name),
    )
    const vendor = isScope ? null : (group ?? maker ?? supplier)
    const found = packageOf(
      {
        vendor,
        product: isScope ? `${group}/${name}` : name,
        version,
        purl,
        cpe,
        source: readSource(component),
      },
      place,
      listing,
    )
    if (!found) return
    for (const reference of listBomReferences(component)) unplaced.delete(reference)
    listing.add({ host, place, findings: reportedOn(component), ...found })
  }

  function reportedOn(component: JsonObject): string[] {
    return [
      ...listBomReferences(component).flatMap((reference) => findings.get(reference) ?? []),
      ...objectsOf(component.vulnerabilities).flatMap(listOpenIds),
    ]
  }

  let count = 0
  let hasLeftOut = false
  function addAll(components: unknown): void {
    for (const component of listOf(components).map(objectOf)) {
      const [place, reason] = [`#${++count}`, whyNotInstalled(component)]
      // Whatever it is, something in which a flaw is reported stays.
      if (reason && reportedOn(component).length === 0) {
        listing.note(reason, place)
        hasLeftOut = true
      } else add(component, place)
      addAll(component.components)
    }
  }
  addAll(bom.components)
  addAll(subject.components)
  // The product that the SBOM describes can have flaws of its own. An image or a folder is only a place.
  const isSoftware =
    !['file', 'container'].includes(textOf(subject.type) ?? '') &&
    (subject.version ||
      subject.purl ||
      subject.cpe ||
      textsOf(subject['bom-ref']).some((each) => unplaced.has(each)))
  const isListed = listing.components.some((each) =>
    subject.purl ? each.purl === subject.purl : each.product === host && each.version === subject.version,
  )
  // Before 1.6 its maker stood beside it. `metadata.manufacturer` made the SBOM, not the product.
  if (isSoftware && !isListed)
    add({ ...subject, manufacturer: subject.manufacturer ?? metadata.manufacture }, 'metadata')
  for (const reference of unplaced) {
    const place = `#${++count}`
    if (reference.startsWith('pkg:')) add({ purl: reference }, place)
    if (!unplaced.has(reference)) continue
    listing.note(UNPLACED, place)
    listing.merge({ host, place, findings: findings.get(reference) })
  }
  // It stays as a host of which nothing is known.
  if (hasLeftOut && listing.components.length === 0) listing.add({ host, place: 'metadata' })
}

function listBomReferences(component: JsonObject): string[] {
  return textsOf([component['bom-ref'], component.purl])
}

/** A file may be the only sign of a package, so it counts if anything suggests that it is one. */
function whyNotInstalled({ type, scope, name, version, purl, cpe }: JsonObject): Phrase | null {
  if (textOf(scope) === 'excluded') return EXCLUDED
  if ((type !== 'file' && type !== 'cryptographic-asset') || textOf(purl) || textOf(cpe)) return null
  const path = textOf(name) ?? ''
  const isRelease = RELEASE.test(textOf(version) ?? '') && !/\.[a-z]+$/i.test(path)
  return type === 'file' && (CODE_FILE.test(path) || isRelease) ? null : NOT_SOFTWARE
}

function readSource({ properties }: JsonObject): SourcePackage | null {
  if (!properties) return null
  const stated = objectsOf(properties).flatMap(({ name, value }) => {
    const member = SOURCE_PROPERTY.exec(textOf(name) ?? '')?.[1]
    return member ? [[member, value]] : []
  })
  return readStatedSource(Object.fromEntries(stated))
}

function listOpenIds(vulnerability: JsonObject): string[] {
  if (CLEARED.includes(textOf(objectOf(vulnerability.analysis).state) ?? '')) return []
  return findingIds([vulnerability, ...objectsOf(vulnerability.references)].map(({ id }) => textOf(id)))
}

function findingsByReference(bom: JsonObject): Map<string, string[]> {
  const findings = new Map<string, string[]>()
  for (const vulnerability of objectsOf(bom.vulnerabilities)) {
    const ids = listOpenIds(vulnerability)
    if (ids.length === 0) continue
    const targets = objectsOf(vulnerability.affects)
    // Before CycloneDX 1.4 an extension gave each vulnerability one `ref`.
    for (const { ref, versions } of targets.length > 0 ? targets : [vulnerability]) {
      const statuses = objectsOf(versions).map(({ status }) => status)
      if (statuses.length > 0 && statuses.every((status) => status === 'unaffected')) continue
      const reference = textOf(ref)?.replace(/^urn:cdx:[^#]*#/, '') ?? ''
      for (const id of ids) addToGroup(findings, reference, id)
    }
  }
  return findings
}

function readCycloneDxXml(text: string, listing: Listing): void {
  const drop = (): void => {}
  const bom = readXml(text, {
    hashes: drop,
    licenses: drop,
    externalReferences: drop,
    dependencies: drop,
  })
  const metadata = childOf(bom, 'metadata')
  const subject = metadata && childOf(metadata, 'component')
  readCycloneDx(
    {
      metadata: {
        timestamp: metadata && textAt(metadata, 'timestamp'),
        manufacture: metadata && elementsAt(metadata, 'manufacture').map(readXmlMembers)[0],
        component: subject && componentOf(subject),
      },
      components: elementsAt(bom, 'components', 'component').map(componentOf),
      vulnerabilities: elementsAt(bom, 'vulnerabilities', 'vulnerability').map(vulnerabilityOf),
    },
    listing,
  )
}

/** An element's attributes and its children's texts, as the JSON form has them. */
function readXmlMembers(element: XmlElement): JsonObject {
  return {
    ...element.attributes,
    ...Object.fromEntries(element.children.map(({ name, text }) => [name, text.trim()])),
  }
}

function componentOf(element: XmlElement): JsonObject {
  return {
    ...readXmlMembers(element),
    manufacturer: elementsAt(element, 'manufacturer').map(readXmlMembers)[0],
    supplier: elementsAt(element, 'supplier').map(readXmlMembers)[0],
    properties: elementsAt(element, 'properties', 'property').map(({ attributes, text }) => ({
      name: attributes.name,
      value: text,
    })),
    vulnerabilities: elementsAt(element, 'vulnerabilities', 'vulnerability').map(vulnerabilityOf),
    components: elementsAt(element, 'components', 'component').map(componentOf),
  }
}

function vulnerabilityOf(element: XmlElement): JsonObject {
  return {
    id: textAt(element, 'id'),
    ref: element.attributes.ref,
    references: elementsAt(element, 'references', 'reference').map(readXmlMembers),
    analysis: elementsAt(element, 'analysis').map(readXmlMembers)[0],
    affects: elementsAt(element, 'affects', 'target').map((target) => ({
      ref: textAt(target, 'ref'),
      versions: elementsAt(target, 'versions', 'version').map(readXmlMembers),
    })),
  }
}
