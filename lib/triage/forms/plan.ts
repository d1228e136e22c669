import { createHash } from 'node:crypto'
import { jsonEqual } from '@/lib/base/json'
import type { FormHistory } from '@/lib/triage/cases/columns'
import { tableAfter } from '@/lib/triage/cases/follow-up'
import type { StoredPart } from '@/lib/triage/cases/part-questions'
import { hostAnswer, standingRow } from '@/lib/triage/cases/questions'
import type { Host } from '@/lib/triage/rules/case'
import { followAddresses } from '@/lib/triage/rules/hosts/corrected-address'
import { admitHosts, type HostRules } from '@/lib/triage/rules/hosts/host-checks'
import { readAnswer } from '@/lib/workflow/answer'
import {
  type FormChange,
  findClearedHosts,
  findWithdrawals,
  listFormChanges,
  withReturnedRows,
} from './changes'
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
  /** These two need the analyst's reason. */
  outdated: Fault[]
  withdrawn: (Fault & { nodeId?: string })[]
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
  return {
    part,
    changes,
    hosts,
    digest,
    faults,
    outdated: findOvertaken(form, part, changes, history, digest),
    withdrawn: [
      ...findWithdrawals(changes),
      ...findClearedHosts(part.hosts, hosts, changes, form.places.hosts),
    ],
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

/** The changes that would replace a later answer. A unit may correct its form, so that file's own answers are none. */
function findOvertaken(
  { madeAt }: ReturnedForm,
  { rows }: StoredPart,
  changes: FormChange[],
  { taken }: FormHistory,
  digest: string,
): Fault[] {
  if (madeAt === null) return []
  const returns = taken.filter((each) => each.madeAt === madeAt)
  const isEarlierCopy = returns.some((each) => each.digest === digest)
  return changes.flatMap(({ nodeId, cell, standing, isChanged }) => {
    const row = standingRow(rows, nodeId)
    const at = row?.settledAt?.toISOString() ?? ''
    if (!isChanged || !standing || at <= madeAt) return []
    if (!isEarlierCopy && returns.some(({ from, to }) => from <= at && at <= to)) return []
    const by = row?.answeredByName ?? ''
    const message = isEarlierCopy
      ? { en: 'this was imported before, and has been corrected since', zh: '此内容曾导入过，其后已有更正' }
      : { en: `${by} has answered this since the form was made`, zh: `该表生成后，${by}已对此另行答复` }
    return { cell, message }
  })
}
