import { addToGroup } from '@/lib/base/groups'
import type { JsonObject } from '@/lib/base/json'
import { listOf, objectOf, objectsOf, textOf, textsOf } from '@/lib/base/loose-json'

// SPDX 3, whose packages, makers and vulnerabilities are elements of one graph.

const REFERENCE_TYPES = new Map([
  ['packageUrl', 'purl'],
  ['cpe22', 'cpe22Type'],
  ['cpe23', 'cpe23Type'],
])
const REPORTS = ['affects', 'underInvestigationFor']
const CLEARS = ['doesNotAffect', 'fixedIn']

export function isSpdxGraph(root: JsonObject): boolean {
  const isNamed = textsOf(root['@context']).some((url) => /spdx\.(org|github\.io)/.test(url))
  return isNamed || ('@graph' in root && !!root.spdxVersion)
}

/** As SPDX 2's JSON has it. Flaws that are tied to no package are references of the document. */
export function readSpdxGraph(root: JsonObject): JsonObject {
  const elements = listElements(root)
  const byId = new Map(elements.map((element) => [idOf(element), element]))
  const ofType = (type: RegExp): JsonObject[] => elements.filter((each) => type.test(typeOf(each)))
  const packages = ofType(/Package$/)
  const flaws = findFlaws(elements, ofType(/Vulnerability$/), new Set(packages.map(idOf)))
  const advisoriesOf = (id: string): JsonObject[] =>
    (flaws.get(id) ?? []).map((referenceLocator) => ({ referenceType: 'advisory', referenceLocator }))
  const [document] = ofType(/^SpdxDocument$/)
  const creation = byId.get(idOf(document?.creationInfo)) ?? ofType(/^CreationInfo$/)[0]
  return {
    name: document?.name,
    creationInfo: creation,
    externalRefs: advisoriesOf(''),
    files: ofType(/^(software_)?File$/).map(({ name }) => ({ fileName: name })),
    packages: packages.map((item) => {
      const supplier = objectOf(byId.get(idOf(listOf(item.suppliedBy)[0])))
      return {
        name: item.name,
        versionInfo: item.software_packageVersion ?? item.packageVersion,
        sourceInfo: item.software_sourceInfo,
        supplier: typeOf(supplier) === 'Organization' ? `Organization: ${textOf(supplier.name) ?? ''}` : null,
        externalRefs: [...listReferences(item), ...(idOf(item) ? advisoriesOf(idOf(item)) : [])],
      }
    }),
  }
}

/** An element may also be written out where it is referred to. */
function listElements(root: JsonObject): JsonObject[] {
  const elements = [root]
  for (const element of elements)
    for (const inner of Object.values(element).flatMap(objectsOf)) elements.push(inner)
  return elements.filter(typeOf)
}

function typeOf(element: JsonObject): string {
  return textOf(element.type ?? element['@type']) ?? ''
}

/** Of an element, or of a reference to one. */
function idOf(value: unknown): string {
  return textOf(value) ?? textOf(objectOf(value).spdxId ?? objectOf(value)['@id']) ?? ''
}

function listReferences(item: JsonObject): JsonObject[] {
  return [
    { referenceType: 'purl', referenceLocator: item.software_packageUrl ?? item.packageUrl },
    ...objectsOf(item.externalIdentifier).map(({ externalIdentifierType, identifier }) => ({
      referenceType: REFERENCE_TYPES.get(textOf(externalIdentifierType) ?? ''),
      referenceLocator: identifier,
    })),
    ...objectsOf(item.externalRef)
      .filter(({ externalRefType }) => externalRefType === 'securityAdvisory')
      .map(({ locator }) => ({ referenceType: 'advisory', referenceLocator: textsOf(locator).join(' ') })),
  ]
}

/**
 * The ids of the flaws of each package, and under '' those of anything else. An assessment takes back a mere
 * association, but not another assessment that says "affected".
 */
function findFlaws(
  elements: JsonObject[],
  flaws: JsonObject[],
  packages: Set<string>,
): Map<string, string[]> {
  const links = elements.flatMap((element) => {
    const [kind, from, to] = [textOf(element.relationshipType) ?? '', idOf(element.from), listOf(element.to)]
    if (kind === 'hasAssociatedVulnerability') return to.map((each) => ({ kind, flaw: idOf(each), on: from }))
    if (![...REPORTS, ...CLEARS].includes(kind)) return []
    const assessed = [...to, ...listOf(element.security_assessedElement)]
    return assessed.map((each) => ({ kind, flaw: from, on: idOf(each) }))
  })
  const keyOf = ({ flaw, on }: (typeof links)[number]): string => `${flaw}\n${on}`
  const cleared = new Set(links.filter(({ kind }) => CLEARS.includes(kind)).map(keyOf))
  const names = new Map(
    flaws.map((flaw) => {
      const identifiers = objectsOf(flaw.externalIdentifier).map(({ identifier }) => identifier)
      return [idOf(flaw), textsOf([flaw.name, ...identifiers]).join(' ')]
    }),
  )
  const found = new Map<string, string[]>()
  for (const link of links) {
    if (REPORTS.includes(link.kind) || !cleared.has(keyOf(link)))
      addToGroup(found, packages.has(link.on) ? link.on : '', names.get(link.flaw) || link.flaw)
  }
  const linked = new Set(links.map(({ flaw }) => flaw))
  for (const [id, name] of names) if (!linked.has(id)) addToGroup(found, '', name)
  return found
}
