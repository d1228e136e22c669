import { createHash } from 'node:crypto'
import type { Phrase } from '@/lib/base/language'
import type { SourceResult } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import type { Placeholder } from '@/lib/report/compose/assemble'
import { suggestSteps } from '@/lib/report/compose/next-steps'
import type { Item } from '@/lib/report/compose/snapshot'
import type { ReportModel } from '@/lib/report/document/model'
import type { ReportFile } from '@/lib/report/files/reports'
import type { GateResult } from '@/lib/workflow/gate-result'
import { changesAcross, isSameFlaw } from './changes'
import { composeEdition, loadBasis, takeBasis } from './compose'
import { planFirstEdition } from './draft'
import { type Basis, getEdition, type Returned, type StoredEdition, storedEdition } from './edition'
import { nextSerial } from './numbers'
import { loadSubject, type Subject } from './owner'
import { listSealedCopies, type SealedCopyLink } from './sealed-copies'

type Shown =
  'id' | 'noticeId' | 'runId' | 'sequence' | 'kind' | 'state' | 'language' | 'version' | 'wording' | 'sha256'
type People = 'authorKeys' | 'authorName' | 'approverName' | 'issuedByName'
type Stored = 'basisJson' | 'returnedJson' | 'gatesJson' | 'approvedAt' | 'issuedAt'

export interface EditionView extends Pick<StoredEdition, Shown | People>, Pick<Basis, 'asOf' | 'workflow'> {
  /** The first of `vulnerabilityIds`. */
  vulnerabilityId: string
  vulnerabilityIds: string[]
  noticeTitle: string | null
  model: ReportModel
  /** What still prints as ×, apart from the number. */
  missing: Placeholder[]
  /** What the findings of a draft leave to be done. Each needs an owner and a date to become one of `steps`. */
  suggestedSteps: string[]
  returned: Returned | null
  gates: GateResult[]
  sources: Pick<SourceResult, 'source' | 'status' | 'date'>[]
  /** How the triages have moved on since the edition was frozen. */
  changedSince: Phrase[]
  /** `changedSince` is not empty. */
  outdated: boolean
  suggestedSerial: number
  approvedAt: string | null
  issuedAt: string | null
  sealedCopies: SealedCopyLink[]
}

const CITED = ['issuer', 'title', 'number'] as const
const NOTICE_CORRECTED = {
  en: 'the notice’s issuer, title or number has been corrected',
  zh: '通知的发文单位、标题或文号已更正',
}

/** `subject` spares loading its notice a second time. */
export async function viewEdition(id: string, subject?: Subject): Promise<EditionView> {
  const edition = await getEdition(id)
  return describe(edition, (!edition.oneFlaw && subject) || (await loadSubject(edition)))
}

/** The first edition as it would be drafted now. Nothing is stored, so it has no id. */
export async function viewFirstEdition(subject: Subject): Promise<EditionView> {
  const people = { authorName: null, approverName: null, issuedByName: null }
  const stored = { basisJson: null, returnedJson: null, gatesJson: null, approvedAt: null, issuedAt: null }
  const draft = await planFirstEdition(subject)
  return describe(
    { ...draft, ...people, ...stored, id: '', state: 'draft', version: 1, sha256: null },
    subject,
  )
}

async function describe(
  edition: Pick<StoredEdition, Shown | People | Stored>,
  subject: Subject,
): Promise<EditionView> {
  const { id, noticeId, runId, sequence, kind, state, language, version, wording, sha256 } = edition
  const { authorKeys, authorName, approverName, issuedByName } = edition
  const basis = storedEdition.basis.read(edition.basisJson) ?? (await takeBasis(subject))
  const { asOf, workflow, notice, items, letterhead } = basis
  const { model, placeholders } =
    state === 'issued' ? await issuedModel(id) : await composeEdition(edition, basis, null)
  const vulnerabilityIds = items.map(({ flaw, triage }) => triage?.id ?? flaw.ids[0] ?? flaw.name ?? '')
  // An issued edition answers only for the flaws that it reported on.
  const now = subject.items.filter((item) => state !== 'issued' || items.some((old) => isSameFlaw(old, item)))
  const isMiscited = CITED.some((key) => notice[key] !== subject.notice[key])
  const changedSince =
    state === 'draft' ? [] : [...(isMiscited ? [NOTICE_CORRECTED] : []), ...changesAcross(items, now)]
  return {
    ...{ id, noticeId, runId, sequence, kind, state, language, version, wording, sha256 },
    ...{ authorKeys, authorName, approverName, issuedByName, asOf, workflow, model },
    vulnerabilityId: vulnerabilityIds[0] ?? '',
    vulnerabilityIds,
    noticeTitle: notice.title,
    missing: placeholders.filter((each) => each !== 'serial'),
    suggestedSteps: state === 'draft' ? suggestSteps(basis).map((step) => step[language]) : [],
    returned: storedEdition.returned.read(edition.returnedJson),
    gates: storedEdition.gates.read(edition.gatesJson) ?? [],
    sources: listSources(items),
    changedSince,
    outdated: changedSince.length > 0,
    suggestedSerial: await nextSerial(letterhead),
    approvedAt: edition.approvedAt?.toISOString() ?? null,
    issuedAt: edition.issuedAt?.toISOString() ?? null,
    sealedCopies: state === 'issued' ? await listSealedCopies(id) : [],
  }
}

/** Each source once, with its oldest date. Having none counts as oldest. */
function listSources(items: Item[]): EditionView['sources'] {
  const oldest = new Map<string, EditionView['sources'][number]>()
  for (const { source, status, date } of items.flatMap(({ triage }) => triage?.intelligence?.sources ?? [])) {
    const known = oldest.get(source)
    if (!known || (date ?? '') < (known.date ?? '')) oldest.set(source, { source, status, date })
  }
  return [...oldest.values()]
}

async function issuedModel(id: string): Promise<{ model: ReportModel; placeholders: Placeholder[] }> {
  const { modelJson } = await db().edition.findUniqueOrThrow({ where: { id }, select: { modelJson: true } })
  return { model: storedEdition.model.read(modelJson ?? ''), placeholders: [] }
}

/** The stored bytes once it is issued. Before that, a copy that is marked as a draft. */
export async function editionFile(id: string): Promise<ReportFile> {
  const edition = await getEdition(id)
  if (edition.state !== 'issued') {
    const { fileName, model } = await composeEdition(edition, await loadBasis(edition), null)
    return { fileName: `DRAFT_${fileName}`, bytes: await inPool('writeDocx', [model]) }
  }
  const { bytes } = await db().edition.findUniqueOrThrow({ where: { id }, select: { bytes: true } })
  if (bytes && edition.fileName && createHash('sha256').update(bytes).digest('hex') === edition.sha256) {
    return { fileName: edition.fileName, bytes }
  }
  throw new Error(`The stored file of the edition ${id} does not match its SHA-256.`)
}
