import type { Component } from '@/lib/evidence/model/component'
import { addressKey, listAddresses } from './addresses'
import { findProducts } from './contained/names'
import { identify, identityKey } from './identity/identity'
import { listSpellings } from './identity/spellings'

/** Raise it with any change to names or keys, so that stored keys are made again. */
export const KEYS_VERSION = 5

const MOST_REMEMBERED = 20_000
const known = new Map<string, string[]>()

/** Index terms. A component that a matcher has anything to say about shares one with `matcher.keys`. */
export function keysOf(component: Component): string[] {
  return [
    ...keysOfNames(component),
    ...component.findings.map(findingKey),
    ...listAddresses(component).map(addressKey),
  ]
}

export function keysOfNames(listed: Component): string[] {
  const name = identityKey(listed)
  let keys = known.get(name)
  if (!keys) {
    if (known.size >= MOST_REMEMBERED) known.clear()
    const all = listSpellings(listed).flatMap(({ component }) => {
      const identity = identify(component)
      return [...identity.keys, ...findProducts(component, identity.package).map(productKey)]
    })
    keys = [...new Set(all)]
    known.set(name, keys)
  }
  return keys
}

export function findingKey(id: string): string {
  return `id:${id.toLowerCase()}`
}

/** For a product that is known to hold libraries. */
export function productKey(name: string): string {
  return `holds:${name}`
}
