import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { listOf, sentences } from '@/lib/base/text'
import type { Actor } from '@/lib/platform/accounts/roles'
import { inPool } from '@/lib/platform/pool/pool'
import type { ComposedReport } from '@/lib/report/compose'
import type { Placeholder } from '@/lib/report/compose/placeholders'
import { type GateResult, passes, runReportGates } from '@/lib/report/files/report-gates'
import { composeEdition } from './compose'
import type { Basis, StoredEdition } from './edition'

const MISSING: Record<Placeholder, Phrase> = {
  organisation: { en: 'the organisation’s name (letterhead)', zh: '单位名称（发文设置）' },
  numberPrefix: { en: 'the number prefix (letterhead)', zh: '发文代字（发文设置）' },
  signer: { en: 'the signer (letterhead)', zh: '签发人（发文设置）' },
  contact: { en: 'the contact (letterhead)', zh: '联系人及电话（发文设置）' },
  serial: { en: 'the document number', zh: '发文顺序号' },
  recipient: { en: 'the recipient', zh: '主送机关' },
  scope: { en: 'the scope', zh: '排查范围' },
  nextSteps: { en: 'the next steps', zh: '下一步工作' },
}

/** The file as it would be issued. It is refused while a × prints in it, or a gate does not pass. */
export async function renderChecked(
  actor: Actor,
  edition: StoredEdition,
  basis: Basis,
  issue: { serial: number; at: string },
): Promise<ComposedReport & { bytes: Uint8Array; gates: GateResult[] }> {
  const report = await composeEdition(edition, basis, issue)
  if (report.placeholders.length > 0) {
    const { zh, en } = listOf(report.placeholders.map((each) => MISSING[each]))
    throw new AppError('report-incomplete', { en: `The report still lacks ${en}.`, zh: `报告尚缺：${zh}。` })
  }
  const bytes = await inPool('writeDocx', [report.model])
  const triage = { ...basis.triage, report: { ...edition.wording, serial: issue.serial } }
  const gates = await runReportGates({ actor, runId: edition.runId, triage, model: report.model, bytes })
  if (passes(gates)) return { ...report, bytes, gates }
  const failures = gates.filter((gate) => !passes([gate])).flatMap((gate) => gate.failures)
  const phrase = sentences({ en: 'The report did not pass its gates.', zh: '报告未通过检查。' }, ...failures)
  throw new AppError('gates-failed', phrase, { details: { gates } })
}
