import type { Component } from '@/lib/evidence/model/component'
import { readCpe } from '../identity/cpe'
import { isLibrary, type Package } from '../identity/package'
import { AMBIGUOUS, LIBRARIES, type Library, LOOKALIKES } from './table'

// Finds the table's names in what ledgers and advisories write: "CentOS7.9", "银河麒麟V10", "Apache Log4j2".

const LONGEST = 300
const MAKERS = new Set(
  `the apache software foundation oracle corporation google microsoft gnu openbsd alibaba vmware pivotal atlassian
  eclipse fasterxml meta facebook hashicorp caucho linux`.split(/\s+/),
)
const EDITIONS = new Set(
  'server data center enterprise community edition browser stable framework x v sql metastore'.split(' '),
)
/** Beside one of these, the name is of something made for the product. */
const ADD_ONS =
  /\b(plugins?|connectors?|clients?|drivers?|exporter|operator|extensions?|sdk|native|head|remote desktop|chrome ?os|forwarder|keyring)\b|\w-(python|go|php|ui)\b|插件|客户端|驱动程序/i
/** After a library's name, these make it a port, a fork or an application: sudo-rs, Spring Boot Admin. */
const OTHER_PROJECT =
  /\b(rs|rust|ng|sys|go|js|py|admin|blog|cms|mall|shop|demo|example|scaffold)\b|(管理|考试|信息)(系统|平台)|博客|商城|脚手架/
const PART = /^[\d ]*(core|server|servlets?|web|http|codec|handler|embed|utils|libs|actuator|project)\b/
const IMAGES = ['docker', 'oci', 'bitnami']

/** Runs of letters, runs of digits and single Chinese characters, so that spaces and dashes do not matter. */
function splitName(text: string): string[] {
  const plain = /^[ -~]*$/.test(text) ? text : text.normalize('NFKC')
  return (
    plain
      .slice(0, LONGEST)
      .toLowerCase()
      .match(/[a-z]+|\d+|\p{sc=Han}/gu) ?? []
  )
}

export const compact = (name: string): string => splitName(name).join('')

const isAmbiguous = new Set([...AMBIGUOUS].map(compact))

interface Hit {
  name: string
  start: number
  end: number
}

/** From left to right, the longest name at each place. */
function scanner(names: string[]): (tokens: string[]) => Hit[] {
  const whole = new Set(names.map(compact))
  const starts = new Set([...whole].flatMap((name) => [...name].map((_, at) => name.slice(0, at + 1))))
  return (tokens) => {
    const hits: Hit[] = []
    for (let start = 0; start < tokens.length; start++) {
      let hit: Hit | undefined
      for (let end = start + 1, name = ''; end <= tokens.length; end++) {
        name += tokens[end - 1]
        if (!starts.has(name)) break
        if (whole.has(name)) hit = { name, start, end }
      }
      if (!hit) continue
      hits.push(hit)
      start = hit.end - 1
    }
    return hits
  }
}

const scanProducts = scanner([
  ...LOOKALIKES,
  ...LIBRARIES.flatMap((each) => [...each.bundledBy, ...each.usedBy]),
])
const scanLibraries = scanner(LIBRARIES.flatMap(({ names }) => names))
const BY_NAME = new Map(LIBRARIES.flatMap((each) => each.names.map((name) => [compact(name), each] as const)))

function standsAlone(tokens: string[], { start, end }: Hit): boolean {
  return (
    tokens.slice(0, start).every((token) => MAKERS.has(token)) &&
    tokens.slice(end).every((token) => EDITIONS.has(token) || !/^[a-z]/.test(token))
  )
}

/** The table's products that a component is, each as `compact` gives it. */
export function findProducts(
  { vendor, product, cpe }: Pick<Component, 'vendor' | 'product' | 'cpe'>,
  found: Package | null,
): string[] {
  if (found) return findPackaged(found)
  if (!product || ADD_ONS.test(product)) return []
  const inCpe = cpe ? readCpe(cpe) : null
  const texts = [product, vendor && `${vendor} ${product}`, inCpe && `${inCpe.vendor ?? ''} ${inCpe.product}`]
  const names = texts.flatMap((text) => {
    const tokens = splitName(text ?? '')
    // A maker alone is not its product: the vendor 麒麟 also sells what is not its system.
    const lead = text === product ? 0 : splitName(vendor ?? '').length
    return scanProducts(tokens)
      .filter((hit) => hit.end > lead && (!isAmbiguous.has(hit.name) || standsAlone(tokens, hit)))
      .map(({ name }) => name)
  })
  return [...new Set(names)]
}

