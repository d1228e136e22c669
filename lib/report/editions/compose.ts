import { AppError } from '@/lib/base/errors'
import type { Language, Phrase } from '@/lib/base/language'
import { fold, listOf, sentences } from '@/lib/base/text'
import type { Actor } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import type { ComposedReport, Placeholder } from '@/lib/report/compose/assemble'
import type { PreviousEdition } from '@/lib/report/compose/edition'
import { formatDocumentNumber } from '@/lib/report/compose/frame'
import { composeReport } from '@/lib/report/compose/report'
import { snapshotTriage } from '@/lib/report/compose/snapshot'
import { runReportGates } from '@/lib/report/files/report-gates'
import { loadCase } from '@/lib/triage/cases/load-case'
import type { TriageCase } from '@/lib/triage/rules/case'
import { getLetterhead } from '@/lib/triage/settings'
import { type GateResult, passes } from '@/lib/workflow/gate-result'
import { changesBetween } from './changes'
import { type Basis, type StoredEdition, storedEdition } from './edition'

const MISSING: Record<Placeholder, Phrase> = {
  organisation: { en: 'the organisation’s name (letterhead)', zh: '单位名称（发文设置）' },
  numberPrefix: { en: 'the number prefix (letterhead)', zh: '发文代字（发文设置）' },
  signer: { en: 'the signer (letterhead)', zh: '签发人（发文设置）' },
  contact: { en: 'the contact (letterhead)', zh: '联系人及电话（发文设置）' },
  serial: { en: 'the document number', zh: '发文顺序号' },
  recipient: { en: 'the recipient', zh: '主送机关' },
  copyNumber: { en: 'the copy number', zh: '份号' },
  nextSteps: { en: 'the next steps', zh: '下一步工作' },
}

interface Issue {
  serial: number
  at: string
}

export async function loadCurrentBasis(runId: string): Promise<Basis> {
  const [triage, letterhead, { workflowId: id, revision }] = await Promise.all([
    loadCase(runId),
    getLetterhead(),
    db().run.findUniqueOrThrow({ where: { id: runId }, select: { workflowId: true, revision: true } }),
  ])
  return { asOf: new Date().toISOString(), workflow: { id, revision }, triage, letterhead }
}

/** A draft follows the triage. From submission on, an edition keeps what it was submitted with. */
export async function loadBasis({ basisJson, runId }: StoredEdition): Promise<Basis> {
  return storedEdition.basis.read(basisJson) ?? loadCurrentBasis(runId)
}

/** Without a number, the edition is marked as a draft. The `triage` that it returns has the edition's wording. */
export async function composeEdition(
  stored: StoredEdition,
  { letterhead, asOf, triage: findings }: Basis,
  issue: Issue | null,
): Promise<ComposedReport & { triage: TriageCase }> {
  const { language, kind, wording, sequence } = stored
  const triage = { ...findings, report: { ...wording, serial: issue?.serial ?? null } }
  const previous = await comparePrevious(stored, findings)
  const edition = { kind, sequence, issuedAt: issue?.at ?? null, previous }
  return { ...composeReport({ ...snapshotTriage(triage), letterhead, language, asOf, edition }), triage }
}

async function comparePrevious(
  { runId, sequence }: StoredEdition,
  triage: TriageCase,
): Promise<PreviousEdition | null> {
  const last = await db().edition.findUnique({
    where: { runId_sequence: { runId, sequence: sequence - 1 } },
    omit: { bytes: true, modelJson: true, gatesJson: true },
  })
  if (!last?.basisJson || last.numberSerial === null) return null
  const number = formatDocumentNumber(fold(last.numberPrefix ?? ''), last.numberYear, last.numberSerial)
  const before = storedEdition.basis.read(last.basisJson).triage
  return {
    kind: last.kind,
    number: number[last.language as Language],
    changes: changesBetween(before, triage, storedEdition.findings.read(last.findingsJson)),
  }
}

/** The file as it would be issued. It is refused while a × prints in it, or a gate does not pass. */
export async function renderCheckedEdition(
  actor: Actor,
  edition: StoredEdition,
  basis: Basis,
  issue: Issue,
): Promise<Pick<ComposedReport, 'fileName' | 'model'> & { bytes: Uint8Array; gates: GateResult[] }> {
  const { fileName, model, placeholders, triage } = await composeEdition(edition, basis, issue)
  if (placeholders.length > 0) {
    const { zh, en } = listOf(placeholders.map((each) => MISSING[each]))
    throw new AppError('report-incomplete', { en: `The report still lacks ${en}.`, zh: `报告尚缺：${zh}。` })
  }
  const bytes = await inPool('writeDocx', [model])
  const gates = await runReportGates({ actor, runId: edition.runId, ...snapshotTriage(triage), model, bytes })
  if (passes(gates)) return { fileName, model, bytes, gates }
  const failures = gates.filter((gate) => !passes([gate])).flatMap((gate) => gate.failures)
  const phrase = sentences({ en: 'The report did not pass its gates.', zh: '报告未通过检查。' }, ...failures)
  throw new AppError('gates-failed', phrase, { details: { gates } })
}
