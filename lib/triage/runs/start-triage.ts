import { startRun } from '@/lib/engine/runs/start-run'
import { getInventory } from '@/lib/evidence/inventory/inventories'
import { readSubject } from '@/lib/evidence/model/ids'
import type { Actor } from '@/lib/platform/accounts/roles'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { readFacts, readNotice } from '@/lib/triage/rules/entered'

/** For a person at a form or a terminal: a typing mistake is refused here, not left as a failed run. */
export async function startTriage(
  actor: Actor,
  input: { text: string; notice?: unknown; facts?: unknown; inventoryIds?: string[]; lang?: string },
  startKey?: string,
): Promise<string> {
  readSubject(input.text)
  readNotice(input.notice)
  readFacts(input.facts ?? {})
  await Promise.all((input.inventoryIds ?? []).map((id) => getInventory(id)))
  return startRun(actor, VULN_TRIAGE, input, startKey)
}
