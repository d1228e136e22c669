const LONGEST = 300
const ARCHIVE = /\.(jar|war|whl|egg|gem|nupkg|tgz|tar\.gz|rpm|deb)$/i
const PLATFORM = /(-(py\d|cp\d\d).*|[._](x86_64|aarch64|loongarch64|noarch|i686|amd64|arm64|all))$/
/** As `rpm -qa` prints it. The name may hold a number too: java-1.8.0-openjdk. */
const RPM = /^(\S+)-([\d][^-\s]*-[^-\s]*\.(?:el|fc|amzn|ky|oe|uel|an|al|tl)\d[^-\s]*)$/
/** The first number in log4j-1.2-api-2.17.1 is part of its name. */
const FILE = /^(.+?(?:-\d+\.\d+-(?:api|spec))?)-(\d+\.\d.*|20\d{6})$/
const COORDINATES =
  /^([a-z][\w-]*(?:\.[\w-]+)+)[:/]([a-z][\w.-]*)(?::(?:jar|war|pom))?(?::(\d[^:]*)(?::\w+)?)?$/i
const PACKAGE_SUFFIX = /:(amd64|arm64|i386|armhf|all)$|\.(x86_64|aarch64|noarch|i686)$|(?<=\w)\[[\w,-]+\]$/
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
    : (readProgramName(product, version) ?? { product: product.replace(PACKAGE_SUFFIX, ''), version })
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
    const parts = (/\.deb$/i.test(text) ? /^([^_]+)_(.+)$/ : FILE).exec(name)
    return { product: parts?.[1] ?? name, version: parts?.[2] ?? null }
  }
  const [, group, artifact, version = null] = COORDINATES.exec(text) ?? []
  // A domain before a slash starts a Go module's path, where a Maven group starts with "org" or "com".
  const isMaven = group && (text[group.length] === ':' || /^(org|com|io|net|cn)\./.test(group))
  return isMaven && !PACKAGE_SUFFIX.test(text) ? { product: `${group}:${artifact}`, version } : null
}

// The names that installers write into Windows's list of programs.

const BITS = 'x64|x86(?:[_-]64)?|amd64|arm64|win(?:32|64)|(?:32|64)[- ]?(?:bit|位)'
const LOCALE = '(?:zh|en|ja|ko|de|fr|es|ru|pt|it)[-_](?:cn|tw|hk|us|gb|jp|kr|de|fr|es|ru|br|it)'
const LANGUAGE = 'chinese (?:simplified|traditional)|english|简体中文|中文\\(简体\\)'
const NOTE = `(?:${BITS}|${LOCALE}|${LANGUAGE}|edition|remove only|仅用于移除|user|machine|mui)`
const DECORATION = new RegExp(
  String.raw` ?\(${NOTE}(?:[ ,]{1,2}${NOTE}){0,3}\)| (?:- )?(?:${BITS}|${LOCALE})(?!\S)| - (?:${LANGUAGE})$`,
  'gi',
)
const VERSION =
  /(?: -| version| release| 版本)? \(?(?:v|go)?(\d+(?:\.\d+)+[a-z]?\d*(?:\+\d+| beta \d+)?|\d+u\d+)(?:-b\d+)?\)?(?!\S)/i
const JAVA =
  /^(?:oracle )?(?:java|j2se)(?: ?\(?TM\)?)?(?: SE)?(?: (?:Development Kit|Runtime Environment))? (?:(\d+)(?:\.0)? Update (\d+)|(\d+(?:\.\d+)+))$/i
/** Programs whose listed name is not their product's. */
const RENAMED = Object.entries({
  OpenJDK:
    /^(eclipse temurin|adoptopenjdk|azul zulu|amazon corretto|microsoft build of openjdk|bellsoft liberica)\b/i,
  'Apache Tomcat': /^apache tomcat [\d.]+ tomcat\d*$/i,
  '.NET': /^microsoft windows desktop runtime\b/i,
  Go: /^go programming language\b/i,
  OpenSSL: /^openssl [\d.]+[a-z]? light$/i,
  Python: /^python [\d.]+ (core interpreter|executables|standard library)$/i,
})

export interface Program {
  product: string
  version: string | null
}

/** The product and release in a name such as "7-Zip 23.01 (x64)". `null` for a name of another kind. */
function readProgramName(written: string, listed: string | null): Program | null {
  // For Windows itself, the architecture is part of what advisories name.
  if (!/[ (（]/.test(written) || /^(microsoft )?windows\b(?! desktop runtime)/i.test(written)) return null
  const text = written.normalize('NFKC').replace(/\s+/g, ' ')
  const plain = text.replace(DECORATION, '').trim()
  const [, release, update, dotted] = JAVA.exec(plain) ?? []
  if (release || dotted) return { product: 'Java SE', version: dotted ?? `${release}u${update}` }
  const renamed = RENAMED.find(([, pattern]) => pattern.test(plain))?.[0]
  const inName = VERSION.exec(plain)?.[1] ?? null
  const version = chooseVersion(inName, listed)
  const isProgram = plain !== text || renamed || (inName && listed && version !== listed)
  // Two versions that disagree are both left to be judged.
  if (!isProgram || !plain || (version === null && listed !== null)) return null
  return { product: renamed ?? plain.replace(VERSION, ''), version }
}

/** The listed version is the installer's, which pads the release (23.01.00.0) or encodes it (3.11.4150.0). */
function chooseVersion(inName: string | null, listed: string | null): string | null {
  if (!inName || !listed) return listed ?? inName
  if (/^\d+u/i.test(inName)) return inName
  const [named, installer] = [inName, listed].map((text) => text.match(/\d+/g)?.map(Number) ?? []) as [
    number[],
    number[],
  ]
  if (named.every((number, at) => number === installer[at])) {
    const isPadded = installer.length === 4 && installer.slice(named.length).every((number) => number === 0)
    return /[a-z]/i.test(inName) || (isPadded && named.length > 2) ? inName : listed
  }
  const isEncoded = named[0] === installer[0] && named[1] === installer[1] && (installer[2] ?? 0) > 99
  return isEncoded && String(installer[2]).startsWith(String(named[2] || '')) ? inName : null
}
