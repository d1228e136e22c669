import type { AppError } from '@/lib/base/errors'
import { type Phrase, verbatim } from '@/lib/base/language'
import { join, present } from '@/lib/base/text'
import { writeAnswers } from '@/lib/engine/questions/store'
import { HostIndex } from '@/lib/evidence/model/host-index'
import type { Actor } from '@/lib/platform/accounts/roles'
import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { lockRuns } from '@/lib/platform/db/lock-run'
import { inPool } from '@/lib/platform/pool/pool'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { readTables } from '@/lib/triage/cases/all-tables'
import { type FormHistory, storedTriage, storedUnit } from '@/lib/triage/cases/columns'
import { followUpParts } from '@/lib/triage/cases/follow-up'
import { openQuestion, readParts, type StoredPart } from '@/lib/triage/cases/part-questions'
import { markChanged, unitNotInTriage, updateTable } from '@/lib/triage/cases/parts'
import { standingRow } from '@/lib/triage/cases/questions'
import { listReasonFields } from '@/lib/triage/cases/withdrawals'
import { getTerms, noticeIdsOfRuns } from '@/lib/triage/notices/notice-runs'
import type { Host } from '@/lib/triage/rules/case'
import { namesScope } from '@/lib/triage/rules/claims/checked'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import { findJustifyingField } from '@/lib/triage/rules/searches/justifying-field'
import { hostsByUnit } from '@/lib/triage/rules/units'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { withReason } from './changes'
import { digestBasis } from './content'
import { describePlan, type FlawOutcome } from './describe-plan'
import { listAsked } from './export-forms'
import { type Fault, holdForm, refuseForm } from './faults'
import { type FlawPlan, planFlaw } from './plan'
import type { FlawCells, ReturnedAnswer } from './read-answers'
import {
  type Respondent,
  type ReturnedFlaw,
  type ReturnedForm,
  type ReturnedHost,
  saysAnything,
} from './returned'

/** Counts of questions. */
export interface FormResult {
  answered: number
  corrected: number
  unchanged: number
  /** These stay unknown, and open if they apply. */
  blank: number
}

export interface TakenForm {
  counts: FormResult
  flaws: FlawOutcome[]
  /** The flaws whose answers cannot be taken, whatever the reason given. */
  leftOut: string[]
  /** Set if it needs a reason. Nothing was stored then. */
  hold: AppError | null
}

interface TakeOptions {
  fileName: string
  preview?: boolean
  /** Lets in a form that is out of date, or takes back a risk. */
  reason?: string
  /** The runs that its notice has now. */
  runIds?: string[]
}

interface OpenFlaw {
  name: string
  history: FormHistory
}

type PlannedFlaw = FlawPlan & OpenFlaw

const NO_HISTORY: FormHistory = { answers: {}, taken: [] }

/** Takes one form, all of it or nothing. Throws if it has faults. */
export async function takeForm(actor: Actor, form: ReturnedForm, options: TakeOptions): Promise<TakenForm> {
  // Read before the runs are locked.
  const read = await readAnswers(form, await findOpenFlaws(db(), form, options))
  if (options.preview) return (await planForm(db(), form, read, options)).taken
  return db().$transaction(async (tx) => {
    await lockRuns(tx, [...read.keys()])
    const { plans, taken } = await planForm(tx, form, read, options)
    if (!taken.hold) await storeForm(tx, actor, form, plans, options)
    return taken
  })
}

/** By run, the form's flaws that the unit is still asked about as the form asked. */
async function findOpenFlaws(
  tx: Transaction,
  { unitId, flaws }: ReturnedForm,
  { runIds }: TakeOptions,
): Promise<Map<string, OpenFlaw>> {
  const rows = await tx.$queryRaw<
    { runId: string; id: string; factsJson: string; formJson: string | null; isOver: boolean }[]
  >`
    SELECT "runId", "vulnerabilityId" AS id, "factsJson", "formJson", status IN ('failed', 'cancelled') AS "isOver"
    FROM "TriageUnit" JOIN "Triage" USING ("runId") JOIN "Run" run ON run.id = "runId"
    WHERE "unitId" = ${unitId} AND "runId" = ANY(${flaws.map(({ runId }) => runId)}::text[]) AND "removalJson" IS NULL`
  if (rows.length === 0) throw unitNotInTriage(unitId)
  const open = new Map<string, OpenFlaw>()
  for (const { runId, basis, name } of flaws) {
    const row = rows.find((each) => each.runId === runId)
    if (!row || row.isOver || runIds?.includes(runId) === false) continue
    if (
      basis !== null &&
      basis !== digestBasis({ id: row.id, facts: storedTriage.facts.read(row.factsJson) })
    )
      continue
    if (basis === null && (await wasWidened(tx, runId))) continue
    open.set(runId, { name: name ?? row.id, history: storedUnit.form.read(row.formJson) ?? NO_HISTORY })
  }
  return open
}

