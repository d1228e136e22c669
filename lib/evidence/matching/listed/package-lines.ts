import { readPlainName } from '../identity/plain-name'

// One line of what a package manager, or a listing of files, prints.

export const PACKAGE_TYPES = ['rpm', 'deb', 'apk', 'pypi'] as const

export interface ListedPackage {
  product: string
  /** Whole, with its epoch and release. */
  version: string | null
  /** Its purl type. A jar has none, since its file does not name its group. */
  type?: (typeof PACKAGE_TYPES)[number]
}

const ARCH =
  '(?:x86_64|aarch64|noarch|i[3-6]86|ppc64(?:le)?|s390x|armv7hl|loongarch64|mips64el|sw_64|riscv64)'
const RPM_NAME = String.raw`([\w+][\w.+-]*)`
const RPM_VERSION = String.raw`((?:\d+:)?\w[\w.+~^]*-[\w.+~^]+?)`
const DEB = String.raw`([a-z\d][a-z\d.+-]+)(?::[\w-]*)?\s+(\d[\w.+~:-]*)`
const PYTHON_NAME = String.raw`([a-z\d][\w.-]*)(?:\[[\w, -]+\])?`

/** Each gives a name, and a version if there is one. */
const LINES: [ListedPackage['type'], RegExp][] = [
  // `--last` adds the day.
  [
    'rpm',
    new RegExp(
      String.raw`^${RPM_NAME}-${RPM_VERSION}\.${ARCH}(?:\.rpm)?(?: +(?:\p{L}{2,3},? |\d{4}年).*\d\d.*)?$`,
      'u',
    ),
  ],
  // With no architecture, only a distribution's tag tells a package from a host's name.
  ['rpm', /^([\w+][\w.+-]*)-((?:\d+:)?\d[\w.+~^]*-\d[\w.+~^]*[.+](?:el|fc|amzn|ky|oe|uel|an|tl)\d[\w.+]*)$/],
  ['rpm', /^(gpg-pubkey)-([\da-f]{8,40}-[\da-f]{8})(?:\.\(none\))?$/],
  ['rpm', new RegExp(String.raw`^${RPM_NAME}\.${ARCH}\s+${RPM_VERSION}(?:\s+(?:@\S+|installed))?$`)],
  ['deb', new RegExp(String.raw`^ii\s+${DEB}(?:\s|$)`)],
  // Held, half installed or due to go. Without the architecture, "it web 1.2" would pass for one.
  ['deb', new RegExp(String.raw`^[uihrp][iUFHWt]R?\s+${DEB}\s+(?:all|i386|arm\w+|\w+64\w*|s390x)(?:\s|$)`)],
  ['deb', /^([a-z\d][a-z\d.+-]+)\/\S*now (\d[\w.+~:-]*) \w+ \[/],
  ['apk', /^([\w+][\w.+-]*)-(\d+\.\d[\w.]*-r\d+|\d{8}-r\d+)(?: \w+ \{.*\[installed\])?$/],
  ['pypi', new RegExp(String.raw`^${PYTHON_NAME} ?===? ?(\d[\w.+!-]*)\s*(?:[;#\\].*)?$`, 'i')],
  // Installed from an address, or only asked for: the version is not known.
  [
    'pypi',
    new RegExp(String.raw`^${PYTHON_NAME}(?: @ [a-z+]+://\S+| ?(?:[<>~!=]=|[<>]) ?\d[\d.*<>~!=, ]*)$`, 'i'),
  ],
  ['pypi', /^-e \S+[#&]egg=([\w.-]+)/],
]
/** Under the heading of `pip list`. */
const PIP_ROW = /^([a-z\d][\w.-]*)\s+(\d[\w.+!-]*)(?:\s+\S.*)?$/i
/** What `ls -l` and `unzip -l` print before a name. */
const FILE_FACTS = /^(?:[-l][-rwxsStT]{9}\S* .*?(?:\d\d:\d\d|\d\d? +\d{4})|\d+ +[\d-]{8,10} \d\d:\d\d) +/
const PATH = /^(?:[a-z]:\\|\.?\/)/i
const JAR = /[\w+]\.[jw]ar$/i
const LONGEST_LINE = 1_000

/** `null` for a line of another kind. */
export function readPackageLine(line: string, isPipList: boolean): ListedPackage[] | null {
  if (line.length > LONGEST_LINE) return null
  for (const [type, pattern] of isPipList ? [...LINES, ['pypi', PIP_ROW] as const] : LINES) {
    const [, product, version = null] = pattern.exec(line) ?? []
    if (product) return [{ product, version, type }]
  }
  return readJars(line)
}

/** `ls` puts several on a line. A line with anything else may be a row of a table, with its host. */
function readJars(line: string): ListedPackage[] | null {
  if (/[,，;；|]/.test(line)) return null
  const names = line.replace(FILE_FACTS, '').replace(/ -> /, ' ')
  const words = names.split(/\s+/).map((word) => word.replace(/[*@]$/, ''))
  const isOnePath = PATH.test(names) && JAR.test(names) && words.filter((word) => JAR.test(word)).length === 1
  const files = isOnePath ? [names] : words
  if (!files.every((file) => JAR.test(file))) return null
  return files.map((file) => {
    const name = file.replace(/^.*[/\\]/, '')
    return readPlainName(name, null) ?? { product: name, version: null }
  })
}

/** Without a distribution's name, which no list gives. So only a tag in the version says whose build it is. */
export function writeListedPurl({ product, version, type }: ListedPackage): string | null {
  if (!type) return null
  const name = type === 'pypi' ? product.toLowerCase().replaceAll('_', '-') : product
  return `pkg:${type}/${[name, ...(version ? [version] : [])].map((part) => encodeURIComponent(part.toWellFormed())).join('@')}`
}

/** The package of a row, unless the row has since been given another product. */
export function findListed(product: string, version: string | null, purl?: string): ListedPackage | null {
  const type =
    purl && PACKAGE_TYPES.find((each) => writeListedPurl({ product, version: null, type: each }) === purl)
  return type ? { product, version, type } : null
}
