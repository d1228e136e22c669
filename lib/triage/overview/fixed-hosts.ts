import { createHash } from 'node:crypto'
import type { Host, TriageCase } from '@/lib/triage/rules/case'
import { partsOf } from '@/lib/triage/rules/units'

export interface FixedHost {
  /** The same for a host in every triage of one flaw. */
  key: string
  date: string | null
}

/** A host with several rows is fixed when the last of them is. */
export function fixedHostsOf(triage: TriageCase): FixedHost[] {
  const rowsByHost = new Map<string, Host[]>()
  for (const { unit, triage: part } of partsOf(triage)) {
    for (const row of part.hosts) {
      if (row.status === 'not_affected') continue
      const identity = JSON.stringify([triage.id, unit?.id, row.host.toLowerCase(), row.ip])
      rowsByHost.set(identity, [...(rowsByHost.get(identity) ?? []), row])
    }
  }
  return [...rowsByHost]
    .filter(([, rows]) => rows.every(({ status }) => status === 'fixed'))
    .map(([identity, rows]) => ({
      key: createHash('sha256').update(identity).digest('base64url').slice(0, 22),
      date:
        rows
          .flatMap(({ date }) => date ?? [])
          .sort()
          .at(-1) ?? null,
    }))
}
