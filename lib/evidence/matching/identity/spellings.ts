import { present } from '@/lib/base/text'
import type { Component } from '@/lib/evidence/model/component'
import { isSystemPackage, type Purl, packageNamed, readPurl } from './package'
import { readPlainName } from './plain-name'
import { guessSource, readSourcePackage } from './source-package'

/** A component under a name that advisories may use for it. */
export interface Spelling {
  component: Component
  /** Why it is not simply the component by another name. */
  kinship?: 'source' | 'other-module'
}

/** Most exact first. Names never depend on the version, so that stored keys hold for every version. */
export function listSpellings(listed: Component): [Spelling, ...Spelling[]] {
  const component = respell(listed)
  const purl = component.purl ? readPurl(component.purl) : null
  const found = purl ?? packageNamed(component.product ?? '')
  if (found?.ecosystem === 'golang') return spellGoModule(component, found.name, purl?.version ?? null)
  if (found && !isSystemPackage(found.ecosystem)) return [{ component }]
  const [first, ...rest] = listSources(component, purl)
  return first ? [first, ...rest, { component }] : [{ component }]
}

function respell(component: Component): Component {
  const { product, purl, version } = component
  const plain = product && !purl && readPlainName(product, version)
  return plain ? { ...component, ...plain } : component
}

function withoutGoPrefix(version: string | null): string | null {
  return version?.replace(/^go ?(?=\d)/i, '') ?? null
}

/** Distributions build many packages from one source, and their advisories name only that. */
function listSources(component: Component, purl: Purl | null): Spelling[] {
  const name = purl?.name ?? component.product ?? ''
  // Headers and tools are built from the kernel's source, and say nothing of the kernel that runs.
  if (/^(linux|kernel)-(libc-dev|headers|devel|tools|doc)|^(python3?-)?perf$|^bpftool$/.test(name)) return []
  const stated = component.source ?? readSourcePackage(purl?.qualifiers.upstream)
  const guessed = guessSource(name)
  const own = component.version ?? purl?.version ?? null
  const sources = [stated, guessed && guessed !== stated?.name ? { name: guessed, version: null } : null]
  return sources.flatMap((source): Spelling[] => {
    if (!source || (source.name === name && !source.version)) return []
    // A package may be numbered apart from its source: perl-Errno 1.28 comes from perl 5.26.
    const version = !source.version || isSameRelease(own, source.version) ? own : source.version
    if (source.name === name && version === own) return []
    const { upstream: _, epoch, ...rest } = purl?.qualifiers ?? {}
    const qualifiers = { ...rest, ...(epoch && version === own && { epoch }) }
    const renamed = purl && writePurl({ ...purl, name: source.name, version, qualifiers })
    const changed = { product: source.name, version, purl: renamed, cpe: null, vendor: null }
    return [{ component: { ...component, ...changed }, kinship: 'source' }]
  })
}

function isSameRelease(binary: string | null, source: string): boolean {
  const bare = (version: string): string => `${version.replace(/^\d+:/, '')}-`
  return bare(binary ?? '').startsWith(bare(source))
}

/** `encodeURIComponent` throws on half a surrogate pair. */
const encode = (text: string): string => encodeURIComponent(text.toWellFormed())

function writePurl({ ecosystem, namespace, name, version, qualifiers }: Purl): string {
  const path = present([namespace, name]).map(encode).join('/')
  const query = new URLSearchParams(qualifiers as Record<string, string>).toString()
  return `pkg:${ecosystem}/${path}${version ? `@${encode(version)}` : ''}${query && `?${query}`}`
}

const GO_ITSELF =
  /^(go|golang|toolchain|cmd(\/.*)?|(golang\.org|go\.dev)\/toolchain|github\.com\/golang\/go)$/
const STANDARD_LIBRARY =
  /^(std|stdlib|(archive|compress|crypto|database|encoding|go|html|image|io|math|mime|net|os|path|regexp|runtime|syscall|text)(\/.+)?)$/
const MAJOR = /\/v([2-9]|[1-9]\d+)$/
/** On these sites a module's path has at least an owner and a name. */
const FORGE = /^(github\.com|gitlab\.com|bitbucket\.org|gitee\.com|golang\.org)\//
const MAJORS = ['2', '3', '4', '5', '6', '7', '8', '9']
const MOST_PARENTS = 5

/** Inventories give a package for its module, and leave out or add the suffix of a major version. */
function spellGoModule(component: Component, path: string, inPurl: string | null): [Spelling, ...Spelling[]] {
  const version = withoutGoPrefix(component.version ?? inPurl)
  const as = (name: string): Spelling => {
    const purl = `pkg:golang/${name}${inPurl && version ? `@${encode(version)}` : ''}`
    return { component: { ...component, product: name, version, purl } }
  }
  if (GO_ITSELF.test(path)) return [as('stdlib'), as('toolchain'), as(path)]
  if (STANDARD_LIBRARY.test(path)) return [as('stdlib'), as(path)]

  const base = path.replace(MAJOR, '')
  const major = /^v?([2-9]|[1-9]\d+)\./.exec(version ?? '')?.[1]
  const parts = base.split('/')
  const shortest = Math.max(FORGE.test(path) ? 3 : 2, parts.length - MOST_PARENTS)
  const parents = parts.map((_, at) => parts.slice(0, at)).filter(({ length }) => length >= shortest)
  // A tool lists modules, and one module's path may start with another's.
  const modules = component.purl ? [] : parents.reverse().map((each) => each.join('/'))
  const kin = base === path ? modules : [base, ...modules]
  const related = (name: string): Spelling => ({ ...as(name), kinship: 'other-module' })
  if (base !== path) return [{ component }, ...kin.map(related)]
  const suffixed = (version === null ? MAJORS : present([major])).map((each) => `${path}/v${each}`)
  // From version 2 on the suffix is part of the path, unless the version says that the module does without.
  const [own] = major && !version?.endsWith('+incompatible') ? suffixed : []
  return own
    ? [as(own), { component }, ...kin.map(related)]
    : [{ component }, ...[...suffixed, ...kin].map(related)]
}
