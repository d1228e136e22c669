import { createHash } from 'node:crypto'
import type { Phrase } from '@/lib/base/language'
import type { SourceResult } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import type { Placeholder } from '@/lib/report/compose/assemble'
import type { ReportModel } from '@/lib/report/document/model'
import type { ReportFile } from '@/lib/report/files/reports'
import { loadCase } from '@/lib/triage/cases/load-case'
import type { GateResult } from '@/lib/workflow/gate-result'
import { changesBetween } from './changes'
import { composeEdition, loadBasis } from './compose'
import { type Basis, getEdition, type Returned, type StoredEdition, storedEdition } from './edition'
import { nextSerial } from './numbers'

type Shown = 'id' | 'runId' | 'sequence' | 'kind' | 'state' | 'language' | 'version' | 'wording' | 'sha256'
type People = 'authorKeys' | 'authorName' | 'approverName' | 'issuedByName'

export interface EditionView extends Pick<StoredEdition, Shown | People>, Pick<Basis, 'asOf' | 'workflow'> {
  vulnerabilityId: string
  model: ReportModel
  /** What still prints as ×, apart from the number. */
  missing: Placeholder[]
  returned: Returned | null
  gates: GateResult[]
  sources: Pick<SourceResult, 'source' | 'status' | 'date'>[]
  /** How the triage has moved on since the edition was frozen. */
  changedSince: Phrase[]
  suggestedSerial: number
  approvedAt: string | null
  issuedAt: string | null
}

export async function viewEdition(id: string): Promise<EditionView> {
  const edition = await getEdition(id)
  const { runId, sequence, kind, state, language, version, wording, sha256 } = edition
  const { authorKeys, authorName, approverName, issuedByName } = edition
  const basis = await loadBasis(edition)
  const { asOf, workflow, triage, letterhead } = basis
  const { model, placeholders } =
    state === 'issued' ? await issuedModel(id) : await composeEdition(edition, basis, null)
  return {
    id,
    runId,
    sequence,
    kind,
    state,
    language,
    version,
    wording,
    sha256,
    authorKeys,
    authorName,
    approverName,
    issuedByName,
    asOf,
    workflow,
    model,
    vulnerabilityId: triage.id,
    missing: placeholders.filter((each) => each !== 'serial'),
    returned: storedEdition.returned.read(edition.returnedJson),
    gates: storedEdition.gates.read(edition.gatesJson) ?? [],
    sources: (triage.intelligence?.sources ?? []).map(({ source, status, date }) => ({
      source,
      status,
      date,
    })),
    changedSince: state === 'draft' ? [] : changesBetween(triage, await loadCase(runId)),
    suggestedSerial: await nextSerial(letterhead),
    approvedAt: edition.approvedAt?.toISOString() ?? null,
    issuedAt: edition.issuedAt?.toISOString() ?? null,
  }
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
