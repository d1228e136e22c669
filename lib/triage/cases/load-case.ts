import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { runnableAt } from '@/lib/engine/library/runnable'
import { definitionAt } from '@/lib/engine/library/workflows'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Run, Search, Triage, TriageUnit } from '@/lib/platform/db/generated/client'
import { skipUnreadable } from '@/lib/platform/db/json-column'
import type {
  Host,
  PinnedSearch,
  RemovedUnit,
  ReportChoices,
  TriageCase,
  UnitCase,
} from '@/lib/triage/rules/case'
import { weighHosts } from '@/lib/triage/rules/hosts/host-checks'
import { findCentralHits } from '@/lib/triage/rules/searches/central-hits'
import type { Definition } from '@/lib/workflow/definition'
import { readSearches, storedTriage, storedUnit } from './columns'
import type { Flaw } from './findings'
import { createJudge } from './host-judge'
import { findingQuestions, type QuestionRow, reportChoices, unitQuestions } from './questions'
import { isOverturned } from './recorded-findings'

export interface StoredUnit extends UnitCase {
  hostsVersion: number
}

export interface StoredCase extends TriageCase {
  units?: StoredUnit[]
  hostsVersion: number
  /** The finished run whose triage this one takes up again. */
  earlierRunId: string | null
  /** It belongs to a test run or a trial. */
  test: boolean
  /** When the run ended, or the last change since. */
  closedAt: string | null
  /** It has changed since the run ended, so a report that the run stored is out of date. */
  amended?: boolean
  /** When an answer, a host or a fact last changed. */
  changedAt?: string | null
  /** The version of the rules at that change. */
  changedUnder?: string | null
  /** How many rows count as affected, against the status that is stored for them. */
  reweighed?: number
}

interface CaseQuestion extends QuestionRow {
  unitId: string | null
}

interface CaseUnit extends Pick<TriageUnit, 'hostsJson' | 'hostsVersion' | 'removalJson' | 'dueAt'> {
  id: string
  name: string
}

interface CaseRow
  extends Triage,
    Pick<Run, 'status' | 'createdAt' | 'finishedAt' | 'workflowId' | 'revision'> {
  test: boolean
  questions: CaseQuestion[]
  units: CaseUnit[]
  searches: Pick<Search, 'unitId' | 'summaryJson'>[]
  steps: { nodeId: string; status: string }[]
}

type AsJson<Row> = { [Key in keyof Row]: Date extends Row[Key] ? string | null : Row[Key] }

interface RawRow extends Omit<CaseRow, 'questions' | 'units'> {
  questions: AsJson<CaseQuestion>[]
  fileNames: Record<string, string>
  units: AsJson<CaseUnit>[]
}

/** A run's triage as it stands, or `null` if the run has not opened one. `locked` holds the run's lock. */
export async function findCase(runId: string, locked?: Transaction): Promise<StoredCase | null> {
  const [row] = await readCaseRows(locked ?? db(), [lookupKey(runId)])
  const triage = row ? await readCase(row, locked) : null
  if (!triage || locked || triage.changedUnder === rulesVersion()) return triage
  // Words that were typed about one verdict must not be printed beside another that new rules give.
  const { summary, nextSteps, serial } = triage.report ?? {}
  const isWorded = [summary, nextSteps, serial].some((value) => value != null)
  return isWorded && (await isOverturned(runId, triage))
    ? { ...triage, report: withoutFindings(triage.report) }
    : triage
}

/**
 * By run, for a list. A run with no triage is left out, and so is one whose triage cannot be read.
 * With `onlyUnitId` the other units are left out, so no verdict on the whole may rest on it.
 */
export async function findCases(runIds: string[], onlyUnitId?: string): Promise<Map<string, StoredCase>> {
  const cases = new Map<string, StoredCase>()
  for (const row of await readCaseRows(db(), runIds.map(lookupKey), onlyUnitId)) {
    const triage = await readCase(row).catch(skipUnreadable)
    if (triage) cases.set(row.runId, triage)
  }
  return cases
}

async function readCase(row: CaseRow, locked?: Transaction): Promise<StoredCase> {
  // A lock's holder must not wait for the pool, as the shared copy may.
  const definition = locked
    ? await definitionAt(row.workflowId, row.revision, locked)
    : (await runnableAt(row.workflowId, row.revision)).definition
  const own = row.questions.filter(({ unitId }) => unitId === null)
  const amendedAt = row.finishedAt && row.changedAt && row.changedAt > row.finishedAt && row.changedAt
  const flaw: Flaw = {
    id: row.vulnerabilityId,
    intelligence: storedTriage.intelligence.read(row.intelligenceJson),
    facts: storedTriage.facts.read(row.factsJson),
  }
  const judge = createJudge(flaw)
  let reweighed = 0
  const weigh = (stored: Host[]): Host[] => {
    const hosts = weighHosts(stored, judge)
    reweighed += hosts.filter(({ status }, at) => status !== stored[at]?.status).length
    return hosts
  }
  const hosts = weigh(storedTriage.hosts.read(row.hostsJson))
  const searched = readSearches(row.searches, null)
  const units = row.units.length > 0 && readUnitCases(row, definition, weigh, searched.searches)
  const abandoned = row.status === 'cancelled' || row.status === 'failed'
  return {
    ...flaw,
    startedAt: row.createdAt.toISOString(),
    closedAt: (amendedAt || row.finishedAt)?.toISOString() ?? null,
    amended: Boolean(amendedAt),
    changedAt: row.changedAt?.toISOString() ?? null,
    changedUnder: row.changedUnder,
    notice: storedTriage.notice.read(row.noticeJson),
    hosts,
    reweighed,
    hostsVersion: row.hostsVersion,
    comparison: storedTriage.comparison.read(row.comparisonJson),
    modelSummary: storedTriage.modelSummary.read(row.modelSummaryJson),
    earlierRunId: row.earlierRunId,
    test: row.test,
    ...(abandoned && { abandoned }),
    questions: findingQuestions(definition, own, row.steps),
    ...searched,
    ...units,
    report: amendedAt || abandoned ? withoutFindings(reportChoices(own)) : reportChoices(own),
  }
}

