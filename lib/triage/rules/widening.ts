import { jsonEqual } from '@/lib/base/json'
import { gatherEvidence } from '@/lib/evidence/matching/evidence'
import { compareWritten, toSpans } from '@/lib/evidence/matching/text/branches'
import type { Claim } from '@/lib/evidence/model/claim'
import type { VersionBound, VersionRange } from '@/lib/evidence/model/version-range'
import type { Host, TriageCase } from './case'
import type { Judge } from './hosts/host-checks'

// What was cleared under a flaw's old description, once that description has been corrected.

type Described = Pick<TriageCase, 'id' | 'intelligence' | 'facts'>

/** Whether the flaw may now cover something that it did not. Only a proof that it does not gives `false`. */
export function isWidened(before: Described, after: Described): boolean {
  if (before.id !== after.id && !before.id.startsWith('LOCAL-')) return true
  // Whoever ruled themselves out by a condition did so by its old words.
  const conditions = after.facts.conditions?.split('\n') ?? []
  if (before.facts.conditions?.split('\n').some((line) => !conditions.includes(line))) return true
  const [earlier, now] = [before, after].map(
    ({ intelligence, facts }) => gatherEvidence(intelligence, facts).claims,
  ) as [Claim[], Claim[]]
  if (now.length === 0)
    return earlier.length > 0 || before.id !== after.id || before.facts.name !== after.facts.name
  return !now.every((claim) => earlier.some((old) => coversClaim(old, claim)))
}

function coversClaim(old: Claim, claim: Claim): boolean {
  const isSameSubject = (['name', 'distribution', 'within', 'isPatchLevel'] as const).every((key) =>
    jsonEqual(old[key] ?? null, claim[key] ?? null),
  )
  if (!isSameSubject || (claim.others === 'affected' && old.others !== 'affected')) return false
  if (claim.affected.length === 0) return old.affected.length === 0
  return (
    claim.affected.every((range) => old.affected.some((outer) => contains(outer, range))) &&
    (old.unaffected ?? []).every((range) => claim.unaffected?.some((outer) => contains(outer, range)))
  )
}

function contains(outer: VersionRange, inner: VersionRange): boolean {
  if (jsonEqual(outer, inner)) return true
  const [[wide], [narrow]] = [toSpans([outer]), toSpans([inner])]
  return Boolean(wide && narrow && reaches(wide.from, narrow.from, -1) && reaches(wide.to, narrow.to, 1))
}

/** Whether `outer` lies at least as far out as `inner`, downwards or upwards. */
function reaches(outer: VersionBound | null, inner: VersionBound | null, direction: 1 | -1): boolean {
  if (!outer || !inner) return !outer
  if (outer.version === inner.version) return outer.inclusive || !inner.inclusive
  // A branch such as 8.x has two ends, and is ordered by the upper one only.
  if (/[x*]/i.test(outer.version + inner.version)) return false
  return (compareWritten(outer.version, inner.version) ?? 0) * direction > 0
}

/** A row that an inventory cleared, under new ranges. The inventory itself may be gone, so the row is judged as it reads. */
export function judgeClearedRow(row: Host, judge: Judge): Host {
  const seen = row.match?.since ?? row.match
  const isCleared = row.status === 'not_affected' || row.status === 'fixed'
  if (!row.match || !isCleared || row.justification) return row
  if (seen?.status !== 'not_affected' || seen.version === null || seen.version !== row.version) return row
  const now = judge(row)
  if (!now || now.status === 'not_affected' || (row.status === 'fixed' && now.status !== 'affected'))
    return row
  const evidence = { ...seen, ...now }
  return { ...row, status: now.status, match: row.match.since ? { ...row.match, since: evidence } : evidence }
}
