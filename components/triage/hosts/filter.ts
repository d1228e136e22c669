import type { HostInput } from '@/lib/triage/rules/host-input/host-row'

/** Every word of the filter must be somewhere in the row. */
export function hostMatches(
  { host, ip, product, version, owner, unit, system }: HostInput,
  filter: string,
  details?: string | null,
): boolean {
  if (!filter) return true
  const row = [host, ip, product, version, owner, unit, system, details].join(' ').toLowerCase()
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => row.includes(word))
}

/** With its unit, since units repeat each other's names. */
export function nameHost({ host, unit }: Pick<HostInput, 'host' | 'unit'>): string {
  return unit ? `${host} (${unit})` : host
}
