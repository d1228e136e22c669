import { PackageURL } from 'packageurl-js'
import type { JsonObject } from '@/lib/base/json'
import { listOf, objectOf, objectsOf, textOf, timeOf } from '@/lib/base/loose-json'
import { findingIds } from '../identifiers'
import { type Listing, ONLY_FINDINGS } from '../listing'
import { type FormatReader, joinVersion, packageOf, readStatedSource } from './format'

export const trivy: FormatReader = {
  json: {
    recognises: (root) => isTrivyReport(root) || findOperatorReports(root).length > 0,
    read(root, listing) {
      if (isTrivyReport(root)) readTrivy({ Results: root.list, ...root }, listing)
      else readTrivyOperator(findOperatorReports(root), listing)
    },
  },
}

/** Older reports have no purl, only the kind of file or system that a package was found in. */
const ECOSYSTEMS: [type: string, kinds: RegExp][] = [
  ['npm', /^(npm|yarn|pnpm|bun|node-pkg)$/],
  ['pypi', /^(pip|pipenv|poetry|uv|python-pkg)$/],
  ['maven', /^(jar|pom|gradle|sbt)$/],
  ['golang', /^(gomod|gobinary)$/],
  ['gem', /^(bundler|gemspec)$/],
  ['cargo', /^(cargo|rustbinary)$/],
  ['composer', /^composer/],
  ['nuget', /^(nuget|dotnet-core)$/],
  ['deb', /^(debian|ubuntu)$/],
  ['apk', /^(alpine|wolfi|chainguard)$/],
  ['rpm', /^(redhat|centos|rocky|alma|amazon|oracle|fedora|photon|(open)?suse.*|sles)$/],
]

/** Old releases write only the list of results. */
function isTrivyReport(root: JsonObject): boolean {
  return (
    (Array.isArray(root.list) && root.list.every((result) => 'Target' in objectOf(result))) ||
    'ClusterName' in root ||
    [root.Resources, root.Findings].flatMap(objectsOf).some(({ Kind, Results }) => Kind && Results) ||
    (!!root.SchemaVersion && ['ArtifactName', 'ArtifactType', 'Results'].some((key) => key in root))
  )
}

function readTrivy(report: JsonObject, listing: Listing): void {
  listing.warn(ONLY_FINDINGS)
  listing.takenAt = timeOf(report.CreatedAt)
  let count = 0
  // A cluster's report has results for each workload, under a name that depends on the release and on --report.
  const workloads = Object.values(report)
    .flatMap(objectsOf)
    .filter(({ Results }) => Results)
  for (const scanned of [report, ...workloads]) {
    const results = objectsOf(scanned.Results)
    const image = results.map(({ Target }) => /^(.+) \(.+\)$/.exec(textOf(Target) ?? '')?.[1]).find(Boolean)
    const workload = [scanned.Namespace, scanned.Name].map(textOf).filter(Boolean).join('/')
    const host = textOf(scanned.ArtifactName)?.replace(/^\.\/?$/, '') || workload || image || listing.label
    for (const result of results) {
      const add = (item: JsonObject, product: unknown, version: unknown, identifier: unknown): void => {
        const place = `#${++count}`
        const purl = objectOf(identifier).PURL ?? purlOf(result, textOf(product), textOf(version))
        const found = packageOf({ product, version, purl, source: readStatedSource(item) }, place, listing)
        const ids = item.Status === 'not_affected' ? [] : [item.VulnerabilityID, ...listOf(item.VendorIDs)]
        if (found) listing.merge({ host, place, findings: findingIds(ids.map(textOf)), ...found })
      }
      for (const item of listOf(result.Vulnerabilities).map(objectOf))
        add(item, item.PkgName, item.InstalledVersion, item.PkgIdentifier)
      for (const item of listOf(result.Packages).map(objectOf))
        add(item, item.Name, joinVersion(item.Epoch, item.Version, item.Release), item.Identifier)
    }
  }
}

/** Trivy Operator's reports, as kubectl prints one, a list of them, or lists by their kind. */
function findOperatorReports(root: JsonObject): JsonObject[] {
  const listed = [root, ...Object.values(root).flatMap(objectsOf)]
  return objectsOf(listed).filter(({ kind }) => /^(Cluster)?VulnerabilityReport$/.test(textOf(kind) ?? ''))
}

function readTrivyOperator(reports: JsonObject[], listing: Listing): void {
  const Resources = reports.map(({ metadata, report }) => {
    const { namespace, name, labels } = objectOf(metadata)
    const Results = objectsOf(objectOf(report).vulnerabilities).map((each) => ({
      Target: each.target,
      Type: each.packageType,
      Vulnerabilities: {
        VulnerabilityID: each.vulnerabilityID,
        PkgName: each.resource,
        InstalledVersion: each.installedVersion,
        PkgIdentifier: { PURL: textOf(each.packagePURL) },
      },
    }))
    return { Namespace: namespace, Name: objectOf(labels)['trivy-operator.resource.name'] ?? name, Results }
  })
  const times = reports.flatMap(({ report }) => timeOf(objectOf(report).updateTimestamp) ?? [])
  readTrivy({ CreatedAt: times.sort()[0], Resources }, listing)
}

function purlOf(result: JsonObject, name: string | null, version: string | null): string | null {
  const kind = textOf(result.Type) ?? ''
  const type = ECOSYSTEMS.find(([, kinds]) => kinds.test(kind))?.[0]
  if (!type || !name) return null
  const isSystem = ['deb', 'apk', 'rpm'].includes(type)
  const path = isSystem ? [kind, name] : name.split(type === 'maven' ? ':' : '/')
  const release = isSystem ? / (\d[^ ()]*)[^()]*\)$/.exec(textOf(result.Target) ?? '')?.[1] : undefined
  const qualifiers = release ? { distro: `${kind}-${release}` } : undefined
  try {
    return new PackageURL(
      type,
      path.slice(0, -1).join('/'),
      path.at(-1) ?? name,
      version,
      qualifiers,
    ).toString()
  } catch {
    // The name alone is still matched.
    return null
  }
}
