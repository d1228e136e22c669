import type { SearchHost } from './model'

/** An address or a name as it is compared: without case, port, brackets or the form that maps IPv4 into IPv6. */
export function keyOf(text: string): string {
  const plain = text.trim().toLowerCase()
  const bare = /^\[(.+)\](?::\d+)?$/.exec(plain)?.[1] ?? plain.replace(/^([^:]+):\d+$/, '$1')
  const key = bare.replace(/^::ffff:(?=\d+\.)/, '').replace(/\.$/, '')
  return key.includes(':') && URL.canParse(`http://[${key}]`) ? new URL(`http://[${key}]`).hostname : key
}

/** A ledger's cell may hold several addresses. */
export function splitAddresses(cell: string | null): string[] {
  return (cell ?? '').split(/[\s,;|，；、]+/).filter(Boolean)
}

/**
 * Returns a function that names the host which a record's targets stand for, by address or by name. It
 * tries them in order, and a target that several hosts share settles nothing.
 */
export function createHostJoiner(
  hosts: SearchHost[],
): (...targets: (string | null | undefined)[]) => string | null {
  const names = new Map<string, string | null>()
  for (const { name, addresses } of hosts)
    for (const key of [name, ...addresses].map(keyOf))
      names.set(key, names.has(key) && names.get(key) !== name ? null : name)
  return (...targets) => {
    for (const target of targets) {
      const name = target ? names.get(keyOf(target)) : null
      if (name) return name
    }
    return null
  }
}

/** Whether a target is one of the hosts, also where several share it. */
export function createListedTest(
  hosts: SearchHost[],
): (...targets: (string | null | undefined)[]) => boolean {
  const keys = new Set(hosts.flatMap(({ name, addresses }) => [name, ...addresses].map(keyOf)))
  return (...targets) => targets.some((target) => target && keys.has(keyOf(target)))
}
