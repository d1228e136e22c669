import type { Finding } from '@/lib/base/finding'
import { isLanguage, type Language, type Phrase } from '@/lib/base/language'
import { storedRun } from '@/lib/engine/runs/columns'
import { storedKeys } from '@/lib/evidence/inventory/packed-rows'
import type { Claim } from '@/lib/evidence/model/claim'
import { db } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import type { Carried } from '@/lib/triage/cases/carry-over'
import type { StoredCase } from '@/lib/triage/cases/load-case'
import { listHeldAnswers } from '@/lib/triage/notices/held-answers'
import { renewDigests } from '@/lib/triage/overview/digests'
import { digestOf } from '@/lib/triage/overview/summary'
import type { HostStatus, Topic } from '@/lib/triage/rules/case'
import { chooseDenials, findDismissedRows, recallPart, restate } from '@/lib/triage/rules/memory/offers'
import { listKeys, listOwnClaims } from '@/lib/triage/rules/memory/products'
import { citeSource, describeStatement } from '@/lib/triage/rules/memory/statement'
import { listParts, type TriagePart, type UnitName } from '@/lib/triage/rules/units'
import { assess, type Verdict } from '@/lib/triage/rules/verdict/assess'
import { comesBackWider } from '@/lib/triage/rules/widening'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { citedName } from '@/lib/triage/rules/wording/name'
import { type EarlierCase, findEarlierCases } from './earlier'
import { readStatements, type StoredStatement } from './lapse'

export interface Subject {
  runId: string | null
  triage: StoredCase | null
}

export interface EarlierTriage {
  /** The triage that it is recalled for. */
  forRunId: string
  flaw: Phrase
  runId: string
  startedAt: string
  noticeTitle: string | null
  verdict: Verdict
  /** The flaw reaches further now, so no all-clear from then is offered. */
  widened: boolean
}

export interface Offer {
  /** It changes with what is offered, so that only what was shown can be confirmed. */
  id: string
  runId: string
  flaw: Phrase
  /** `null` for the organisation itself. */
  unit: UnitName | null
  /** Where it comes from. `says` is `null` for the same flaw's earlier answers and hosts. */
  sources: {
    runId: string
    flawId: string
    by: string | null
    at: string
    says: Phrase | null
    words: string | null
  }[]
  answers: { topic: Topic | null; finding: Finding }[]
  hosts: { host: string; version: string | null; status: HostStatus }[]
}

export interface Memory {
  earlier: EarlierTriage[]
  offers: Offer[]
}

export type OpenOffer = Offer & { carried: Carried }
type Draft = Pick<Offer, 'sources' | 'answers' | 'hosts'> & Pick<Carried, 'given' | 'rows'>

interface Context {
  claims: Claim[]
  earlier: (EarlierCase & { widened: boolean })[]
  statements: StoredStatement[]
  hasUnits: boolean
  cite(source: Offer['sources'][number]): string
}

/** What earlier triages know about these. It changes none of them. */
export async function recall(subjects: Subject[]): Promise<Memory> {
  const { earlier, offers } = await listOpenOffers(subjects)
  return { earlier, offers: offers.map(({ carried: _, ...offer }) => offer) }
}

export async function listOpenOffers(
  subjects: Subject[],
): Promise<{ earlier: EarlierTriage[]; offers: OpenOffer[] }> {
  const cases = subjects.flatMap(({ runId, triage }) =>
    runId && triage && !triage.test ? { runId, triage } : [],
  )
  const memory = { earlier: [] as EarlierTriage[], offers: [] as OpenOffer[] }
  if (cases.length === 0) return memory
  await renewDigests()
  const runIds = cases.map(({ runId }) => runId)
  const [held, runs, timeZone] = await Promise.all([
    listHeldAnswers(runIds),
    db().run.findMany({ where: { id: { in: runIds } }, select: { id: true, inputJson: true, status: true } }),
    getTimeZone(),
  ])
  for (const { runId, triage } of cases) {
    const [flaw, run] = [citedName(triage), runs.find(({ id }) => id === runId)]
    const earlier = (await findEarlierCases(runId, triage)).map((each) => ({
      ...each,
      widened: comesBackWider(each.triage, triage),
    }))
    for (const { triage: before, ...each } of earlier) {
      const { startedAt, notice } = before
      memory.earlier.push({
        forRunId: runId,
        flaw,
        ...each,
        startedAt,
        noticeTitle: notice.title,
        verdict: assess(before).verdict,
      })
    }
    // Until a run has asked, it may not have matched its hosts.
    const isReady = run?.status === 'waiting' || run?.status === 'succeeded'
    const parts = listParts(triage).filter(
      ({ unit }) => unit || !held.some((each) => each.runId === runId && !each.refusal),
    )
    if (!run || !isReady || !parts.some(isUndecided)) continue
    const { lang } = storedRun.input.read(run.inputJson)
    const language: Language = isLanguage(lang) ? lang : 'zh'
    const claims = listOwnClaims(triage)
    const context: Context = {
      claims,
      earlier,
      statements: await loadStatements(runId, claims, earlier),
      hasUnits: Boolean(triage.units?.length),
      cite: (source) => citeSource(source, dayOf(source.at, timeZone), source.words)[language],
    }
    for (const part of parts) {
      for (const { given, rows, ...shown } of draftOffers(part, context)) {
        const carried = { runId, unitId: part.unit?.id ?? null, given, rows, sources: shown.sources }
        memory.offers.push({ id: digestOf([carried]), runId, flaw, unit: part.unit, ...shown, carried })
      }
    }
  }
  return memory
}

