import type { Run } from '@/lib/report/runs/get-run'
import { countOf } from './multiply'
import type { Original } from './originals'
import { ADMIN } from './site'

export interface ListCase {
  label: string
  page: string
  /** The same list in the API. */
  api?: string
  /** How many items it has in all, where the mix tells. */
  total?: number
  empty?: boolean
}

export function listCases(originals: Original[], size: number, workflows: number): ListCase[] {
  const count = (weight: (run: Run) => number | boolean): number =>
    originals.reduce((sum, each) => sum + countOf(each, size) * Number(weight(each.run)), 0)
  const isTriage = (run: Run): boolean => run.workflowId === 'vuln-triage'
  const asked = count((run) => run.questions.filter(({ state }) => state === 'open').length)
  const [all, triages] = [count(() => true), count(isTriage)]
  const deep = (total: number): number => Math.ceil((total * 0.9) / 25)
  const day = (ago: number): string => new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10)
  const listOf =
    (name: string, page: string, api: string) =>
    (label: string, query: string, total?: number): ListCase => ({
      label: name + (label && `, ${label}`),
      page: `${page}?${encodeURI(query)}`,
      api: `${api}?${encodeURI(query).replace('q=', 'search=')}`,
      total,
      empty: total === 0,
    })
  const runs = listOf('Runs', '/runs', '/runs')
  const inbox = listOf('Inbox', '/inbox', '/inbox')
  const reports = listOf('Reports', '/reports', '/editions')
  const audit = listOf('Audit log', '/settings/audit', '/audit')
  const usage = listOf('Usage', '/settings/usage', '/models/usage')
  return [
    { label: 'Home', page: '/' },
    {
      label: 'Home, a deep page',
      page: `/?page=${deep(count((run) => isTriage(run) && run.status === 'waiting'))}`,
    },
    runs('', '', all),
    runs('a deep page', `page=${deep(all)}`, all),
    runs(
      'waiting',
      'status=waiting',
      count((run) => run.status === 'waiting'),
    ),
    runs(
      'succeeded',
      'status=succeeded',
      count((run) => run.status === 'succeeded'),
    ),
    runs('triages', 'workflowId=vuln-triage', triages),
    runs('of a trigger', 'triggerId=none', 0),
    runs('search for a CVE', 'q=cve-2026-40887', triages),
    runs('search for an address', 'q=203.0.113.45', all - triages),
    runs(
      'search for two words',
      'q=scanner unrated',
      count((run) => run.status === 'failed'),
    ),
    runs('search with no hit', 'q=absent', 0),
    runs('search in Chinese with no hit', 'q=勒索', 0),
    inbox('', '', asked),
    inbox('a deep page', `scope=all&page=${deep(asked)}`, asked),
    reports('', ''),
    reports('in review', 'state=review'),
    reports('search', 'q=cve-202'),
    reports('search with no hit', 'q=absent', 0),
    listOf('Workflows', '/workflows', '/workflows')('search', 'q=rate an alert', workflows),
    audit('', ''),
    audit('by person', `person=${ADMIN}`),
    { ...audit('by an absent person', 'person=Nobody'), empty: true },
    audit('by action', 'action=edition'),
    audit('by subject', 'subject=CVE-2026-40887'),
    audit('an early month', `from=${day(930)}&to=${day(900)}`),
    audit('up to an early day', `to=${day(700)}`),
    usage('', 'days=30'),
    usage('a year', 'days=365'),
  ]
}
