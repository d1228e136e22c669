import { createHash } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import type { Language } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { inPool, SHORT_TEXT } from '@/lib/platform/pool/pool'
import { getTimeZone } from '@/lib/platform/settings/settings'
import type { Host } from '@/lib/triage/rules/case'
import { openVex } from '@/lib/triage/rules/exchange/openvex'
import { scopeOf } from '@/lib/triage/rules/exchange/row-key'
import { applyRows, type RowChange, type SheetResult } from '@/lib/triage/rules/exchange/sheet-in'
import { readHostText } from '@/lib/triage/rules/host-input/read-hosts'
import { listParts } from '@/lib/triage/rules/units'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { fileStem } from '@/lib/triage/rules/wording/name'
import { getDueDays, getLetterhead } from '@/lib/triage/settings'
import { followUp } from './follow-up'
import { loadCase, type StoredCase } from './load-case'
import { markChanged, type PartKey, readTable, requireAmendable, writeTable } from './parts'

// The host table as files, out and back.

interface File {
  fileName: string
  bytes: Uint8Array
}

export async function exportHostSheet(runId: string, language: Language): Promise<File> {
  const [triage, timeZone, dueDays] = await Promise.all([loadCase(runId), getTimeZone(), getDueDays()])
  const startDay = dayOf(triage.startedAt, timeZone)
  const bytes = await inPool('writeHostSheet', [triage, { language, startDay, dueDays }])
  return { fileName: `${nameOf('hosts', triage, timeZone)}.xlsx`, bytes }
}

export interface SheetPreview extends SheetResult {
  changes: RowChange[]
  /** Stands for these changes to the tables as they are now. An import that names it makes no others. */
  basis: string
}

interface SheetOptions {
  /** Also if the run has succeeded. */
  late?: boolean
  basis?: string
}

interface SheetPlan extends SheetPreview {
  tables: { part: PartKey; hosts: Host[]; changed: Host[] }[]
}

/** What importing a returned sheet would do. Nothing is written. */
export async function previewHostSheet(
  actor: Actor,
  runId: string,
  file: File,
  { late = false }: SheetOptions = {},
): Promise<SheetPreview> {
  requireRole(actor, 'analyst')
  const plan = await readHostSheet(runId, file)
  const { status } = await db().run.findUniqueOrThrow({ where: { id: runId }, select: { status: true } })
  requireAmendable(status, late)
  const { tables: _, ...preview } = await plan(db())
  return preview
}

/** Each row goes to its own part's table. */
export async function importHostSheet(
  actor: Actor,
  runId: string,
  file: File,
  { late = false, basis: previewed }: SheetOptions = {},
): Promise<SheetResult> {
  requireRole(actor, 'analyst')
  const plan = await readHostSheet(runId, file)
  return db().$transaction(async (tx) => {
    requireAmendable(await lockRun(tx, runId), late)
    const { tables, basis, changes: _, ...result } = await plan(tx)
    if (previewed !== undefined && previewed !== basis) {
      throw new AppError('hosts-changed', {
        en: 'The host table has changed since the preview, so nothing was imported. Preview the file again.',
        zh: '预览之后主机表已被更新，本次未导入。请重新预览该文件。',
      })
    }
    for (const { part, hosts } of tables) {
      await writeTable(tx, part, hosts)
      await followUp(tx, part)
    }
    const changed = tables.flatMap(({ part: { unitId }, changed: rows }) =>
      rows.map(({ match: _match, ...row }) => ({ ...row, ...(unitId && { unitId }) })),
    )
    await audit(tx, actor, 'triage.sheet-returned', runId, { fileName: file.fileName, changed })
    if (tables.length > 0) await markChanged(tx, runId)
    return result
  })
}

/** Reads the file before any lock is taken, and returns the step that holds it against the tables. */
async function readHostSheet(runId: string, file: File): Promise<(tx: Transaction) => Promise<SheetPlan>> {
  const triage = await loadCase(runId)
  const all = listParts(triage)
  const { id } = triage
  const units = all.flatMap(({ unit }) => unit ?? [])
  const known = all.reduce((sum, part) => sum + part.triage.hosts.length, 0)
  const { parts, problems } = await inPool('readHostSheet', [file.bytes, { id, units, known }])
  return async (tx) => {
    const plan: Omit<SheetPlan, 'basis'> = {
      ...{ updated: 0, added: 0, unchanged: 0, changes: [], tables: [] },
      problems,
    }
    const basis = createHash('sha256')
    for (const { unit, rows } of parts) {
      const part = { runId, unitId: unit?.id ?? null }
      const table = await readTable(tx, part)
      const { hosts, changes, ...taken } = applyRows(scopeOf(id, unit), table, rows)
      for (const key of ['updated', 'added', 'unchanged'] as const) plan[key] += taken[key]
      plan.problems = plan.problems.concat(taken.problems)
      plan.changes = plan.changes.concat(
        changes.map((change) => ({ ...change, unit: unit?.name ?? change.unit })),
      )
      basis.update(JSON.stringify([part, table.version, changes]))
      const changed = hosts.filter((host, index) => host !== table.hosts[index])
      if (changed.length > 0) plan.tables.push({ part, hosts, changed })
    }
    const unlisted = plan.problems.length - LIMITS.rowsListed
    const listed = unlisted > 0 && { problems: plan.problems.slice(0, LIMITS.rowsListed), unlisted }
    return { ...plan, ...listed, basis: basis.digest('hex') }
  }
}

export async function exportOpenVex(runId: string): Promise<File> {
  const [triage, { name, englishName, timeZone }] = await Promise.all([loadCase(runId), getLetterhead()])
  const author = `${triage.test ? '[TEST] ' : ''}${englishName ?? name ?? 'Unnamed organisation'}`
  const document = openVex(triage, { author, at: asOf(triage) })
  return {
    fileName: `${nameOf('vex', triage, timeZone)}.openvex.json`,
    bytes: Buffer.from(`${JSON.stringify(document, null, 2)}\n`),
  }
}

function asOf({ closedAt }: StoredCase): string {
  return closedAt ?? new Date().toISOString()
}

function nameOf(kind: string, triage: StoredCase, timeZone: string): string {
  return `${triage.test ? 'TEST_' : ''}vul_${kind}_${fileStem(triage.id, dayOf(asOf(triage), timeZone))}`
}

export async function readPastedHosts(
  text: string,
  evidentHost?: string,
): Promise<ReturnType<typeof readHostText>> {
  return text.length <= SHORT_TEXT
    ? readHostText(text, evidentHost)
    : inPool('readHostText', [text, evidentHost])
}