function findOpenAssets({ triage }: TriagePart): string[] {
  const assets = triage.questions.filter(({ topic }) => topic === 'asset')
  return assets.some(({ answer }) => answer) ? [] : assets.map(({ nodeId }) => nodeId)
}

function isUndecided(part: TriagePart): boolean {
  return findOpenAssets(part).length > 0 || part.triage.hosts.some(({ status }) => status === 'unknown')
}

/** Most denials are of other versions, and are not worth holding against the inventories. */
function loadStatements(runId: string, claims: Claim[], earlier: EarlierCase[]): Promise<StoredStatement[]> {
  const earlierIds = earlier.map((each) => each.runId)
  const bears = [
    { keys: { hasSome: storedKeys(listKeys(claims)) }, endJson: null },
    { runId: { in: earlierIds } },
  ]
  return readStatements(
    { where: { kind: { not: 'runs' }, runId: { not: runId }, OR: bears } },
    (each) =>
      each.kind !== 'versions' ||
      earlierIds.includes(each.runId) ||
      claims.some((claim) => chooseDenials([each], [claim]).length > 0),
  )
}

function draftOffers(part: TriagePart, context: Context): Draft[] {
  const isOpen = findOpenAssets(part).length > 0
  const again = isOpen ? offerEarlier(part, context) : null
  if (again) return [again]
  const denial = isOpen ? offerDenial(part, context) : null
  return denial ? [denial] : offerDismissals(part, context)
}

function offerEarlier(
  { unit, triage: now }: TriagePart,
  { earlier, statements, hasUnits, cite }: Context,
): Draft | null {
  for (const { runId, triage, widened } of earlier) {
    const before = listParts(triage).find((each) => each.unit?.id === unit?.id)?.triage
    if (!before || triage.abandoned || before.questions.every(({ answer }) => !answer)) continue
    // What was said of units' hosts is not the head office's to repeat, now that the units are asked.
    const spokeForUnits = before.hosts.some(
      (row) => row.unit && (row.status !== 'not_affected' || row.justification),
    )
    if (!unit && hasUnits && spokeForUnits) return null
    const hasEnded = statements.some(
      (each) => each.runId === runId && each.unitId === (unit?.id ?? null) && each.end,
    )
    // What the head office said of itself must not pass for an answer about all its units.
    const isNarrower = !unit && Boolean(triage.units?.length) && !hasUnits
    const { hosts, answers } = recallPart(before, now, widened || hasEnded || isNarrower)
    // The newest word counts, also where nothing of it can be offered.
    if (answers.length === 0) return null
    const drafts = answers.map((question) => {
      const { by, at, checked } = question.answer
      const source = { runId, flawId: triage.id, by, at, says: null, words: checked }
      return { source, given: { nodeId: question.nodeId, values: restate(question, hosts, cite(source)) } }
    })
    return {
      sources: drafts.map(({ source }) => source),
      answers: answers.map(({ topic, answer }) => ({ topic, finding: answer.finding })),
      hosts: hosts.map(({ host, version = null, status = 'unknown' }) => ({ host, version, status })),
      given: drafts.map(({ given }) => given),
      rows: [],
    }
  }
  return null
}

function describeSource(statement: StoredStatement): Offer['sources'][number] {
  const { runId, flawId, by, at, words } = statement
  return { runId, flawId, by, at, says: describeStatement(statement), words }
}

function offerDenial(part: TriagePart, { claims, statements, hasUnits, cite }: Context): Draft | null {
  if (part.triage.hosts.some(({ status }) => status !== 'not_affected')) return null
  const own = statements.filter(
    (each) => !each.end && each.unitId === (part.unit?.id ?? null) && (hasUnits || !each.isHeadOffice),
  )
  const sources = chooseDenials(own, claims).map(describeSource)
  if (sources.length === 0) return null
  const values = { finding: 'no', checked: sources.map(cite).join('\n') }
  const given = findOpenAssets(part).map((nodeId) => ({ nodeId, values }))
  return { sources, answers: [{ topic: 'asset', finding: 'no' }], hosts: [], given, rows: [] }
}

/** What the organisation says of a name holds in every table, and what a unit says in its own. */
function offerDismissals({ unit, triage }: TriagePart, { claims, statements, cite }: Context): Draft[] {
  let hosts = triage.hosts
  return statements.flatMap((statement) => {
    const applies = !statement.end && (statement.unitId === null || statement.unitId === unit?.id)
    const found = applies ? findDismissedRows(statement, hosts, claims) : []
    if (found.length === 0) return []
    hosts = hosts.filter((row) => !found.includes(row))
    const source = describeSource(statement)
    const cleared = { status: 'not_affected' as const, justification: cite(source) }
    const rows = found.map(({ host, ip, unit, product, version }) => ({
      host,
      ip,
      unit,
      product,
      version,
      ...cleared,
    }))
    return {
      sources: [source],
      answers: [],
      hosts: rows.map(({ host, version, status }) => ({ host, version, status })),
      given: [],
      rows,
    }
  })
}