/** A form of release 0.1.0 has no digest, but it is older than any correction of its notice. */
async function wasWidened(tx: Transaction, runId: string): Promise<boolean> {
  const noticeId = (await noticeIdsOfRuns(tx, [runId])).get(runId)
  return noticeId !== undefined && (await getTerms(tx, noticeId)).widenedIn?.[runId] !== undefined
}

type ReadFlaws = Map<string, { answers: ReturnedAnswer[]; faults: Fault[] }>

async function readAnswers(form: ReturnedForm, open: Map<string, OpenFlaw>): Promise<ReadFlaws> {
  const flaws = form.flaws.filter(({ runId }) => open.has(runId))
  const parts = await readParts(
    db(),
    flaws.map(({ runId }) => ({ runId, unitId: form.unitId })),
  )
  const given: FlawCells[] = []
  for (const [at, part] of parts.entries()) {
    const { cells, hosts } = flaws[at] as ReturnedFlaw
    given.push({ asked: await listAsked(db(), part), cells, hosts: await listSaidHosts(part, hosts) })
  }
  const read = await inPool('readFormAnswers', [given, form.places.answers])
  return new Map(read.map((each, at) => [(flaws[at] as ReturnedFlaw).runId, each]))
}

/** A row that came back as it went out is the record's word, not the unit's, also if its host has changed hands. */
async function listSaidHosts({ runId, hosts }: StoredPart, returned: ReturnedHost[]): Promise<HostInput[]> {
  const table = new HostIndex(hosts)
  const said = returned.filter(
    ({ row, isUntouched }) => !isUntouched || table.find({ host: row.host, ip: row.ip ?? null }).length === 0,
  )
  const all = said.some(({ isUntouched }) => isUntouched) ? hostsByUnit(await readTables(db(), runId)) : []
  const describe = ({ system, host, ip, product }: HostInput | Host): string =>
    [system, host, ip, product].join('\n')
  const placed = new Set(all.filter(({ writtenUnit }) => writtenUnit).map(describe))
  return said
    .filter(({ row, isUntouched }) => !isUntouched || !placed.has(describe(row)))
    .map(({ row }) => row)
}

async function planForm(
  tx: Transaction,
  form: ReturnedForm,
  read: ReadFlaws,
  options: TakeOptions,
): Promise<{ plans: PlannedFlaw[]; taken: TakenForm }> {
  const open = await findOpenFlaws(tx, form, options)
  const runIds = [...read.keys()].filter((runId) => open.has(runId))
  const now = new Date().toISOString()
  const today = dayOf(now, await getTimeZone(tx))
  const parts = await readParts(
    tx,
    runIds.map((runId) => ({ runId, unitId: form.unitId })),
  )
  const plans = parts.map((part): PlannedFlaw => {
    const [flaw, { answers = [], faults = [] } = {}] = [
      open.get(part.runId) as OpenFlaw,
      read.get(part.runId),
    ]
    const plan = planFlaw(form, part, answers, flaw.history, { judge: part.judge, now, today })
    return { ...flaw, ...plan, faults: [...faults, ...plan.faults] }
  })
  const gather = (kind: 'faults' | 'outdated' | 'withdrawn' | 'denied'): Fault[] =>
    plans.flatMap((plan) =>
      plan[kind].map(({ cell, message }) => ({
        cell,
        message: join([form.flaws.length > 1 && verbatim(plan.name), message], { en: ', ', zh: '，' }),
      })),
    )
  const faults = [...form.faults, ...gather('faults')]
  if (faults.length > 0) throw refuseForm(faults, form.unlisted)
  const leftOut = form.flaws
    .filter((flaw) => !runIds.includes(flaw.runId) && saysAnything(flaw))
    .map(({ name, runId }) => name ?? runId)
  const outdated = [...leftOut.map((name) => ({ cell: name, message: CORRECTED })), ...gather('outdated')]
  const withdrawn = [...gather('withdrawn'), ...gather('denied')]
  const isHeld = outdated.length + withdrawn.length > 0 && !namesScope(options.reason)
  const taken = {
    counts: countChanges(plans),
    flaws: plans.map((plan) => describePlan(plan, plan.name)),
    leftOut,
    hold: isHeld ? holdForm(outdated, withdrawn) : null,
  }
  return { plans, taken }
}

