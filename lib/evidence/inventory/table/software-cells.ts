import { cleanCell, looksLikeDate, wordOf } from '@/lib/base/tables/cells'
import type { VersionDoubt } from '@/lib/base/tables/sheet'
import { readPlainName } from '@/lib/evidence/matching/identity/plain-name'
import { guessSource } from '@/lib/evidence/matching/identity/source-package'
import { VENDORS } from '@/lib/evidence/matching/identity/vocabulary'
import { given } from '../identifiers'

export interface Software {
  product: string | null
  version: string | null
}

/** Not inside brackets, and not the comma of "Acme, Inc." or of "nginx, 1.24.0". */
const PRODUCT_BREAK =
  /(?:[\r\n;；、|]|[,，](?!\s*(?:v?\d+\.\d|(?:version )?\d\dH\d|version \d|inc\b|ltd\b|llc\b))| [+/&] |(?<=\d)[+/](?=\p{L}{3}[\p{L} -]{0,40}[ /]v?\d+\.))(?![^(（]{0,80}[)）])/iu
const VERSION_BREAK =
  /(?:[\r\n;；、|]|(?<=\d[a-z]?)[,，/](?=\s*v?\d+\.\d)|[,，] | [+/] )(?![^(（]{0,80}[)）])/i
/** A version has a dot, or a v, and may be followed by its update: "8.5 SP1". */
const VERSION =
  /(?<=[\s/@:：=(（_-]|\p{sc=Han}|[a-z]{3})(?:v ?)?(?:\d+:)?\d+(?:\.[\dx*]|u\d)[\w.+~*-]*(?: (?:sp|r|u|p|rc|beta|alpha|update|patch|build|hotfix|hf|cu) ?\d[\w.]*)*|(?<=\s|\p{sc=Han})v\d+(?:r\d\w*)?\b/giu
const LABEL = /(?:\b(?:version|ver\.?|release)|版本号?为?)[\s:：]*$/i
const SHORT_DATE = /^(\d\d?[-/ ][a-z]{3}|[a-z]{3}[-/ ]\d\d|\d\d?-[a-z]{3}-\d\d|\d\d?\. ?[a-z]{3})$/i
const MONTH = /jan|feb|m[aä]r|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]/i
const LONGEST_NAME = 500

/** The products of one cell, with their versions from that cell or from the one beside it. */
export function readSoftware(
  productCell: string,
  versionCell: string,
): { software: Software[]; isUnpaired: boolean } {
  const versions = split(versionCell, VERSION_BREAK).map(given)
  // What follows a dash is a slogan, whose commas part nothing.
  const hasSlogan = / [–—] /.test(productCell) && !/[\r\n]/.test(productCell) && versions.length === 1
  let names = (hasSlogan ? [cleanCell(productCell)] : split(productCell, PRODUCT_BREAK)).filter(given)
  if (names.length === 1 && versions.length > 1 && productCell.split(/[/+]/).length === versions.length) {
    names = split(productCell, /[/+]/)
  }
  if (names.length === 0)
    return {
      software: versions.flatMap((version) => (version ? fromVersionAlone(version) : [])),
      isUnpaired: false,
    }
  if (!versions.some(Boolean)) return { software: names.flatMap(splitNames), isUnpaired: false }
  if (names.length === 1)
    return { software: versions.flatMap((version) => pair(names[0] ?? '', version)), isUnpaired: false }
  if (names.length === versions.length) {
    return { software: names.flatMap((name, at) => pair(name, versions[at] ?? null)), isUnpaired: false }
  }
  const parts = names.flatMap(splitNames)
  const isOneName = versions.length === 1 && mayBeOneName(productCell, parts)
  const whole = isOneName ? pair(cleanCell(productCell), versions[0] ?? null) : []
  return { software: [...whole, ...parts], isUnpaired: true }
}

/** "Veeam Backup & Replication" may be one product. "Apache, MySQL" would read as a MySQL by Apache. */
function mayBeOneName(cell: string, parts: Software[]): boolean {
  const isNamePart = ({ product, version }: Software): boolean =>
    version === null && !VENDORS.has(product?.toLowerCase() ?? '')
  return !/[\r\n;；、，]| [+/] /.test(cell) && parts.every(isNamePart)
}

function split(cell: string, mark: RegExp): string[] {
  return cell.split(mark).map(cleanCell).filter(Boolean)
}

