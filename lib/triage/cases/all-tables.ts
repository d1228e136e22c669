import { jsonEqual } from '@/lib/base/json'
import { storedQuestion } from '@/lib/engine/questions/store'
import type { Transaction } from '@/lib/platform/db/client'
import type { Host } from '@/lib/triage/rules/case'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import { checkHostCount } from '@/lib/triage/rules/hosts/host-table'
import { placeRows, splitRows, type Tables } from '@/lib/triage/rules/hosts/placement'
import type { UnitTable } from '@/lib/triage/rules/units'
import { storedTriage, storedUnit } from './columns'
import { loadDirectory } from './directory'
import type { PartKey } from './parts'

// All host tables of one triage at once, in a few statements however many units it has. The caller holds the run's lock.

/** The new tables, by unit. `null` is the organisation itself. */
export type ChangedTables = Map<string | null, Host[]>

/** As they are stored, with those of the units that were taken off. */
export async function readTables(tx: Transaction, runId: string): Promise<Tables & { removed: UnitTable[] }> {
  const own = await tx.triage.findUnique({ where: { runId }, select: { hostsJson: true } })
  const rows = await tx.$queryRaw<{ id: string; name: string; json: string; isOff: boolean }[]>`
    SELECT id, name, "hostsJson" AS json, "removalJson" IS NOT NULL AS "isOff"
    FROM "TriageUnit" JOIN "Unit" ON id = "unitId" WHERE "runId" = ${runId} ORDER BY "sentAt", id`
  const read = (wanted: boolean): UnitTable[] =>
    rows
      .filter(({ isOff }) => isOff === wanted)
      .map(({ id, name, json }) => ({ id, name, hosts: storedUnit.hosts.read(json) }))
  return { hosts: own ? storedTriage.hosts.read(own.hostsJson) : [], units: read(false), removed: read(true) }
}

export function findChanges(before: Tables, after: Tables): ChangedTables {
  const earlier = new Map(before.units.map(({ id, hosts }) => [id, hosts]))
  const changed: ChangedTables = new Map()
  if (!jsonEqual(before.hosts, after.hosts)) changed.set(null, after.hosts)
  for (const { id, hosts } of after.units) if (!jsonEqual(earlier.get(id), hosts)) changed.set(id, hosts)
  return changed
}

export async function storeTables(tx: Transaction, runId: string, changed: ChangedTables): Promise<void> {
  for (const hosts of changed.values()) checkHostCount(hosts)
  const own = changed.get(null)
  if (own) {
    const data = { hostsJson: storedTriage.hosts.write(own), hostsVersion: { increment: 1 } }
    await tx.triage.updateMany({ where: { runId }, data })
  }
  const units = [...changed].filter(([id]) => id !== null)
  if (units.length === 0) return
  const [ids, tables] = [units.map(([id]) => id), units.map(([, hosts]) => storedUnit.hosts.write(hosts))]
  await tx.$executeRaw`
    UPDATE "TriageUnit" SET "hostsJson" = given.json, "hostsVersion" = "hostsVersion" + 1
    FROM unnest(${ids}::text[], ${tables}::text[]) AS given(id, json)
    WHERE "runId" = ${runId} AND "unitId" = given.id`
}

/** What placing the triage's hosts would change. */
export async function planPlacement(tx: Transaction, runId: string): Promise<ChangedTables> {
  const { removed, ...before } = await readTables(tx, runId)
  const all = [before, ...before.units, ...removed]
  if (!all.some(({ hosts }) => hosts.some((row) => row.writtenUnit ?? row.unit))) return new Map()
  const isOverruled = before.hosts.some(({ unit, justification }) => unit && justification)
  const circumstances = { leaving: removed, sweeping: isOverruled ? await listJustifications(tx, runId) : [] }
  const after = splitRows(placeRows(before, await loadDirectory(tx), circumstances), before.units)
  const left = removed.map((unit) => ({ ...unit, hosts: unit.hosts.filter((row) => !row.writtenUnit) }))
  return findChanges(
    { ...before, units: [...before.units, ...removed] },
    { ...after, units: [...after.units, ...left] },
  )
}

async function listJustifications(tx: Transaction, runId: string): Promise<string[]> {
  const rows = await tx.question.findMany({ where: { runId, unitId: null }, select: { valuesJson: true } })
  const given = rows.flatMap(({ valuesJson }) => {
    const { finding, justification, hosts } = storedQuestion.values.read(valuesJson) ?? {}
    // A "no" that was taken over from an earlier triage has its justification on each row.
    const named = finding === 'no' && Array.isArray(hosts) ? (hosts as HostInput[]) : []
    return [justification, ...named.map((row) => row.justification)]
  })
  return given.flatMap((text) => (typeof text === 'string' && text.trim() ? text.trim() : []))
}

/** Puts every row in its part's table, and returns the parts that changed. Their questions are the caller's. */
export async function movePlacedRows(tx: Transaction, runId: string): Promise<PartKey[]> {
  const changed = await planPlacement(tx, runId)
  await storeTables(tx, runId, changed)
  return [...changed.keys()].map((unitId) => ({ runId, unitId }))
}
