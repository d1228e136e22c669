import { loadCase, type StoredUnit } from '@/lib/triage/cases/load-case'
import { unitNotInTriage } from '@/lib/triage/cases/parts'
import type { RemovedUnit, TriageCase, UnitCase } from '@/lib/triage/rules/case'
import { classifyReply, lastAnswerAt, type UnitState, unitPart } from '@/lib/triage/rules/units'
import { assess, type Verdict } from '@/lib/triage/rules/verdict/assess'
import { countHosts, type HostCounts } from '@/lib/triage/rules/wording/host-counts'

export interface BoardRow {
  id: string
  name: string
  state: UnitState
  verdict: Verdict
  /** Of the findings that apply to it. */
  answered: number
  asked: number
  hosts: HostCounts
  dueAt: string | null
  /** For how long its answers have been overdue. `null` if none is. */
  lateMinutes: number | null
  lastAnswerAt: string | null
}

export interface Board {
  units: BoardRow[]
  removed: (Pick<BoardRow, 'id' | 'name' | 'state'> & RemovedUnit['removal'])[]
}

export function boardOf(triage: TriageCase, now = new Date()): Board {
  return {
    units: (triage.units ?? []).map((unit) => boardRow(triage, unit, now)),
    removed: (triage.removedUnits ?? []).map((unit) => ({
      id: unit.id,
      name: unit.name,
      state: classifyReply(unit),
      ...unit.removal,
    })),
  }
}

export async function getBoard(runId: string): Promise<Board> {
  return boardOf(await loadCase(runId))
}

export async function loadUnit(
  runId: string,
  unitId: string,
): Promise<{ triage: TriageCase; unit: StoredUnit }> {
  const triage = await loadCase(runId)
  const unit = triage.units?.find(({ id }) => id === unitId)
  if (unit) return { triage, unit }
  throw unitNotInTriage(unitId)
}

export function boardRow(triage: TriageCase, unit: UnitCase, now = new Date()): BoardRow {
  const { id, name, dueAt, questions } = unit
  const state = classifyReply(unit)
  const overdue = dueAt && state !== 'answered' ? now.getTime() - Date.parse(dueAt) : 0
  return {
    id,
    name,
    state,
    verdict: assess(unitPart(triage, unit)).verdict,
    answered: questions.filter(({ answer }) => answer).length,
    asked: questions.filter(({ skipped }) => !skipped).length,
    hosts: countHosts(unit.hosts),
    dueAt,
    lateMinutes: overdue > 0 ? Math.ceil(overdue / 60_000) : null,
    lastAnswerAt: lastAnswerAt(unit),
  }
}
