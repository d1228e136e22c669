import { HostIndex } from '@/lib/evidence/model/host-index'
import { SEARCH_TOPICS } from '@/lib/evidence/searches/model'
import {
  type FindingAnswer,
  type Host,
  type PinnedSearch,
  type Topic,
  type TriageCase,
  wasAffected,
} from '../case'
import { standingProposals } from '../hosts/reconcile'
import { findUnexplainedHits } from '../searches/objections'

export type Part = Pick<
  TriageCase,
  'questions' | 'hosts' | 'comparison' | 'abandoned' | 'searches' | 'centralHits'
>

export interface TopicAnswer extends FindingAnswer {
  topic: Topic
}

/** Two things on record that cannot both be true. It stands until a person puts one of them right. */
export type Conflict =
  | { kind: 'answers'; answer: TopicAnswer; against: TopicAnswer }
  | { kind: 'answer-and-hosts'; answer: TopicAnswer; hosts: Host[] }
  | { kind: 'answer-and-hits'; answer: TopicAnswer; searches: PinnedSearch[] }
  | { kind: 'fix-and-inventory' | 'host-twice'; hosts: Host[] }
  | { kind: 'missed-hosts'; hosts: Pick<Host, 'host'>[] }

export function findConflicts(part: Part): Conflict[] {
  const { hosts } = part
  const conflicts: Conflict[] = []
  const againstRows = (answer: TopicAnswer | null, rows: Host[]): void => {
    if (answer && rows.length > 0) conflicts.push({ kind: 'answer-and-hosts', answer, hosts: rows })
  }

  const denial = agreedAnswer(part, 'asset', 'no')
  againstRows(denial, hosts.filter(wasAffected))
  if (denial) {
    const contrary = listAnswers(part).filter(presumesAffected)
    conflicts.push(...contrary.map((against) => ({ kind: 'answers' as const, answer: denial, against })))
  }
  againstRows(
    agreedAnswer(part, 'exposure', 'no'),
    hosts.filter((host) => wasAffected(host) && host.exposure === 'yes'),
  )
  againstRows(
    agreedAnswer(part, 'remediation', 'yes'),
    hosts.filter(({ status }) => status === 'affected' || status === 'mitigated'),
  )
  for (const answer of listAnswers(part)) {
    if (answer.topic !== 'remediation' || answer.finding !== 'no') continue
    if (answer.mitigated)
      againstRows(
        answer,
        hosts.filter(({ status }) => status === 'affected'),
      )
    const isAllFixed = hosts.every(({ status }) => status === 'fixed' || status === 'not_affected')
    if (isAllFixed && !isOvertaken(answer, hosts)) againstRows(answer, hosts.filter(wasAffected))
  }

  for (const topic of ['asset', ...SEARCH_TOPICS] as const) conflicts.push(...findHitConflicts(part, topic))

  const regressed = standingProposals(
    hosts,
    part.comparison?.proposals.filter(({ kind }) => kind === 'regressed') ?? [],
  )
  if (regressed.length > 0)
    conflicts.push({ kind: 'fix-and-inventory', hosts: regressed.map(({ row }) => row) })
  const twice = findRepeatedRows(hosts)
  if (twice.length > 0) conflicts.push({ kind: 'host-twice', hosts: twice })
  const missed = findMissedHosts(part)
  if (missed.length > 0) conflicts.push({ kind: 'missed-hosts', hosts: missed })
  return conflicts
}

/** The "no" on a topic, if a search has hits that it does not account for. */
export function findHitConflicts(part: Part, topic: Topic): Extract<Conflict, { kind: 'answer-and-hits' }>[] {
  const answers =
    part.searches || part.centralHits ? listAnswers(part).filter((answer) => answer.topic === topic) : []
  if (answers.some(({ finding }) => finding === 'yes')) return []
  return answers
    .filter(({ finding }) => finding === 'no')
    .map((answer) => ({
      kind: 'answer-and-hits' as const,
      answer,
      searches: findUnexplainedHits(part, topic, answer),
    }))
    .filter(({ searches }) => searches.length > 0)
    .slice(-1)
}

/** Those that nobody has since put in the table as at risk, or cleared with a reason. */
export function findMissedHosts({ hosts, comparison }: Part): Pick<Host, 'host'>[] {
  if (!comparison?.missed) return []
  const weighed = new HostIndex(hosts.filter((row) => row.status !== 'not_affected' || row.justification))
  return comparison.missed.filter((each) => !weighed.find(each).some((row) => row.product === each.product))
}

export function listAnswers({ questions }: Pick<Part, 'questions'>): TopicAnswer[] {
  return questions.flatMap(({ topic, answer, skipped }) =>
    topic && answer && !skipped ? [{ ...answer, topic }] : [],
  )
}

/** Each of these questions asks about an affected host. Attempts prove nothing, since anyone is scanned. */
export function presumesAffected({
  topic,
  finding,
}: Pick<TopicAnswer, 'finding'> & { topic: Topic | null }): boolean {
  return topic === 'remediation'
    ? finding === 'no'
    : finding === 'yes' && (topic === 'exposure' || topic === 'compromise')
}

/**
 * Whether the host table has done what a "not all fixed" or an "unknown" left open: every host that it
 * lists is now better than the answer said, and one of them became so after the answer.
 */
export function isOvertaken({ finding, at, mitigated }: FindingAnswer, hosts: Host[]): boolean {
  const isBetter = ({ status }: Host): boolean => status === 'fixed' || (status === 'mitigated' && !mitigated)
  const hit = hosts.filter(wasAffected)
  return finding !== 'yes' && hit.every(isBetter) && hit.some((host) => wasRepairedAfter(host, at))
}

/** Without a record of the repair, the row's own date has to be a later day in every time zone. */
function wasRepairedAfter({ repair, date }: Host, at: string): boolean {
  if (repair) return repair.at !== null && Date.parse(repair.at) > Date.parse(at)
  return date !== null && Date.parse(`${date}T00:00+14:00`) > Date.parse(at)
}

/** The newest answer on a topic, if every question on it got this finding. */
function agreedAnswer(part: Part, topic: Topic, finding: 'yes' | 'no'): TopicAnswer | null {
  const asked = part.questions.filter((question) => question.topic === topic && !question.skipped)
  if (!asked.every(({ answer }) => answer?.finding === finding)) return null
  const answers = listAnswers({ questions: asked })
  return answers.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).at(-1) ?? null
}

/** The same software on the same host, with two statuses. */
function findRepeatedRows(hosts: Host[]): Host[] {
  const first = new Map<string, Host>()
  const repeated = new Set<Host>()
  for (const row of hosts) {
    const key = `${row.host}\n${row.ip}\n${row.product}\n${row.version}`.toLowerCase()
    const earlier = first.get(key)
    if (!earlier) first.set(key, row)
    else if (earlier.status !== row.status) repeated.add(earlier)
  }
  return [...repeated]
}
