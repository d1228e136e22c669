import { createHash } from 'node:crypto'
import { jsonEqual } from '@/lib/base/json'
import { present } from '@/lib/base/text'
import { HostIndex } from '@/lib/evidence/model/host-index'
import type { FormHistory } from '@/lib/triage/cases/columns'
import { tableAfter } from '@/lib/triage/cases/follow-up'
import type { StoredPart } from '@/lib/triage/cases/part-questions'
import { hostAnswer, standingRow } from '@/lib/triage/cases/questions'
import type { Host } from '@/lib/triage/rules/case'
import { followAddresses } from '@/lib/triage/rules/hosts/corrected-address'
import { admitHosts, type HostRules } from '@/lib/triage/rules/hosts/host-checks'
import { findCentralHits } from '@/lib/triage/rules/searches/central-hits'
import { someNames } from '@/lib/triage/rules/wording/host-counts'
import { readAnswer } from '@/lib/workflow/answer'
import {
  type FormChange,
  findClearedHosts,
  findDenials,
  findWithdrawals,
  listFormChanges,
  withReturnedRows,
} from './changes'
import { digestHosts } from './content'
import { attempt, type Fault } from './faults'
import type { ReturnedAnswer } from './read-answers'
import type { ReturnedForm } from './returned'

/** What a form would do to one flaw. */
export interface FlawPlan {
  part: StoredPart
  changes: FormChange[]
  /** The table afterwards. */
  hosts: Host[]
  /** Of its answers, so that a copy of the form is known. */
  digest: string
  faults: Fault[]
  /** These three need the analyst's reason. */
  outdated: Fault[]
  withdrawn: (Fault & { nodeId?: string })[]
  denied: (Fault & { nodeId: string })[]
}

export function planFlaw(
  form: ReturnedForm,
  part: StoredPart,
  answers: ReturnedAnswer[],
  history: FormHistory,
  rules: HostRules,
): FlawPlan {
  // Only what differs from an earlier return of the same file is taken, so a repeat undoes no later correction.
  const isSameFile = (history.taken.at(-1)?.madeAt ?? null) === form.madeAt
  const changes = listFormChanges(part, answers, new Map(isSameFile ? Object.entries(history.answers) : []))
  const faults: Fault[] = []
  // With a row unread, the table would seem to contradict the answers.
  const hosts = form.faults.length > 0 ? part.hosts : tableAfterAll(part.hosts, changes, rules, faults)
  const said = answers.map(({ nodeId, values }) => [nodeId, values])
  const digest = createHash('sha256').update(JSON.stringify(said)).digest('hex').slice(0, 16)
  const isEarlierCopy = history.taken.some((each) => each.madeAt === form.madeAt && each.digest === digest)
  const isLater = (at: string): boolean => isLaterThanForm(at, form, history, isEarlierCopy)
  return {
    part,
    changes,
    hosts,
    digest,
    faults,
    outdated: [
      ...findOvertaken(part, changes, isLater, isEarlierCopy),
      ...findOvertakenHosts(form, part, hosts, isLater),
    ],
    withdrawn: [
      ...findWithdrawals(changes),
      ...findClearedHosts(part.hosts, hosts, changes, form.places.hosts),
    ],
    denied: findDenials({ ...part, ...findCentralHits(part.central, { ...part, hosts }) }, changes),
  }
}