function findPackaged({ ecosystem, name }: Package): string[] {
  const last = name === 'next' ? 'next.js' : name.replace(/^.*[:/]/, '')
  // An image is named as freely as a ledger's product: cp-kafka.
  if (IMAGES.includes(ecosystem)) return findProducts({ vendor: null, product: last, cpe: null }, null)
  // pkg:pypi/elasticsearch is a client, and the package ubuntu-keyring is not Ubuntu.
  if (isLibrary(ecosystem) && ecosystem !== 'maven' && !['electron', 'next'].includes(name)) return []
  const tokens = splitName(last.replace(/-(core|oss|ce|ee|engine)$|_2\.1\d$|(?<=^spring-boot)-starter.*/, ''))
  const [hit] = scanProducts(tokens)
  return hit?.start === 0 && hit.end === tokens.length ? [hit.name] : []
}

/** The library that an advisory's product is: "Apache Log4j2", "Linux Kernel nf_tables", but not "Java Mail". */
export function findLibrary(name: string, vendor: string | null = null): Library | null {
  if (ADD_ONS.test(name) || /\bfor\b/i.test(name)) return null
  const tokens = splitName(name)
  const [hit] = scanLibraries(tokens)
  if (!hit || !tokens.slice(0, hit.start).every((token) => MAKERS.has(token) || !/^[a-z]/.test(token)))
    return null
  const library = BY_NAME.get(hit.name) ?? null
  const isOwnMaker =
    !vendor ||
    /red ?hat|haxx|spring|pivotal|n\/a/i.test(vendor) ||
    [compact(vendor), ...splitName(vendor)].some((word) => MAKERS.has(word) || BY_NAME.get(word) === library)
  if (!isAmbiguous.has(hit.name) && hit.name !== 'linux') {
    const added = tokens
      .slice(hit.end)
      .join(' ')
      .replace(/ (?=\p{sc=Han})/gu, '')
    // A stranger's repository, such as shiro-action, only uses the library.
    const isStrangers = !isOwnMaker && /[a-z]{2}/.test(added) && !PART.test(added) && !name.includes(' ')
    return library?.layer !== 'kernel' && (isStrangers || OTHER_PROJECT.test(added)) ? null : library
  }
  // Chinese after such a word names another product, as in PHP云人才系统.
  const rest = tokens
    .slice(hit.end)
    .join('')
    .replace(/框架|语言|组件|版本|系列/g, '')
  const isWhole = tokens.slice(0, hit.start).every((token) => MAKERS.has(token)) && /^[\dxv]*$/.test(rest)
  // "Oracle Linux" is a distribution, and other systems have kernels too.
  const isOtherSystem = library?.layer === 'kernel' && /oracle|bsd|microsoft/i.test(`${vendor} ${name}`)
  return isOwnMaker && isWhole && !isOtherSystem ? library : null
}

/** The libraries that prose puts a flaw in: "in the Linux kernel", "OpenSSH before 9.3". */
export function findLibrariesInProse(text: string): Library[] {
  // JSON-Java and FEBS-Shiro are names of their own.
  const plain = text
    .slice(0, LONGEST)
    .replace(/\b[a-z\d]+(-[a-z]\w*)+/gi, (word) => (findLibrary(word, 'anybody') ? word : 'x'))
  const tokens = splitName(plain)
  return scanLibraries(tokens).flatMap(({ name, start, end }) => {
    const follows = /^(before|through|prior|versions?)$/.test(tokens[end] ?? '')
    const isPlace = tokens.slice(Math.max(0, start - 2), start).includes('in') || start === 0
    const isMeant = isAmbiguous.has(name) || name === 'linux' ? follows && isPlace : follows || isPlace
    return (isMeant && BY_NAME.get(name)) || []
  })
}
