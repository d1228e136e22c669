import { jsonEqual } from '@/lib/base/json'
import { gatherEvidence } from '@/lib/evidence/matching/evidence'
import type { Claim } from '@/lib/evidence/model/claim'
import type { Host, TriageCase } from './case'
import type { Judge } from './hosts/host-checks'
import { coversVersions, listOwnClaims } from './memory/products'

// What was cleared under a flaw's old description, once that has been corrected or the flaw comes again.

type Described = Pick<TriageCase, 'id' | 'intelligence' | 'facts'>

/** Whether the reasons that people gave for a clearance were about something else. */
export function hasOtherGrounds(before: Described, after: Described): boolean {
  return (before.id !== after.id && !before.id.startsWith('LOCAL-')) || losesCondition(before, after)
}

/** Whether a corrected flaw may now cover something that it did not. Only a proof that it does not gives `false`. */
export function isWidened(before: Described, after: Described): boolean {
  if (hasOtherGrounds(before, after)) return true
  const [earlier, now] = [before, after].map(
    ({ intelligence, facts }) => gatherEvidence(intelligence, facts).claims,
  ) as [Claim[], Claim[]]
  if (now.length === 0)
    return earlier.length > 0 || before.id !== after.id || before.facts.name !== after.facts.name
  return coversMore(earlier, now)
}

/** The same for a flaw that comes again, perhaps under another of its ids. */
export function comesBackWider(before: Described, after: Described): boolean {
  return losesCondition(before, after) || coversMore(listOwnClaims(before), listOwnClaims(after))
}

/** Whoever ruled themselves out by a condition did so by its old words. */
function losesCondition(before: Described, after: Described): boolean {
  const conditions = after.facts.conditions?.split('\n') ?? []
  return before.facts.conditions?.split('\n').some((line) => !conditions.includes(line)) ?? false
}

function coversMore(earlier: Claim[], now: Claim[]): boolean {
  const changed = now.filter((claim) => !earlier.some((each) => jsonEqual(each, claim)))
  return !coversVersions(earlier, changed)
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
