import { type Program, readProgramName } from './program-name'

const LONGEST = 300
const ARCHIVE = /\.(jar|war|whl|egg|gem|nupkg|tgz|tar\.gz|rpm|deb)$/i
const PLATFORM = /(-(py\d|cp\d\d).*|[._](x86_64|aarch64|loongarch64|noarch|i686|amd64|arm64|all))$/
/** As `rpm -qa` prints it. The name may hold a number too: java-1.8.0-openjdk. */
const RPM = /^(\S+)-([\d][^-\s]*-[^-\s]*\.(?:el|fc|amzn|ky|oe|uel|an|al|tl)\d[^-\s]*)$/
const COORDINATES =
  /^([a-z][\w-]*(?:\.[\w-]+)+)[:/]([a-z][\w.-]*)(?::(?:jar|war|pom))?(?::(\d[^:]*)(?::\w+)?)?$/i
const DECORATION = /:(amd64|arm64|i386|armhf|all)$|\.(x86_64|aarch64|noarch|i686)$|(?<=\w)\[[\w,-]+\]$/
const GO = /^(go|golang|std|stdlib)$/i

/**
 * A name and a version without what a file system, a package manager or an installer adds to them.
 * `null` when there is nothing to take off.
 */
export function readPlainName(product: string, listed: string | null): Program | null {
  if (product.length > LONGEST || (listed?.length ?? 0) > LONGEST) return null
  const version = listed?.replace(ARCHIVE, '').replace(PLATFORM, '') ?? null
  const packaged = readPackageName(product)
  const plain = packaged
    ? { product: packaged.product, version: version ?? packaged.version }
    : (readProgramName(product, version) ?? { product: product.replace(DECORATION, ''), version })
  if (GO.test(plain.product)) {
    plain.product = plain.product.replace(/^std$/i, 'stdlib')
    plain.version = plain.version?.replace(/^go ?(?=\d)/i, '') ?? null
  }
  return plain.product === product && plain.version === listed ? null : plain
}

function readPackageName(text: string): Program | null {
  if (/\s/.test(text.replace(/^.*[/\\]/, ''))) return null
  if (/^go1\.\d[\w.]*$/.test(text)) return { product: 'Go', version: text }
  // The number after .so counts changes of the interface, and is no release.
  const shared = /(?:^|\/)(lib[\w+-]+)\.so(?:\.\d+[a-z]?)*$/.exec(text)?.[1]
  if (shared) return { product: shared, version: null }
  const isFile = ARCHIVE.test(text)
  const name = (isFile ? text.replace(ARCHIVE, '').replace(/^.*[/\\]/, '') : text).replace(PLATFORM, '')
  const [, rpm, release] = RPM.exec(name) ?? []
  if (rpm && release) return { product: rpm, version: release }
  if (isFile && name === 'catalina') return { product: 'Apache Tomcat', version: null }
  if (isFile) {
    const parts = (/\.deb$/i.test(text) ? /^([^_]+)_(.+)$/ : /^(.+?)-(\d+\.\d.*)$/).exec(name)
    return { product: parts?.[1] ?? name, version: parts?.[2] ?? null }
  }
  const [, group, artifact, version = null] = COORDINATES.exec(text) ?? []
  // A domain before a slash starts a Go module's path, where a Maven group starts with "org" or "com".
  const isMaven = group && (text[group.length] === ':' || /^(org|com|io|net|cn)\./.test(group))
  return isMaven && !DECORATION.test(text) ? { product: `${group}:${artifact}`, version } : null
}
