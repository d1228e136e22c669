import type { HostInput } from '@/lib/triage/rules/host-input/host-row'

/** Every word of the filter must be somewhere in the row. */
export function hostMatches({ host, ip, product, version, owner }: HostInput, filter: string): boolean {
  if (!filter) return true
  const row = [host, ip, product, version, owner].join(' ').toLowerCase()
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => row.includes(word))
}
