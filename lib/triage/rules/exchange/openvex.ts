import { createHash } from 'node:crypto'
import type { JsonObject } from '@/lib/base/json'
import { present } from '@/lib/base/text'
import type { Host, HostStatus, TriageCase } from '../case'
import { listParts, unitPart } from '../units'
import { assess, type Verdict } from '../verdict/assess'
import { describeEvidence, isOutsideRange } from '../wording/comparison'
import { listPublishedProducts } from '../wording/known'

type VexStatus = Verdict['status']

/** Worst first. A stopgap leaves the vulnerable code in place, so it is not `fixed`. */
const VEX_STATUS: Record<HostStatus, VexStatus> = {
  affected: 'affected',
  mitigated: 'affected',
  unknown: 'under_investigation',
  fixed: 'fixed',
  not_affected: 'not_affected',
}

/** An OpenVEX 0.2.0 document: one statement on the organisation as a whole, then its hosts and units. */
export function openVex(triage: TriageCase, { author, at }: { author: string; at: string }): JsonObject {
  const aliases = new Set(present([triage.facts.alias, ...(triage.intelligence?.aliases ?? [])]))
  aliases.delete(triage.id)
  const vulnerability = { name: triage.id, ...(aliases.size > 0 && { aliases: [...aliases] }) }
  const action = actionFor(triage)
  const claims = new Map<string, JsonObject[]>()
  const state = (claim: JsonObject, product: JsonObject): void => {
    const key = JSON.stringify(claim)
    const products = claims.get(key) ?? []
    products.push(product)
    claims.set(key, products)
  }
  const removed = triage.removedUnits ?? []
  const but = removed.length > 0 ? ' but those of the units that were taken off it' : ''
  state(overall(triage, action, `The verdict of the triage, over all assets${but}.`), {
    '@id': 'urn:paicha:organisation',
  })
  for (const unit of removed) {
    const notes = `Taken off the triage: ${unit.removal.reason}`
    state(overall(unitPart(triage, unit), action, notes), { '@id': unitUrn(unit.name) })
  }
  for (const { unit, triage: part } of listParts(triage)) {
    // Two units may each have a web-1.
    const prefix = unit ? unitUrn(unit.name) : 'urn:paicha'
    if (unit) state(overall(part, action, 'The verdict on one unit’s assets.'), { '@id': prefix })
    for (const [id, host] of worstRows(part.hosts, prefix)) {
      state(claimAbout(host, action), { '@id': id, ...subcomponentsOf(host) })
    }
  }
  const statements = [...claims].map(([claim, products]) => ({
    vulnerability,
    products,
    ...JSON.parse(claim),
  }))
  const digest = createHash('sha256')
    .update(JSON.stringify([at, statements]))
    .digest('hex')
  return {
    '@context': 'https://openvex.dev/ns/v0.2.0',
    '@id': `urn:paicha:vex:${digest}`,
    author,
    timestamp: at,
    version: 1,
    tooling: 'Paicha',
    statements,
  }
}

function actionFor(triage: TriageCase): string {
  const upgrades = listPublishedProducts(triage)
    .filter(({ fixedIn }) => fixedIn.length > 0)
    .map(({ name, fixedIn }) => `Upgrade ${name} to the fix for its branch: ${fixedIn.join(', ')}.`)
  return (
    triage.facts.fix ?? (upgrades.join(' ') || 'No fixed version is recorded; see the vendor’s advisory.')
  )
}

function overall(triage: TriageCase, action: string, notes: string): JsonObject {
  const { status } = assess(triage).verdict
  const reason = triage.units?.length
    ? 'The organisation and each unit in the triage confirmed that no host has run an affected version.'
    : triage.questions.find(({ topic, answer }) => topic === 'asset' && answer)?.answer?.justification
  return {
    status,
    status_notes: notes,
    ...(status === 'affected' && { action_statement: action }),
    ...(status === 'not_affected' && {
      impact_statement: reason ?? 'An analyst confirmed that no host has run an affected version.',
    }),
  }
}

/** In OpenVEX a later statement overrides an earlier one, so a host may have only one. */
function worstRows(hosts: Host[], prefix: string): Map<string, Host> {
  const order = Object.keys(VEX_STATUS)
  const rows = new Map<string, Host>()
  for (const host of hosts.toSorted((a, b) => order.indexOf(a.status) - order.indexOf(b.status))) {
    const names = new Set(present([host.host, host.ip]))
    const id = `${prefix}:host:${[...names].map(encoded).join(':')}`
    if (!rows.has(id)) rows.set(id, host)
  }
  return rows
}

function unitUrn(name: string): string {
  return `urn:paicha:unit:${encoded(name)}`
}

function encoded(name: string): string {
  return encodeURIComponent(name.toWellFormed())
}

function claimAbout(host: Host, action: string): JsonObject {
  const { status, justification } = host
  const evidence = describeEvidence(host, { places: false })?.en
  const stopgap = status === 'mitigated' ? 'A stopgap is in place; the flaw is not fixed. ' : ''
  const cleared = isOutsideRange(host) ? evidence : null
  return {
    status: VEX_STATUS[status],
    ...(evidence && { status_notes: evidence }),
    ...(VEX_STATUS[status] === 'affected' && { action_statement: stopgap + action }),
    ...(status === 'not_affected' && {
      impact_statement: justification ?? cleared ?? 'An analyst marked the host as not affected.',
    }),
  }
}

function subcomponentsOf({ status, match, version }: Host): JsonObject {
  const evidence = match?.since ?? match
  // Scanners suppress what is called fixed, so the vulnerable package must never be listed as that.
  const isStale = evidence?.version !== version || (status === 'fixed' && evidence?.status !== 'not_affected')
  if (!evidence || isStale || evidence.purls.length === 0) return {}
  return { subcomponents: evidence.purls.map((purl) => ({ identifiers: { purl } })) }
}