/** The form is read as a whole: from its first change on, each of its answers must hold for the table. */
function tableAfterAll(table: Host[], changes: FormChange[], rules: HostRules, faults: Fault[]): Host[] {
  const first = changes.findIndex(({ isChanged }) => isChanged)
  let hosts = table
  for (const change of first < 0 ? [] : changes.slice(first)) {
    const { form, cell, values, standing, merged, isChanged } = change
    if (!merged || !(isChanged || jsonEqual(merged, standing))) continue
    attempt(faults, cell, null, () => {
      // Its fields have passed one by one; this is for the answer's size.
      if (values) readAnswer(form, values)
      const [now, before] = [hostAnswer(form, merged), standing && hostAnswer(form, standing)]
      // A host that the form leaves out is not unticked.
      const isRestated = before?.finding === now.finding && before.mitigated === now.mitigated
      // On a form that holds only the news, a known name at another address may be another host.
      const isWhole = values && hostAnswer(form, values).rows.length === now.rows.length
      const followed = before && isWhole ? followAddresses(hosts, before.rows, now.rows) : hosts
      const after = tableAfter(
        followed,
        form,
        withReturnedRows(change, merged, followed),
        isRestated ? null : standing,
        rules.judge,
      )
      hosts = admitHosts(hosts, after, rules)
    })
  }
  return hosts
}

/** A unit may correct its form, so what that file itself stored is not later. */
function isLaterThanForm(
  at: string,
  { madeAt }: ReturnedForm,
  { taken }: FormHistory,
  isEarlierCopy: boolean,
): boolean {
  const storedBy = taken.filter(({ from, to }) => from <= at && at <= to)
  // A form of release 0.1.0 has no date, but it is older than any form that has one.
  if (madeAt === null) return storedBy.some((each) => each.madeAt !== null)
  return at > madeAt && (isEarlierCopy || !storedBy.some((each) => each.madeAt === madeAt))
}

/** The changes that would replace a later answer. */
function findOvertaken(
  { rows }: StoredPart,
  changes: FormChange[],
  isLater: (at: string) => boolean,
  isEarlierCopy: boolean,
): Fault[] {
  return changes.flatMap(({ nodeId, cell, standing, isChanged }) => {
    const row = standingRow(rows, nodeId)
    if (!isChanged || !standing || !isLater(row?.settledAt?.toISOString() ?? '')) return []
    const by = row?.answeredByName ?? ''
    const message = isEarlierCopy
      ? { en: 'this was imported before, and has been corrected since', zh: '此内容曾导入过，其后已有更正' }
      : { en: `${by} has answered this since the form was made`, zh: `该表生成后，${by}已对此另行答复` }
    return { cell, message }
  })
}

/** A form lists every host at risk when it goes out, so its justification says nothing of any other. */
function findOvertakenHosts(
  { flaws, places }: ReturnedForm,
  { runId, hosts: before }: StoredPart,
  after: Host[],
  isLater: (at: string) => boolean,
): Fault[] {
  const { hosts: returned = [], sentHosts } = flaws.find((flaw) => flaw.runId === runId) ?? {}
  // A clerk may have deleted the rows.
  const hasSeenAll = sentHosts === digestHosts(before.filter(({ status }) => status !== 'not_affected'))
  const listed = new HostIndex(returned.map(({ row }) => ({ host: row.host, ip: row.ip ?? null })))
  const changedTo = (isWanted: (status: Host['status']) => boolean): Host[] =>
    before.filter(({ status }, at) => {
      const now = after[at]?.status ?? status
      return now !== status && isWanted(now)
    })
  const unseen = changedTo((status) => status === 'not_affected').filter(
    (host) => host.match && [host, ...(host.formerly ?? [])].every((name) => listed.find(name).length === 0),
  )
  const repaired = changedTo((status) => status !== 'fixed').filter(
    ({ repair }) => repair?.at && isLater(repair.at),
  )
  const [cleared, undone] = [someNames(unseen), someNames(repaired)]
  return present([
    unseen.length > 0 &&
      !hasSeenAll && {
        en: `clears ${cleared.en}, which the inventory shows and this form does not list`,
        zh: `排除了台账中的 ${cleared.zh}，但该表并未列出`,
      },
    repaired.length > 0 && {
      en: `undoes the repair of ${undone.en}, which was entered after the form was made`,
      zh: `撤销了 ${undone.zh}的处置记录，而该记录晚于该表`,
    },
  ]).map((message) => ({ cell: places.hosts, message }))
}
