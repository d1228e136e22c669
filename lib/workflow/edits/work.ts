import { renameAnswerField } from '../analysis/rename'
import type { Definition } from '../definition'
import { freeName } from '../free-name'
import { placer } from '../placing'
import { applyOps } from './apply'
import { opsBetween } from './diff'
import { type Clash, carried, type Decide, mergeDefinitions } from './merge'
import { itemsOf, same } from './merge-values'
import type { Op } from './ops'
import { idsOf, type Renames, renamesIn, renaming, traced, withRoom } from './renames'

/** One person's unsaved changes to a stored definition. */
export interface Work {
  stored: Definition
  /** What the person sees. */
  mine: Definition
  /** Stored ids to those in `mine`. */
  renamed: Renames
  /** What `mine` was made from, under its ids: `stored`, except where the two clash. */
  base: Definition
  clashes: Clash[]
  /** The person's changes of id since the work was last sent. */
  trail: Renames[]
}

export function untouched(stored: Definition): Work {
  return { stored, mine: stored, base: stored, renamed: new Map(), clashes: [], trail: [] }
}

/** The operations that store it. */
export function opsOf({ stored, renamed, mine }: Work): Op[] {
  const { definition, ops } = renaming(stored, renamed)
  return [...ops, ...opsBetween(definition, mine)]
}

/** What is stored, under the person's ids. */
export function theirsIn({ stored, renamed }: Work): Definition {
  return renaming(stored, renamed).definition
}

/** Throws if the operations do not apply. */
export function edited(work: Work, ops: Op[]): Work {
  return replaced(work, applyOps(work.mine, ops), renamesIn(ops))
}

/** Puts `mine` in place of what the person saw, whose ids have changed by `steps`. */
export function replaced(work: Work, mine: Definition, steps: Renames[]): Work {
  const next = steps.reduce(following, { ...work, mine })
  return work.clashes.length > 0 ? settled(next) : next
}

function following(work: Work, step: Renames): Work {
  if (step.size === 0) return work
  const moves = withRoom(work.base, step, work.mine)
  const shown = [...idsOf(work.stored)].map((id): [string, string] => {
    const before = work.renamed.get(id) ?? id
    return [id, moves.get(before) ?? before]
  })
  const next = { ...work, renamed: changing(shown), trail: [...work.trail, moves] }
  return { ...next, base: work.clashes.length > 0 ? renaming(work.base, moves).definition : theirsIn(next) }
}

/** Merges what is stored into it, and lists the clashes that `decide` leaves. */
export function settled(work: Work, decide?: Decide): Work {
  return { ...work, ...mergeDefinitions([work.base, work.mine, theirsIn(work)], decide) }
}

/** Once the server has stored `ops`, which were the work as it was last sent. */
export function accepted(work: Work, ops: Op[]): Work {
  const stored = applyOps(work.stored, ops)
  const shown = [...idsOf(stored)].map((id): [string, string] => [id, traced(id, work.trail) ?? id])
  const next = { ...work, stored, renamed: withRoom(stored, changing(shown), work.mine), trail: [] }
  if (work.clashes.length === 0) return { ...next, base: theirsIn(next) }
  return settled({ ...next, base: carried(theirsIn(work), theirsIn(next), work.base) })
}

export interface Rebased {
  work: Work
  /** Every id that changed in what the person sees. */
  moves: Renames
  /** The ids and answer keys of the person's choosing that had to give way. */
  yielded: Renames
}

/**
 * Moves the work onto a newer `stored`, whose ids have changed by `steps`. With `own`, the change is
 * this same work, sent from another page, so its new nodes are not someone else's.
 */
export function rebased(work: Work, stored: Definition, steps: Renames[], own = false): Rebased {
  const origins = new Map([...idsOf(work.stored)].map((id) => [traced(id, steps), id]))
  const [moves, yielded] = [new Map<string, string>(), new Map<string, string>()]
  const [claimed, aliased] = [new Set<string>(), new Map<string, string>()]
  const deleted = new Set(work.clashes.map(({ node, deletedBy }) => deletedBy === 'theirs' && node?.id))
  for (const node of stored.nodes) {
    const [{ id }, origin] = [node, origins.get(node.id)]
    const alias = origin === undefined ? undefined : work.renamed.get(origin)
    if (alias !== undefined && origin === id) {
      aliased.set(id, alias)
      continue
    }
    claimed.add(id)
    if (origin !== undefined) moves.set(alias ?? origin, id)
    // A deletion that was undone brings back the same node.
    else if (own || (deleted.has(id) && work.base.nodes.some((old) => same(old, node)))) moves.set(id, id)
    if (alias !== undefined && alias !== id) yielded.set(alias, id)
  }
  const [shown, taken] = [idsOf(work.mine), idsOf(work.base, work.mine, stored)]
  for (const id of idsOf(work.base, work.mine)) {
    if (moves.has(id) || !claimed.has(id)) continue
    const to = freeName(id, taken)
    taken.add(to)
    moves.set(id, to)
    if (shown.has(id)) yielded.set(id, to)
  }
  const changed = changing([...moves])
  const moved: Work = {
    ...work,
    stored,
    renamed: changing([...aliased].map(([id, alias]) => [id, changed.get(alias) ?? alias])),
    base: renaming(work.base, changed).definition,
    mine: renaming(work.mine, changed).definition,
  }
  const theirs = theirsIn(moved)
  const parted = own ? { mine: moved.mine, keys: [] } : partNewFields(moved.base, moved.mine, theirs)
  const merged = settled({ ...moved, mine: parted.mine })
  return {
    work: { ...merged, mine: besideNewcomers(merged.mine, moved.base, theirs) },
    moves: changed,
    yielded: new Map([...yielded, ...parted.keys]),
  }
}

/** Two people who add a node after the same one put them in the same place. */
function besideNewcomers(mine: Definition, base: Definition, theirs: Definition): Definition {
  const [old, known] = [idsOf(base), idsOf(base, theirs)]
  if (known.size === old.size) return mine
  const place = placer(theirs.nodes.filter(({ id }) => !old.has(id)))
  return { ...mine, nodes: mine.nodes.map((node) => (known.has(node.id) ? node : place(node))) }
}

function changing(pairs: [string, string][]): Renames {
  return new Map(pairs.filter(([from, to]) => from !== to))
}

/** Where both sides gave a question a new answer field under one key, mine gets another, with what reads it. */
function partNewFields(
  base: Definition,
  mine: Definition,
  theirs: Definition,
): { mine: Definition; keys: [string, string][] } {
  const [before, others] = [base, theirs].map(
    ({ nodes }) => new Map(nodes.map((node) => [node.id, node.fields])),
  )
  const parted = { mine, keys: [] as [string, string][] }
  for (const { id, type, fields } of mine.nodes) {
    if (type !== 'ask' || fields === before?.get(id)) continue
    const [b, m, t] = [before?.get(id), fields, others?.get(id)].map(itemsOf)
    if (!b || !m || !t) continue
    const taken = new Set([...b.keys(), ...m.keys(), ...t.keys()])
    for (const [key, field] of m) {
      if (b.has(key) || !t.has(key) || same(field, t.get(key))) continue
      const to = freeName(key, taken)
      taken.add(to)
      parted.mine = renameAnswerField(parted.mine, id, key, to)
      parted.keys.push([`${id}.values.${key}`, `${id}.values.${to}`])
    }
  }
  return parted
}
