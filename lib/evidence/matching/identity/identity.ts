import type { Component } from '@/lib/evidence/model/component'
import { readCpe } from './cpe'
import { guessesOf, listInitials, wordsAfter } from './guesses'
import { isDistinctive, keysOfName, type Name, nameOf, namesOf } from './name'
import { isLibrary, namesOfPackage, type Package, packageNamed, readPurl } from './package'

/** What a component is, whatever its version. */
export interface Identity {
  package: Package | null
  names: Name[]
  /** What a typed name may also mean. */
  guesses: Name[]
  /** What a long name may be shortened to. */
  initials: Name[]
  /** Products that may stand after the version. */
  others: Name[]
  keys: string[]
}

type Named = Pick<Component, 'vendor' | 'product' | 'version' | 'purl' | 'cpe' | 'source'>

/** The qualifier that names a source package. */
const UPSTREAM = /(?:^|&)upstream=([^&]*)/i

/** Equal for components that go by the same names. */
export function identityKey({ vendor, product, version, purl, cpe, source }: Named): string {
  const [path = '', qualifiers] = purl?.split('?') ?? []
  const end = path.lastIndexOf('@')
  const unversioned = end > path.lastIndexOf('/') ? path.slice(0, end) : path
  const upstream = qualifiers && UPSTREAM.exec(qualifiers)?.[1]
  return [vendor, product, unversioned, upstream, cpe, source?.name, wordsAfter(version)].join('\n')
}

export function identify({ vendor, product, version, purl: purlText, cpe: cpeText }: Named): Identity {
  const purl = purlText ? readPurl(purlText) : null
  const found = purl ?? (product ? packageNamed(product) : null)
  const names = found ? namesOfPackage(found) : []
  // Scanners guess a library's CPE from its name, and would make log4j-api into Log4j.
  if (!isLibrary(found?.ecosystem)) {
    // The one version beside "Nginx & Tomcat" is not known to be either's, so that stays one name.
    const name = product?.replace(' & ', ' ')
    if (name && name !== found?.name) names.push(...namesOf(name, found ? null : vendor))
    const cpe = cpeText ? readCpe(cpeText) : null
    if (cpe) names.push(nameOf(cpe.product, found ? null : cpe.vendor))
  }
  const named = names.filter((name) => name.words.length + name.chinese.length + name.vendors.length > 0)
  const guesses = product && !found ? guessesOf(product, vendor) : []
  const initials = product && !found ? listInitials(product, vendor) : []
  const others = (wordsAfter(version).match(/\w+/g) ?? [])
    .map((word) => nameOf(word, null))
    .filter(isDistinctive)
  const keys = [...named, ...guesses, ...initials, ...others].flatMap(keysOfName)
  return {
    package: found && { ecosystem: found.ecosystem, name: found.name },
    names: named,
    guesses,
    initials,
    others,
    keys: [...new Set(keys)],
  }
}
