import { AppError } from '@/lib/base/errors'
import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { fold, listOf, sentences } from '@/lib/base/text'
import type { Actor } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import type { ComposedReport, Placeholder } from '@/lib/report/compose/assemble'
import type { PreviousEdition } from '@/lib/report/compose/edition'
import { formatDocumentNumber } from '@/lib/report/compose/frame'
import type { Item } from '@/lib/report/compose/snapshot'
import { checkReport, recordReportGates } from '@/lib/report/files/report-gates'
import { composeAnywhere } from '@/lib/report/files/reports'
import { getLetterhead } from '@/lib/triage/settings'
import { type GateResult, passes } from '@/lib/workflow/gate-result'
import { changesAcross, type EarlierItem, isSameFlaw } from './changes'
import { type Basis, type StoredEdition, storedEdition } from './edition'
import { loadSubject, type Owner, ownedBy, type Subject } from './owner'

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

/** What an edition says is decided by these, whether or not it has been stored. */
export type Draft = Owner & Pick<StoredEdition, 'sequence' | 'kind' | 'language' | 'wording'>

export async function takeBasis({ runId, noticeId: _, ...snapshot }: Subject): Promise<Basis> {
  const [letterhead, { workflowId: id, revision }] = await Promise.all([
    getLetterhead(),
    db().run.findUniqueOrThrow({ where: { id: runId }, select: { workflowId: true, revision: true } }),
  ])
  return { asOf: new Date().toISOString(), workflow: { id, revision }, ...snapshot, letterhead }
}

/** A draft follows the triages. From submission on, an edition keeps what it was submitted with. */
export async function loadBasis(edition: StoredEdition): Promise<Basis> {
  return storedEdition.basis.read(edition.basisJson) ?? takeBasis(await loadSubject(edition))
}

/** Without a number, the edition is marked as a draft. */
export async function composeEdition(
  draft: Draft,
  basis: Basis,
  issue: Issue | null,
): Promise<ComposedReport> {
  const { language, kind, wording, sequence } = draft
  const edition = {
    kind,
    sequence,
    issuedAt: issue?.at ?? null,
    previous: await comparePrevious(draft, basis.items),
  }
  return composeAnywhere({ ...basis, wording, serial: issue?.serial ?? null, language, edition })
}

/** The flaws as a submitted edition has them. */
export function listReported({
  basisJson,
  findingsJson,
}: Pick<StoredEdition, 'basisJson' | 'findingsJson'>): EarlierItem[] {
  const findings = storedEdition.findings.read(findingsJson)
  const items = storedEdition.basis.read(basisJson)?.items ?? []
  return items.map((item, at) => ({ ...item, recorded: findings?.flaws ? findings.flaws[at] : findings }))
}

/** Compares each flaw with the last edition that reported on it, since release 0.1.0 issued one for each. */
async function comparePrevious(draft: Draft, items: Item[]): Promise<PreviousEdition | null> {
  const issued = await db().edition.findMany({
    where: { ...ownedBy(draft), state: 'issued' },
    orderBy: { issuedAt: 'desc' },
    select: {
      id: true,
      kind: true,
      language: true,
      numberPrefix: true,
      numberYear: true,
      numberSerial: true,
    },
  })
  const before: EarlierItem[] = []
  const numbers: Phrase[] = []
  const isCovered = (item: Item): boolean => before.some((old) => isSameFlaw(old, item))
  for (const { id, language, numberPrefix, numberYear, numberSerial } of issued) {
    if (items.every(isCovered)) break
    const row = await db().edition.findUniqueOrThrow({
      where: { id },
      select: { basisJson: true, findingsJson: true },
    })
    const added = listReported(row).filter(
      (old) => numbers.length === 0 || (!isCovered(old) && items.some((item) => isSameFlaw(old, item))),
    )
    if (added.length === 0) continue
    before.push(...added)
    const number = formatDocumentNumber(fold(numberPrefix ?? ''), numberYear, numberSerial)
    numbers.unshift(verbatim(number[language as Language]))
  }
  if (!issued[0]) return null
  return {
    kind: issued[0].kind,
    number: listOf(numbers)[draft.language],
    changes: changesAcross(before, items),
  }
}

/** The file as it would be issued. It is refused while a × prints in it, or a gate does not pass. */
export async function renderCheckedEdition(
  actor: Actor,
  edition: StoredEdition,
  basis: Basis,
  issue: Issue,
): Promise<Pick<ComposedReport, 'fileName' | 'model'> & { bytes: Uint8Array; gates: GateResult[] }> {
  const { fileName, model, placeholders } = await composeEdition(edition, basis, issue)
  if (placeholders.length > 0) {
    const { zh, en } = listOf(placeholders.map((each) => MISSING[each]))
    throw new AppError('report-incomplete', { en: `The report still lacks ${en}.`, zh: `报告尚缺：${zh}。` })
  }
  const [{ runId, wording }, { items }] = [edition, basis]
  const bytes = await inPool('writeDocx', [model])
  const gates = await checkReport(runId, { items, wording, model, bytes })
  // One flaw's run must not show another's faults. An opt-out is audited all the same.
  const recorded = gates.filter(({ verdict }) => items.length === 1 || verdict === 'skipped')
  await db().$transaction((tx) => recordReportGates(tx, actor, runId, recorded))
  if (passes(gates)) return { fileName, model, bytes, gates }
  const failures = gates.filter((gate) => !passes([gate])).flatMap((gate) => gate.failures)
  const phrase = sentences({ en: 'The report did not pass its gates.', zh: '报告未通过检查。' }, ...failures)
  throw new AppError('gates-failed', phrase, { details: { gates } })
}
