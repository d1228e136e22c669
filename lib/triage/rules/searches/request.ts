import { groupBy } from '@/lib/base/groups'
import { linesOf, present, typed } from '@/lib/base/text'
import { instantOf } from '@/lib/base/time'
import { splitAddresses } from '@/lib/evidence/searches/join-hosts'
import type { SearchHost, SearchRequest } from '@/lib/evidence/searches/model'
import type { Host, TriageCase } from '../case'
import { publicId } from '../wording/known'
import { findPeriodStart } from './period'

/** For one part of a triage, from the first instant of the period's first day until `now`. */
export function buildSearchRequest(part: TriageCase, timeZone: string, now: string): SearchRequest {
  const start = findPeriodStart(part, timeZone)
  const from = start?.isKnown ? instantOf(`${start.day}T00:00:00`, timeZone).toISOString() : null
  return {
    ...listTerms(part),
    patterns: [],
    period: { from, to: now },
    hosts: listSearchHosts(part.hosts),
    timeZone,
  }
}

export function listTerms(triage: TriageCase): Pick<SearchRequest, 'ids' | 'names' | 'indicators'> {
  const { facts, intelligence } = triage
  const ids = present([publicId(triage), typed(facts.alias), ...(intelligence?.aliases ?? [])])
  const names = [facts.name, intelligence?.kevEntry?.name, ...(intelligence?.listings ?? []).map(titleOf)]
  const products = linesOf(facts.product).map(({ zh }) => zh.toLowerCase())
  return {
    ids: [...new Set(ids.map((id) => id.toUpperCase()))],
    names: [...new Set(present(names.map(typed)))].filter((name) => !products.includes(name.toLowerCase())),
    indicators: [...new Set(linesOf(facts.indicators).map(({ zh }) => zh))],
  }
}

function titleOf({ title }: { title: string | null }): string | null {
  return title
}

/** A host that is fixed now was open to attack before. One that has several rows is listed once. */
export function listSearchHosts(rows: Host[]): SearchHost[] {
  const open = rows.filter(({ status }) => status !== 'not_affected')
  return [...groupBy(open, ({ host }) => host)].map(([name, same]) => ({
    name,
    addresses: [...new Set(same.flatMap(({ ip }) => splitAddresses(ip)))],
  }))
}
