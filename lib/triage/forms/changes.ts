import { type JsonObject, jsonEqual } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { storedQuestion } from '@/lib/engine/questions/store'
import { HostIndex } from '@/lib/evidence/model/host-index'
import { findDeniedHits } from '@/lib/triage/cases/denied-hits'
import type { StoredPart } from '@/lib/triage/cases/part-questions'
import { hostAnswer, standingRow } from '@/lib/triage/cases/questions'
import { findWithdrawnRisk } from '@/lib/triage/cases/withdrawals'
import { type Host, wasAffected } from '@/lib/triage/rules/case'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import { isSearchTopic } from '@/lib/triage/rules/searches/objections'
import { describeRisk } from '@/lib/triage/rules/wording/conflicts'
import { someNames } from '@/lib/triage/rules/wording/host-counts'
import { describeHits } from '@/lib/triage/rules/wording/searches'
import { type FormField, unansweredValues } from '@/lib/workflow/form'
import type { Fault } from './faults'
import type { ReturnedAnswer } from './read-answers'

// What a returned form changes. A blank cell changes nothing: a later form may hold only the news.

export interface FormChange extends ReturnedAnswer {
  standing: JsonObject | null
  /** The answer with the form's cells in it. `null` if the form leaves the question blank. */
  merged: JsonObject | null
  isChanged: boolean
}

/** `last` has what the forms before this one said, which is not taken a second time. */
export function listFormChanges(
  part: StoredPart,
  answers: ReturnedAnswer[],
  last: Map<string, JsonObject | null>,
): FormChange[] {
  const saysAnything = answers.some(({ values }) => values)
  return answers.map((answer) => {
    const { nodeId, form, values, faulty } = answer
    const standing = storedQuestion.values.read(standingRow(part.rows, nodeId)?.valuesJson)
    // The other questions open only once assets have been answered, be it with "unknown".
    if (!values && !standing && !faulty && form.topic === 'asset' && saysAnything)
      return { ...answer, standing, merged: unansweredValues(form), isChanged: true }
    const merged = values && (standing ? mergeAnswers(answer, values, standing) : values)
    const isChanged = merged !== null && !jsonEqual(values, last.get(nodeId)) && !jsonEqual(merged, standing)
    return { ...answer, standing, merged, isChanged }
  })
}

/** Another finding starts afresh, since the earlier details were about the earlier one. */
function mergeAnswers(
  { form, blankFindings }: ReturnedAnswer,
  values: JsonObject,
  standing: JsonObject,
): JsonObject {
  const listsRisk = hostAnswer(form, values).rows.some(({ status }) => status !== 'not_affected')
  const holds = (key: string): boolean => !(form.topic === 'asset' && standing[key] === 'no' && listsRisk)
  const given = {
    ...values,
    ...Object.fromEntries(blankFindings.filter(holds).map((key) => [key, standing[key] ?? 'unknown'])),
  }
  if (form.fields.some(({ type, key }) => type === 'finding' && given[key] !== standing[key])) return given
  const lists = form.fields
    .filter(({ type, key }) => type === 'hosts' && given[key] && standing[key])
    .map(({ key }) => [key, joinRows(standing[key] as HostInput[], given[key] as HostInput[])])
  return { ...standing, ...given, ...Object.fromEntries(lists) }
}

function joinRows(earlier: HostInput[], later: HostInput[]): HostInput[] {
  const names = new Set(later.map(({ host }) => host.toLowerCase()))
  return [...earlier.filter(({ host }) => !names.has(host.toLowerCase())), ...later]
}

/** The answer with only the rows that are on this form. One with no status keeps what the table knows. */
export function withReturnedRows(
  { form, values }: FormChange,
  merged: JsonObject,
  table: Host[],
): JsonObject {
  const index = new HostIndex(table)
  const keepKnown = (row: HostInput): HostInput => {
    const known = index.find({ host: row.host, ip: row.ip ?? null })
    const { status, exposure, ...rest } = row
    return {
      ...rest,
      ...(!(status === 'unknown' && known.some(wasAffected)) && { status }),
      ...(!(exposure === 'unknown' && known.some((host) => host.exposure === 'yes')) && { exposure }),
    }
  }
  const lists = form.fields
    .filter(({ type }) => type === 'hosts')
    .map(({ key }) => [key, ((values?.[key] as HostInput[]) ?? []).map(keepKnown)])
  return { ...merged, ...Object.fromEntries(lists) }
}

/** The changes that take back an answer which told of a risk. */
export function findWithdrawals(changes: FormChange[]): (Fault & { nodeId: string })[] {
  const deniesAssets = changes.some(({ form, merged, standing, isChanged }) => {
    const values = isChanged ? merged : standing
    return form.topic === 'asset' && values !== null && hostAnswer(form, values).finding === 'no'
  })
  return changes.flatMap(({ nodeId, form, cell, standing, merged, isChanged }) => {
    const topic = isChanged && standing && merged && findWithdrawnRisk(form, standing, merged, deniesAssets)
    if (!topic) return []
    const { zh, en } = describeRisk(topic)
    return { nodeId, cell, message: { en: `takes back the report that ${en}`, zh: `撤回了“${zh}”的报告` } }
  })
}

/** The changes that say "no" to hits, which whoever filled the form in has not seen there. */
export function findDenials(part: StoredPart, changes: FormChange[]): (Fault & { nodeId: string })[] {
  const answered = changes.flatMap(({ form, merged }) =>
    merged && isSearchTopic(form.topic) ? form.topic : [],
  )
  return changes.flatMap(({ nodeId, form, cell, merged, isChanged }) => {
    const denied = isChanged && merged ? findDeniedHits(part, form, merged, answered) : []
    if (denied.length === 0) return []
    const { zh, en } = describeHits(denied)
    return { nodeId, cell, message: { en: `says “no”, but ${en}`, zh: `答“否”，而${zh}` } }
  })
}

/** The rows that were at risk, and that the form clears. What only an inventory said, a unit's justification overrules. */
export function findClearedHosts(
  before: Host[],
  after: Host[],
  changes: FormChange[],
  cell: string,
): Fault[] {
  const isConfirmed = changes.some(
    ({ form, standing }) =>
      form.topic === 'asset' && standing && hostAnswer(form, standing).finding === 'yes',
  )
  const isOverruled = ({ status, match }: Host, at: number): boolean =>
    !isConfirmed && status === 'affected' && match?.status === 'affected' && Boolean(after[at]?.justification)
  // An answer changes rows in their places, and adds at the end.
  const cleared = before.filter(
    (host, at) => wasAffected(host) && after[at]?.status === 'not_affected' && !isOverruled(host, at),
  )
  const closed = before.filter((host, at) => host.exposure === 'yes' && after[at]?.exposure === 'no')
  const told = (hosts: Host[], { en, zh }: Phrase): Fault | false => {
    const names = someNames(hosts)
    return (
      hosts.length > 0 && { cell, message: { en: `changes ${names.en} ${en}`, zh: `将 ${names.zh}${zh}` } }
    )
  }
  return present([
    told(cleared, { en: 'from affected to not affected', zh: '由受影响改为不受影响' }),
    told(closed, { en: 'from exposed to not exposed', zh: '由对外暴露改为未暴露' }),
  ])
}

/** The reason goes with the answer, so that the report prints it. */
export function withReason(field: FormField | undefined, values: JsonObject, reason: string): JsonObject {
  return field ? { ...values, [field.key]: present([values[field.key], reason]).join('\n') } : values
}
