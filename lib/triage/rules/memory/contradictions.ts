import { wordOf } from '@/lib/base/tables/cells'
import { byVersion } from '@/lib/evidence/matching/decide-version'
import { findClaims, targetOf } from '@/lib/evidence/matching/find-claims'
import { identify } from '@/lib/evidence/matching/identity/identity'
import { listSpellings } from '@/lib/evidence/matching/identity/spellings'
import { BLANK_COMPONENT, type Component } from '@/lib/evidence/model/component'
import { findVendorKey, listVendors } from './products'
import type { Statement } from './statement'

/** Whether a component of the same unit shows that a statement does not hold. */
export function createCheck({
  kind,
  claims,
  names: [name = ''],
}: Statement): (component: Component) => boolean {
  const targets = claims.map(targetOf)
  const isProduct = (listed: Component): boolean =>
    listSpellings(listed).some(({ component }) => {
      const identity = identify(component)
      const found = findClaims(targets, identity, component.product)
      if (found?.relation !== 'same') return false
      const product = identity.names[0]?.words.join('') ?? ''
      return kind !== 'versions' || byVersion(found, product)(component).status !== 'not_affected'
    })
  const isVendors = (component: Component): boolean =>
    [
      ...identify(component).names.flatMap(({ vendors }) => vendors),
      ...listVendors({ name: component.product ?? '', vendor: component.vendor }),
    ].includes(findVendorKey(name))
  return (component) => {
    if (kind === 'name') return wordOf(component.product ?? '') === wordOf(name) && isProduct(component)
    return (kind === 'vendor' && isVendors(component)) || isProduct(component)
  }
}

/** "Affected" by a flaw in several products does not say which one runs, so it counts against a denial of any. */
export function isContradictedBy(statement: Statement, { claims, names, isAffected }: Statement): boolean {
  const isNamed = names.some((each) => wordOf(each) === wordOf(statement.names[0] ?? ''))
  if (statement.kind === 'name' ? !isNamed || !isAffected : statement.kind === 'versions' && !isAffected)
    return false
  const check = createCheck(statement.kind === 'vendor' ? statement : { ...statement, kind: 'product' })
  const seen = [...claims, ...names.map((name) => ({ name, vendor: null }))]
  return seen.some(({ name, vendor }) => check({ ...BLANK_COMPONENT, product: name, vendor }))
}
