import { lookupKey } from '@/lib/base/fields'
import { HIDDEN } from '@/lib/engine/library/fixed-input'
import { db } from '@/lib/platform/db/client'

/** A member of a step's JSON, such as `access_token` or `sessionKey`, with its text. */
export const CREDENTIAL = String.raw`"[\w-]*(?:token|secret|api[_-]?key|session[_-]?key|jwt)":"([^"\\]{12,})"`
/** A token is found by its long pieces, which takes one pass however many tokens a run has. */
const PIECE = /[\w-]{12,}/g

/** Hides the credentials that a step of the run, or of its parent and child runs, got from a service. */
export async function issuedTokenHider(runId: string): Promise<((text: string) => string) | null> {
  const tokens = await db().$queryRaw<{ value: string }[]>`
    WITH root AS (SELECT coalesce("rootId", id) AS id FROM "Run" WHERE id = ${lookupKey(runId)})
    SELECT DISTINCT found[1] AS value
    FROM root JOIN "Run" run ON run.id = root.id OR run."rootId" = root.id
    JOIN "Step" step ON step."runId" = run.id, regexp_matches(step."outputJson", ${CREDENTIAL}, 'gi') AS found`
  const pieces = new Set(tokens.flatMap(({ value }) => value.match(PIECE) ?? []))
  return pieces.size > 0
    ? (text) => text.replace(PIECE, (piece) => (pieces.has(piece) ? HIDDEN : piece))
    : null
}
