import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { jsonEqual } from '@/lib/base/json'
import { plugins } from '@/lib/engine/plugins/plugin'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import type { Transaction } from '@/lib/platform/db/client'
import type { RunStatus, Triage, TriageUnit } from '@/lib/platform/db/generated/client'
import { requireActive } from '@/lib/platform/db/lock-run'
import { getTimeZone } from '@/lib/platform/settings/settings'
import type { Host } from '@/lib/triage/rules/case'
import { admitHosts, type HostRules, type Judge, weighHosts } from '@/lib/triage/rules/hosts/host-checks'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { storedTriage } from './columns'
import { createJudge } from './host-judge'
import { noTriage } from './load-case'

// What is stored for each part of a triage. The caller holds the run's lock.

export interface PartKey {
  runId: string
  /** `null` for the organisation itself. */
  unitId: string | null
}

export async function hasTriage(tx: Transaction, runId: string): Promise<boolean> {
  return (await tx.triage.count({ where: { runId } })) > 0
}

/** Answers, hosts and units can still change `late`, after a success, but not after a failure or a cancel. */
export function requireAmendable(status: RunStatus, late = true): void {
  if (!late || status !== 'succeeded') requireActive(status)
}

export async function requireUnit(tx: Transaction, runId: string, unitId: string): Promise<TriageUnit> {
  const where = { runId: lookupKey(runId), unitId: lookupKey(unitId), removalJson: null }
  const found = await tx.triageUnit.findFirst({ where })
  if (found) return found
  throw unitNotInTriage(unitId)
}

export function unitNotInTriage(unitId: string): AppError {
  return new AppError(
    'unit-not-in-triage',
    {
      en: `This triage was not sent to that unit, or the unit was taken off it.`,
      zh: `本次排查未下发给该单位，或该单位已被移出。`,
    },
    { details: { missingId: unitId } },
  )
}

export interface Table {
  /** As they count: each typed version is weighed against the ranges. */
  hosts: Host[]
  version: number
  judge: Judge
}

export async function weighTable(tx: Transaction, part: PartKey): Promise<Table> {
  const [table] = await weighTables(tx, [part])
  return table as Table
}

/** In the order of `parts`, with two statements for all of them. */
export async function weighTables(tx: Transaction, parts: PartKey[]): Promise<Table[]> {
  const runId = { in: [...new Set(parts.map((part) => lookupKey(part.runId)))] }
  const unitIds = [...new Set(parts.flatMap(({ unitId }) => (unitId === null ? [] : lookupKey(unitId))))]
  const triages = await tx.triage.findMany({
    where: { runId },
    select: {
      runId: true,
      vulnerabilityId: true,
      factsJson: true,
      intelligenceJson: true,
      hostsJson: parts.some(({ unitId }) => unitId === null),
      hostsVersion: true,
    },
  })
  const units =
    unitIds.length === 0
      ? []
      : await tx.triageUnit.findMany({
          where: { runId, unitId: { in: unitIds }, removalJson: null },
          select: { runId: true, unitId: true, hostsJson: true, hostsVersion: true },
        })
  const flaws = new Map(triages.map((triage) => [triage.runId, { triage, judge: judgeLazily(triage) }]))
  const ofUnits = new Map(units.map((unit) => [nameOfPart(unit), unit]))
  return parts.map((part) => {
    const flaw = flaws.get(part.runId)
    if (!flaw) throw noTriage()
    const { triage, judge } = flaw
    const row = part.unitId === null ? triage : ofUnits.get(nameOfPart(part))
    if (!row) throw unitNotInTriage(part.unitId ?? '')
    const hosts = weighHosts(storedTriage.hosts.read(row.hostsJson), judge)
    return { hosts, version: row.hostsVersion, judge }
  })
}

/** For a map of parts. */
export function nameOfPart({ runId, unitId }: PartKey): string {
  return `${runId} ${unitId}`
}

/** Most tables are empty, and a flaw's intelligence can be long. */
function judgeLazily(triage: Pick<Triage, 'vulnerabilityId' | 'factsJson' | 'intelligenceJson'>): Judge {
  let judge: Judge | undefined
  return (software) => {
    judge ??= createJudge({
      id: triage.vulnerabilityId,
      intelligence: storedTriage.intelligence.read(triage.intelligenceJson),
      facts: storedTriage.facts.read(triage.factsJson),
    })
    return judge(software)
  }
}

/** A table with the rules that a change to it has to pass. */
export async function readTable(tx: Transaction, part: PartKey): Promise<Table & { rules: HostRules }> {
  const table = await weighTable(tx, part)
  const now = new Date().toISOString()
  return {
    ...table,
    rules: { judge: table.judge, now, today: dayOf(now, await getTimeZone(tx)) },
  }
}

export async function writeTable(tx: Transaction, part: PartKey, hosts: Host[]): Promise<void> {
  const table = await readTable(tx, part)
  await storeRows(tx, part, admitHosts(table.hosts, hosts, table.rules))
}

/** Writes nothing if `update` changes nothing. */
export async function updateTable(
  tx: Transaction,
  part: PartKey,
  update: (hosts: Host[], judge: Judge) => Host[],
): Promise<void> {
  const { hosts, rules } = await readTable(tx, part)
  const after = update(hosts, rules.judge)
  if (!jsonEqual(hosts, after)) await storeRows(tx, part, admitHosts(hosts, after, rules))
}

async function storeRows(tx: Transaction, { runId, unitId }: PartKey, hosts: Host[]): Promise<void> {
  // Whatever a unit calls itself, its rows are its own.
  const rows = unitId === null ? hosts : hosts.map(({ unit: _, ...row }) => row)
  const data = { hostsJson: storedTriage.hosts.write(rows), hostsVersion: { increment: 1 } }
  if (unitId === null) await tx.triage.updateMany({ where: { runId }, data })
  else await tx.triageUnit.updateMany({ where: { runId, unitId }, data })
}

declare module '@/lib/engine/plugins/plugin' {
  interface Plugin {
    /** In each of these triages, something that its report would print has changed. */
    onTriageChanged?(tx: Transaction, runIds: string[]): Promise<void>
  }
}

export async function markChanged(tx: Transaction, ...runIds: string[]): Promise<void> {
  if (runIds.length === 0) return
  await tx.triage.updateMany({
    where: { runId: { in: runIds } },
    data: { changedAt: new Date(), changedUnder: rulesVersion(), digested: false },
  })
  for (const plugin of plugins()) await plugin.onTriageChanged?.(tx, runIds)
}