/** "Apache/2.4.6 (CentOS) OpenSSL/1.0.2k" is two products. */
function splitNames(text: string): Software[] {
  const program = readOneProgram(text, null)
  if (program) return [program]
  const found: Software[] = []
  let start = 0
  for (const { 0: version, index } of text.length > LONGEST_NAME ? [] : text.matchAll(VERSION)) {
    const product = tidy(text.slice(start, index).replace(/^\s*[(（][^()（）]*[)）]/, ''))
    const previous = found.at(-1)
    if (/\p{L}/u.test(product)) found.push({ product, version })
    else if (previous) found.push({ product: previous.product, version })
    else continue
    start = index + version.length
  }
  const last = found.at(-1)
  if (!last) return [splitMajor(text)]
  // What follows may be an edition or a patch level, which bears on the version, or another product.
  const rest = tidy(text.slice(start).replace(/^[)）]/, ''))
  if (/^ ?[&+/和及] ?\p{L}{3}/u.test(text.slice(start))) found.push(splitMajor(rest))
  else if (rest) last.version += text.slice(start).replace(/^[)）]/, '')
  return found
}

/** `null` also where the name has another version in it, which may be another product's. */
function readOneProgram(name: string, version: string | null): Software | null {
  if (name.length > LONGEST_NAME) return null
  const program = readPlainName(name, version)
  const product = program?.product ?? name
  // The number in libssl1.1 or java-1.8.0-openjdk is part of a package's name.
  const hasVersion = Boolean(program?.version ?? version)
  if (guessSource(product) && (hasVersion || name.startsWith('lib'))) return program ?? { product, version }
  const inName = /\d+\.\d[\d.]*\d/.exec(name)?.[0]
  const isDisputed = !/[ (]/.test(name) && inName && version && !version.includes(inName)
  if (!program || isDisputed || /\d\.\d/.test(product)) return null
  return program.version === null ? splitMajor(program.product) : program
}

/** "Tomcat 9" has a version; "Windows Server 2019" and "Office 365" are names. */
function splitMajor(text: string): Software {
  const [, product, version] = /^(?!.*windows)(.*\p{L}) (\d\d?[cgi]?)$/iu.exec(text) ?? []
  return product && version ? { product, version } : { product: text, version: null }
}

function tidy(name: string): string {
  return name
    .replace(/^(?:[a-z]:|\.)?[/\\](?:[^/\\\s]+[/\\])+(?=\p{L})|^(\S+) version: (?=\1)/iu, '')
    .replace(/[\s/@:：=(（_,，-]+$/, '')
    .replace(LABEL, '')
    .replace(/^[\s/+&,，)）和及]+|[\s/@:：=(（_,，-]+$/g, '')
}

function namedIn(versionCell: string): Software[] {
  return /^v? ?\d/i.test(versionCell) ? [] : splitNames(versionCell).filter(({ version }) => version)
}

function fromVersionAlone(cell: string): Software[] {
  const named = namedIn(cell)
  return named.length > 0 ? named : [{ product: null, version: cell }]
}

function pair(name: string, cell: string | null): Software[] {
  if (cell === null) return splitNames(name)
  const program = /^v?\d/i.test(cell) && readOneProgram(name, cell)
  if (program) return [program]
  const named = namedIn(cell)
  if (named.length > 0) {
    const [own, other] = [wordOf(name), wordOf(named[0]?.product ?? '')]
    if (other.includes(own)) return named
    if (own.includes(other)) return named.map((each, at) => (at === 0 ? { ...each, product: name } : each))
    return [
      { product: name, version: cell },
      ...named.filter(({ product }) => /\p{L}{3}/u.test(product ?? '')),
    ]
  }
  const version = cell.replace(/^(version|ver\.?|版本号?)[\s:：]*(?=v?\d)/i, '')
  // Beside a build, the number in "Windows 8.1" is part of the name.
  const isWindows = /windows/i.test(name) && /^(6|10)\.\d\.\d{4,5}\b/.test(version) && !/\d\.\d+\./.test(name)
  const [inName, ...others] = /\d\.\d/.test(name) && !isWindows ? splitNames(name) : []
  if (!inName?.version || others.length > 0) return [{ product: name, version }]
  const numbers = (text: string): string => `${text.replace(/^v ?/i, '')}.`
  // Where the two cells disagree both are kept, so that the worse one counts.
  const agrees = numbers(version).startsWith(numbers(inName.version))
  return [{ product: inName.product, version }, ...(agrees ? [] : [inName])]
}

/** What a spreadsheet leaves of a version once it has been saved as text. */
export function doubtOfText(version: string): VersionDoubt | null {
  if (/^\d+,\d+$|^\d([.,]\d+)?E[+-]\d+$|^\d+\.\d*(0{8}|9{8})\d+$/i.test(version))
    return { cause: 'number', readings: [] }
  if (/^v?\d+(\.\d+)+$/i.test(version) && !/^\d\d\.\d\d\.20\d\d$/.test(version)) return null
  const isDayNumber = /^(3[6-9]|4\d)\d{3}$/.test(version)
  const isDate =
    looksLikeDate(version) ||
    (SHORT_DATE.test(version) && MONTH.test(version)) ||
    /^\d+[年月]\d+[月日]$/.test(version)
  return isDate || isDayNumber ? { cause: 'date', readings: [] } : null
}
