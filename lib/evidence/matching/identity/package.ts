import { PackageURL } from 'packageurl-js'
import { isDistinctive, type Name, nameOf } from './name'

export interface Package {
  /** Its purl type. */
  ecosystem: string
  /** As its registry writes it: `group:artifact`, `@scope/name`, a Go module's path. */
  name: string
}

export interface Purl extends Package {
  namespace: string | null
  version: string | null
  qualifiers: Record<string, string | undefined>
}

const SYSTEM_PACKAGES = new Set(['deb', 'rpm', 'apk', 'alpm'])
const LIBRARIES = new Set(
  'npm pypi maven golang cargo gem nuget composer hex pub swift cran hackage'.split(' '),
)

export const isSystemPackage = (ecosystem: string | undefined): boolean =>
  SYSTEM_PACKAGES.has(ecosystem ?? '')
export const isLibrary = (ecosystem: string | undefined): boolean => LIBRARIES.has(ecosystem ?? '')

/** Nearly every purl has nothing to decode, and the library takes several times as long over one. */
const PLAIN_PURL = /^pkg:([a-z]+)\/(?:(\w[\w./-]*)\/)?(\w[\w.-]*)(?:@([\w.-]+))?$/

function partsOf(text: string): Partial<ReturnType<typeof PackageURL.parseString>> {
  const plain = PLAIN_PURL.exec(text)
  if (plain) return [plain[1], plain[2], plain[3], plain[4]]
  try {
    return PackageURL.parseString(text.trim())
  } catch {
    // The component still has its name to go by.
    return []
  }
}

export function readPurl(text: string): Purl | null {
  const [type, namespace, name, version, qualifiers] = partsOf(text)
  if (!type || !name) return null
  const ecosystem = type.toLowerCase()
  const isQualified = namespace && isLibrary(ecosystem)
  return {
    ecosystem,
    name: isQualified ? `${namespace}${ecosystem === 'maven' ? ':' : '/'}${name}` : name,
    namespace: namespace || null,
    version: version || null,
    qualifiers: qualifiers instanceof URLSearchParams ? Object.fromEntries(qualifiers) : (qualifiers ?? {}),
  }
}

/** A name that only a package could have. */
export function packageNamed(name: string): Package | null {
  // nginx:alpine is a container image.
  if (/^[a-z][\w.-]*:(?!(latest|stable|alpine|slim|lts|v\d))[a-z][\w.-]*$/i.test(name))
    return { ecosystem: 'maven', name }
  if (/^@[\w.-]+\/[\w.-]+$/.test(name)) return { ecosystem: 'npm', name }
  return /^[a-z\d-]+(\.[a-z\d-]+)*\.(com|org|io|in|net|dev)\/[\w./-]+$/i.test(name)
    ? { ecosystem: 'golang', name }
    : null
}

export function packageKey({ ecosystem, name }: Package): string {
  const lower = name.toLowerCase()
  // Tools drop the @ of a scope.
  if (ecosystem === 'npm') return lower.replace(/^@/, '')
  return ecosystem === 'pypi' || ecosystem === 'cargo' ? lower.replace(/[-_.]+/g, '-') : lower
}

/** The names that people would call a package by. */
export function namesOfPackage({ ecosystem, name }: Package): Name[] {
  if (isSystemPackage(ecosystem))
    return [...new Set([name, withoutPackaging(name)])].map((each) => nameOf(each, null))
  if (ecosystem === 'golang' && name === 'toolchain') return [nameOf('go', null)]
  const path = name.replace(/\/v\d+$/, '').split(/[:/]/)
  const last = path.at(-1) ?? ''
  const own = nameOf(last, null)
  if (path.length === 1) return [own]
  const owner = path.at(-2)?.split('.').at(-1) ?? ''
  const qualified = (): Name => nameOf(`${owner} ${last}`, null)
  // As one word, so that x/net is nothing like .NET.
  if (name.startsWith('golang.org/x/')) return [nameOf(`x${last}`, null)]
  return ecosystem === 'npm' || !isDistinctive(own) ? [qualified()] : [own]
}

/** Distributions split one project into several packages and decorate their names. */
function withoutPackaging(name: string): string {
  return name
    .replace(
      /^(python3?|ruby|rubygem|node|nodejs)-|-(libs?|common|utils|bin|dev|devel|clients?|java|cli)$/g,
      '',
    )
    .replace(/^lib(?!ssl|lzma|crypto|xml|ssh)(?=\w{3})/, '')
}
