import { z } from 'zod'
import { plainLine } from '@/lib/base/fields'
import { LIMITS } from '@/lib/base/limits'
import { parseWith } from '@/lib/base/parse-with'
import { listInventories } from '@/lib/evidence/inventory/inventories'
import { OWN_UNIT, ownerKey, unitKey } from '@/lib/evidence/model/unit-names'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { loadDirectory } from '@/lib/triage/cases/directory'
import { findNearUnits } from '@/lib/triage/rules/hosts/unit-directory'
import type { UnitName } from '@/lib/triage/rules/units'
import { changeUnits, listUnits, nameIsListed, storeAlias, storeUnits, unitNotFound } from './units'

// The names that inventories give to units, where the list of units does not have them.

export interface WrittenName {
  name: string
  /** Summed over the inventories that have it. */
  hosts: number
  /** A unit's id, `own` for the organisation itself, or `null` until someone says. */
  means: string | null
  /** While it is unresolved: the listed units with a like name, likeliest first. */
  near: UnitName[]
}

export const resolutionSchema = z.strictObject({
  names: z
    .array(
      z.strictObject({
        name: plainLine,
        means: plainLine
          .nullable()
          .describe(
            'A unit’s id, `own` for the organisation itself, `new` to add it as a unit, or `null` to forget.',
          ),
      }),
    )
    .min(1)
    .max(4 * LIMITS.units),
})

/** The unresolved ones first. Finding near names takes time, so a caller that only counts goes without. */
export async function listWrittenNames({
  inventoryId,
  proposes = true,
}: {
  inventoryId?: string
  proposes?: boolean
} = {}): Promise<WrittenName[]> {
  const [inventories, units, directory] = await Promise.all([
    listInventories(),
    listUnits(),
    loadDirectory(db()),
  ])
  const listed = units.map(({ id, name }) => ({ id, name }))
  const [ids, keys] = [new Set(listed.map(({ id }) => id)), new Set(listed.map(({ name }) => unitKey(name)))]
  const names = new Map<string, WrittenName>()
  const wanted = inventories.filter(({ id }) => inventoryId === undefined || id === inventoryId)
  for (const { name, hosts } of wanted.flatMap((inventory) => inventory.units)) {
    const key = ownerKey({ unit: name })
    if (key === '' || keys.has(key)) continue
    const found = directory(name)
    const means = found === null ? 'own' : found && ids.has(found.id) ? found.id : null
    const known = names.get(key) ?? {
      name,
      hosts: 0,
      means,
      near: means || !proposes ? [] : findNearUnits(name, listed),
    }
    names.set(key, { ...known, hosts: known.hosts + hosts })
  }
  return [...names.values()].sort((a, b) => Number(a.means !== null) - Number(b.means !== null))
}

/** It is remembered for every inventory, and the hosts that triages have taken already follow it. */
export async function resolveNames(actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const { names } = parseWith(resolutionSchema, input)
  await changeUnits(actor, async (tx) => {
    const units = await tx.unit.findMany({ where: { archived: false }, select: { id: true, key: true } })
    const added = new Map<string, string>()
    for (const { name, means } of names) {
      const key = ownerKey({ unit: name })
      const listed = units.find((unit) => unit.key === key)
      if (listed && (means === 'new' || means === listed.id)) continue
      if (listed || key === '') throw nameIsListed(name)
      if (means === null || means === 'new') await tx.unitAlias.deleteMany({ where: { key } })
      else if (means === 'own') await storeAlias(tx, name, null)
      else if (units.some(({ id }) => id === means)) await storeAlias(tx, name, means)
      else throw unitNotFound(means)
      if (means === 'new') added.set(key, name)
    }
    const entries = [...added.values()].map((name) => ({ name, email: null, contact: null }))
    if (entries.length > 0) await storeUnits(tx, actor, entries)
    await audit(tx, actor, 'units.names-resolved', 'units', names)
  })
}

/** What to write on all hosts of an inventory for one unit, which is given by its id or its name, or as `own`. */
export async function nameOwner(given: string): Promise<string> {
  const units = await listUnits()
  const meant = given === 'own' ? null : (await loadDirectory(db()))(given)
  const unit = units.find(({ id }) => id === given || id === meant?.id)
  if (unit || meant === null) return unit?.name ?? OWN_UNIT
  throw unitNotFound(given)
}
