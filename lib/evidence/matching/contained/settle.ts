import { sentences } from '@/lib/base/text'
import type { Component, Match } from '@/lib/evidence/model/component'
import { HostIndex } from '@/lib/evidence/model/host-index'
import { ownerKey } from '@/lib/evidence/model/unit-names'
import type { Library } from './table'

/** A component is flawed libraries itself, or holds one. `null` is a flawed package that is no library. */
export type Role = { lists: (Library | null)[] } | { library: Library | null; copy: 'own' | 'host' }

export interface Judged {
  match: Match
  role?: Role
}

const ANOTHER_COPY = {
  en: 'The version listed for this host is not affected, but may be another copy.',
  zh: '台账为该主机登记的版本不受影响，但未必是这一份。',
}

/**
 * The components that match. Where a host lists the library itself, that is the copy which its system and
 * services use, so they raise no doubt. A product's own copy may be another, unless an SBOM lists every copy.
 */
export function settleCopies<Item extends Component>(
  components: Item[],
  judge: (component: Component) => Judged | null,
  isInSbom: (item: Item) => boolean,
): (Item & Match)[] {
  const judged = components.flatMap((item) => {
    const result = judge(item)
    return result ? [{ item, ...result }] : []
  })
  const hosts = new HostIndex<Pick<Component, 'host' | 'ip' | 'unit'> & { copies: typeof judged }>()
  const hasHolders = judged.some(({ role }) => role && 'copy' in role)
  for (const each of hasHolders ? judged : []) {
    if (!each.role || !('lists' in each.role)) continue
    const [known] = hosts.findOwned(each.item)
    const { host, ip, unit } = each.item
    if (known) known.copies.push(each)
    else hosts.add({ host, ip, unit, copies: [each] })
  }
  return judged.flatMap(({ item, match, role }) => {
    if (!role || 'lists' in role) return { ...item, ...match }
    // A name that several hosts share does not say whose copy is listed.
    const [host, another] = hosts.find(item)
    const isOthers = host?.unit && item.unit && ownerKey(host) !== ownerKey(item)
    const copies = (another || isOthers ? [] : (host?.copies ?? [])).filter(
      (each) => each.role && 'lists' in each.role && each.role.lists.includes(role.library),
    )
    if (copies.length === 0) return { ...item, ...match }
    // Native code is linked in where no SBOM tool sees it.
    const isEveryCopy =
      role.library?.layer === 'application' && isInSbom(item) && copies.some((each) => isInSbom(each.item))
    if (role.copy === 'host' || isEveryCopy) return []
    const isCleared = copies.every((each) => each.match.status === 'not_affected')
    return { ...item, ...match, reason: sentences(match.reason, isCleared && ANOTHER_COPY) }
  })
}