const CORRECTED: Phrase = {
  en: 'was corrected or closed after the form was made, so its answers are left out; send the unit a new form',
  zh: '在该表生成后已更正或终止，其答复不予导入，请重新下发反馈表',
}

function countChanges(plans: FlawPlan[]): FormResult {
  const counts = { answered: 0, corrected: 0, unchanged: 0, blank: 0 }
  for (const { values, standing, isChanged } of plans.flatMap(({ changes }) => changes)) {
    counts[isChanged ? (standing ? 'corrected' : 'answered') : values || standing ? 'unchanged' : 'blank'] +=
      1
  }
  return counts
}

async function storeForm(
  tx: Transaction,
  actor: Actor,
  { noticeId, unitId, madeAt, respondent }: ReturnedForm,
  plans: PlannedFlaw[],
  { fileName, reason = '' }: TakeOptions,
): Promise<void> {
  const from = new Date().toISOString()
  const changed = plans.filter(({ changes }) => changes.some(({ isChanged }) => isChanged))
  const mask = await storedMask(tx)
  const answers: Parameters<typeof writeAnswers>[2] = []
  for (const { part, hosts, changes, withdrawn, denied } of changed) {
    // Before the answers, or a fix on this form would count as later than its own “not all fixed”.
    if (hosts.length > 0) await updateTable(tx, part, () => hosts)
    for (const { nodeId, form, merged, isChanged } of changes) {
      if (!isChanged || !merged) continue
      const isAmong = (faults: { nodeId?: string }[]): boolean =>
        faults.some((each) => each.nodeId === nodeId)
      const field = isAmong(denied) ? findJustifyingField(form) : listReasonFields(form)[0]
      const given = isAmong([...withdrawn, ...denied]) ? withReason(field, merged, reason) : merged
      const question = standingRow(part.rows, nodeId) ?? (await openQuestion(tx, part, nodeId))
      answers.push({ question, values: mask.json(given) as typeof given })
    }
  }
  await writeAnswers(tx, signAnswers(actor, respondent), answers)
  const to = new Date().toISOString()
  for (const plan of plans) {
    const { part, changes, history, digest } = plan
    const said = changes.filter(({ values }) => values).map(({ nodeId, values }) => [nodeId, values])
    if (said.length === 0) continue
    const formJson = storedUnit.form.write({
      answers: { ...history.answers, ...(mask.json(Object.fromEntries(said)) as FormHistory['answers']) },
      taken: [...history.taken, { madeAt, digest, from, to }],
    })
    await tx.triageUnit.updateMany({ where: { runId: part.runId, unitId }, data: { formJson } })
    const detail = { unitId, fileName, ...respondent, ...countChanges([plan]), ...(reason && { reason }) }
    await audit(tx, actor, 'unit.form-returned', part.runId, detail)
  }
  if (changed.length === 0) return
  if (noticeId && respondent.name) {
    const data = { respondentName: respondent.name, respondentPhone: respondent.phone }
    await tx.noticeUnit.updateMany({ where: { noticeId, unitId }, data })
  }
  await followUpParts(
    tx,
    changed.map(({ part }) => part),
  )
  await markChanged(tx, ...changed.map(({ part }) => part.runId))
}

/** The answers are the word of whoever filled the form in. Nobody has checked the name, so it must not pass for an account's. */
function signAnswers(actor: Actor, { name, phone }: Respondent): Author {
  const who = present([name, phone]).join(' ')
  if (who === '') return actor
  return { id: actor.id, name: /\p{Script=Han}/u.test(who) ? `${who}（经反馈表）` : `${who} (via form)` }
}