/** The summary and the next steps were true of the earlier findings, and the number went to their report. */
function withoutFindings(choices: ReportChoices | null): ReportChoices | null {
  return choices && { ...choices, summary: null, nextSteps: null, serial: null }
}

function readUnitCases(
  { units: rows, questions, searches }: CaseRow,
  definition: Definition,
  weigh: (stored: Host[]) => Host[],
  central: PinnedSearch[] | undefined,
): { units: StoredUnit[]; removedUnits: RemovedUnit[] } {
  const [units, removedUnits]: [StoredUnit[], RemovedUnit[]] = [[], []]
  for (const { id, name, dueAt, hostsJson, hostsVersion, removalJson } of rows) {
    const hosts = weigh(storedUnit.hosts.read(hostsJson))
    const own = readSearches(searches, id)
    const searched = { ...own, ...findCentralHits(central, { hosts, ...own }) }
    const asked = unitQuestions(
      definition,
      questions.filter(({ unitId }) => unitId === id),
      { hosts, ...searched },
    )
    const unit = { id, name, dueAt: dueAt?.toISOString() ?? null, hosts, questions: asked, ...searched }
    if (removalJson) removedUnits.push({ ...unit, removal: storedUnit.removal.read(removalJson) })
    else units.push({ ...unit, hostsVersion })
  }
  return { units, removedUnits }
}

export async function loadCase(runId: string, locked?: Transaction): Promise<StoredCase> {
  const triage = await findCase(runId, locked)
  if (triage) return triage
  throw noTriage()
}

export function noTriage(): AppError {
  return new AppError('no-triage', {
    en: 'This run has no triage. A workflow opens one with the triage.open tool.',
    zh: '本次运行没有建立排查。工作流须先调用 triage.open 工具。',
  })
}

/** One statement, and so one snapshot: an answer is never seen without the rows that it changed. */
async function readCaseRows(
  tx: Transaction,
  runIds: string[],
  only: string | null = null,
): Promise<CaseRow[]> {
  const rows = await tx.$queryRaw<RawRow[]>`
    SELECT t.*, r.status::text, r."createdAt", r."finishedAt", r."workflowId", r.revision, r.purpose <> 'real' AS test,
      (SELECT coalesce(json_agg(q), '[]') FROM (
        SELECT "nodeId", "unitId", sequence, "formJson", "valuesJson", "answeredByName", "settledAt", "supersededAt"
        FROM "Question" WHERE "runId" = r.id AND (${only}::text IS NULL OR "unitId" IS NULL OR "unitId" = ${only})
        ORDER BY id) q) AS questions,
      (SELECT coalesce(json_agg(u), '[]') FROM (
        SELECT id, name, "dueAt", "hostsJson", "hostsVersion", "removalJson"
        FROM "TriageUnit" JOIN "Unit" ON id = "unitId" WHERE "runId" = r.id AND (${only}::text IS NULL OR id = ${only})
        ORDER BY "sentAt", id) u) AS units,
      (SELECT coalesce(json_object_agg(id, "fileName"), '{}') FROM "Attachment" WHERE "runId" = r.id) AS "fileNames",
      (SELECT coalesce(json_agg(e), '[]') FROM (
        SELECT "unitId", "summaryJson" FROM "Search"
        WHERE "runId" = r.id AND "endedAt" IS NULL AND (${only}::text IS NULL OR "unitId" IS NULL OR "unitId" = ${only})) e) AS searches,
      (SELECT coalesce(json_agg(s), '[]') FROM (
        SELECT "nodeId", status FROM "Step" WHERE "runId" = r.id ORDER BY position) s) AS steps
    FROM "Triage" t JOIN "Run" r ON r.id = t."runId" WHERE t."runId" = ANY(${runIds}::text[])`
  return rows.map((row) => ({
    ...row,
    questions: row.questions.map((question) => ({
      ...question,
      fileNames: row.fileNames,
      settledAt: dateOf(question.settledAt),
      supersededAt: dateOf(question.supersededAt),
    })),
    units: row.units.map((unit) => ({ ...unit, dueAt: dateOf(unit.dueAt) })),
  }))
}

function dateOf(time: string | null | undefined): Date | null {
  return time ? new Date(time) : null
}
