import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { listOf, say, sentences } from '@/lib/base/text'
import type { Actor } from '@/lib/platform/accounts/roles'
import { inPool } from '@/lib/platform/pool/pool'
import type { ComposedReport, Placeholder } from '@/lib/report/compose'
import { type GateResult, passes, runReportGates } from '@/lib/report/files/report-gates'
import { composeEdition } from './compose'
import type { Basis, StoredEdition } from './edition'

const MISSING: Record<Placeholder, Phrase> = {
  organisation: say('单位名称（发文设置）', 'the organisation’s name (letterhead)'),
  numberPrefix: say('发文代字（发文设置）', 'the number prefix (letterhead)'),
  signer: say('签发人（发文设置）', 'the signer (letterhead)'),
  contact: say('联系人及电话（发文设置）', 'the contact (letterhead)'),
  serial: say('发文顺序号', 'the document number'),
  recipient: say('主送机关', 'the recipient'),
  scope: say('排查范围', 'the scope'),
  nextSteps: say('下一步工作', 'the next steps'),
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
    throw new AppError(
      'invalid',
      'report-incomplete',
      say(`报告尚缺：${zh}。`, `The report still lacks ${en}.`),
    )
  }
  const bytes = await inPool('writeDocx', [report.model])
  const triage = { ...basis.triage, report: { ...edition.wording, serial: issue.serial } }
  const gates = await runReportGates({ actor, runId: edition.runId, triage, model: report.model, bytes })
  if (passes(gates)) return { ...report, bytes, gates }
  const failures = gates.filter((gate) => !passes([gate])).flatMap((gate) => gate.failures)
  const phrase = sentences(say('报告未通过检查。', 'The report did not pass its gates.'), ...failures)
  throw new AppError('invalid', 'gates-failed', phrase, { details: { gates } })
}
