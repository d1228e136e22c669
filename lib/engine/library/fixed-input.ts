import { isObject, type JsonObject } from '@/lib/base/json'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import type { Definition } from '@/lib/workflow/definition'
import type { Change } from './history'

// A trigger's fixed input is for those who can set it. An imported file keeps a copy in its `triggers`.

export const HIDDEN = '[hidden]'

export function triggerFor<Trigger extends { settings: JsonObject }>(
  actor: Actor,
  trigger: Trigger,
): Trigger {
  return hasRole(actor, 'editor') ? trigger : { ...trigger, settings: hiding('input', trigger.settings) }
}

export function definitionFor(actor: Actor, definition: Definition): Definition {
  return hasRole(actor, 'editor') ? definition : hidingInTriggers(definition)
}

/** For a workflow, a revision or a change: whatever holds a definition, operations or both. */
export function revisionFor<Holder extends { definition?: Definition; ops?: Change['ops'] }>(
  actor: Actor,
  holder: Holder,
): Holder {
  if (hasRole(actor, 'editor')) return holder
  const { definition, ops } = holder
  return {
    ...holder,
    ...(definition && { definition: hidingInTriggers(definition) }),
    ...(ops && {
      ops: ops.map((op) => (op.op === 'update_workflow' ? { ...op, set: hidingInTriggers(op.set) } : op)),
    }),
  }
}

function hidingInTriggers<Holder>(holder: Holder): Holder {
  if (!isObject(holder)) return holder
  const { triggers, metadata } = holder
  const hide = (entry: unknown): unknown =>
    Array.isArray(entry) ? entry.map(hide) : isObject(entry) ? hiding('inputs', entry) : entry
  return {
    ...holder,
    ...(triggers !== undefined && { triggers: hide(triggers) }),
    ...(metadata !== undefined && { metadata: hidingInTriggers(metadata) }),
  }
}

/** The names stay, so that a reader can tell that something is fixed. */
function hiding(member: string, holder: JsonObject): JsonObject {
  const input = holder[member]
  if (input == null) return holder
  const hidden = isObject(input) ? Object.fromEntries(Object.keys(input).map((key) => [key, HIDDEN])) : HIDDEN
  return { ...holder, [member]: hidden }
}
