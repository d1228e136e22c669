import { type JsonObject, jsonEqual } from '@/lib/base/json'
import { wordOf } from '@/lib/base/tables/cells'
import type { Claim } from '@/lib/evidence/model/claim'
import { HostIndex } from '@/lib/evidence/model/host-index'
import type { FindingAnswer, FindingQuestion, Host, TriageCase } from '../case'
import type { HostInput } from '../host-input/host-row'
import { pickCells } from '../hosts/host-table'
import { isOvertaken } from '../verdict/conflicts'
import { resolveFacts } from '../verdict/facts'
import { coversVersions, findVendorKey, isSameName, listVendors } from './products'
import { isDoubtfulName } from './said'
import type { Statement } from './statement'

// What may be offered to a part. Nothing here changes it: a person confirms, and the usual checks then apply.

/** Statements that together deny every product of a flaw, or none. */
export function chooseDenials<Said extends Statement>(statements: Said[], claims: Claim[]): Said[] {
  const denies = ({ kind, names, claims: denied }: Statement, claim: Claim): boolean => {
    if (kind === 'versions') return coversVersions(denied, [claim])
    if (kind === 'product') return denied.some((each) => isSameName(each, claim))
    // A notice may leave out the vendor that the flaw's record gives.
    const vendors = claims.filter((each) => each === claim || isSameName(each, claim)).flatMap(listVendors)
    return kind === 'vendor' && vendors.includes(findVendorKey(names[0] ?? ''))
  }
  const chosen = claims.map((claim) => statements.find((statement) => denies(statement, claim)))
  return chosen.every((each) => each !== undefined) ? [...new Set(chosen)] : []
}

/** The rows that matching has put in doubt again for a name that was dismissed. */
export function findDismissedRows(
  { kind, names, claims: denied }: Statement,
  hosts: Host[],
  claims: Claim[],
): Host[] {
  if (kind !== 'name' || !claims.every((claim) => denied.some((each) => isSameName(each, claim)))) return []
  return hosts.filter(
    (row) =>
      row.status === 'unknown' &&
      wordOf(row.product ?? '') === wordOf(names[0] ?? '') &&
      isDoubtfulName(row, claims),
  )
}

export type AnsweredQuestion = FindingQuestion & { answer: FindingAnswer }

/** What one part's earlier triage of the same flaw can still say. */
export function recallPart(
  earlier: TriageCase,
  now: TriageCase,
  isWidened: boolean,
): { hosts: HostInput[]; answers: AnsweredQuestion[] } {
  const [before, present] = [new HostIndex(earlier.hosts), new HostIndex(now.hosts)]
  const news = now.hosts.filter(
    (row) => row.status !== 'not_affected' && !before.find(row).some((each) => speaksFor(each, row)),
  )
  const isOutdated = isWidened || news.length > 0 || resolveFacts(earlier).conflicts.length > 0
  const hosts = earlier.hosts.flatMap((row) => {
    const rows = present.find(row)
    const isGoodNews = row.status === 'not_affected' || row.status === 'fixed'
    const isInventorys = row.status === row.match?.status && row.status !== 'affected'
    const isElsewhere =
      row.writtenUnit !== undefined && rows.length === 0 && now.hosts.some(({ match }) => match)
    const isLeft =
      isInventorys || isElsewhere || (isWidened && isGoodNews) || rows.some((each) => news.includes(each))
    return isLeft
      ? []
      : toInput(
          row,
          rows.some(({ exposure }) => exposure === 'yes'),
        )
  })
  const isExposed = now.hosts.some(({ status, exposure }) => status !== 'not_affected' && exposure === 'yes')
  const isCleared = resolveFacts(earlier).facts.affected === 'no'
  const answers = earlier.questions.filter((question): question is AnsweredQuestion => {
    const { topic, answer, nodeId } = question
    const isOpen = now.questions.some(
      (each) => each.nodeId === nodeId && each.topic === topic && !each.answer,
    )
    if (!topic || !answer || answer.finding === 'unknown' || !isOpen) return false
    if (topic === 'asset') return answer.finding === 'yes' || (isCleared && !isOutdated)
    if (isCleared) return false
    if (topic === 'remediation')
      return answer.finding === 'yes'
        ? !isOutdated
        : !isOvertaken(answer, earlier.hosts) && !(isOutdated && answer.mitigated)
    // Logs that were clean until then say nothing of the time since.
    return answer.finding === 'yes' || (topic === 'exposure' && !isOutdated && !isExposed)
  })
  return { hosts, answers: answers.some(({ topic }) => topic === 'asset') ? answers : [] }
}

/** A fix is disputed by a later inventory that still shows the flaw, and an overruling was of one version. */
function speaksFor(earlier: Host, { match, version }: Host): boolean {
  if (earlier.status !== 'not_affected' && earlier.status !== 'fixed') return true
  if (!match || !earlier.match || earlier.match.version !== version) return false
  return earlier.status === 'not_affected'
    ? earlier.match.status === match.status
    : jsonEqual(earlier.match.stamps, match.stamps)
}

function toInput(row: Host, isExposedNow: boolean): HostInput {
  const { host, criticality, ...said } = pickCells(row)
  const cells = {
    ...said,
    purl: row.purl,
    exposure: row.exposure === 'unknown' || isExposedNow ? null : row.exposure,
  }
  return { host, ...Object.fromEntries(Object.entries(cells).filter(([, value]) => value != null)) }
}

/** The values that give an answer again. Its justification goes into the notes, where it overrules no new match. */
export function restate(
  { topic, answer }: AnsweredQuestion,
  hosts: HostInput[],
  checked: string,
): JsonObject {
  const { finding, mitigated } = answer
  const notes = [answer.justification, answer.notes].filter(Boolean).join('\n')
  const named = topic === 'traces' || topic === 'compromise' ? answer.hosts.map((host) => ({ host })) : []
  const rows = topic === 'asset' ? hosts : named
  return {
    finding,
    checked,
    ...(notes && { notes }),
    ...(mitigated !== null && { mitigated }),
    ...(rows.length > 0 && { hosts: rows }),
  } as JsonObject
}
