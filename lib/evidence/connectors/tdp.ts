import type { Phrase } from '@/lib/base/language'
import { numberUpTo, objectOf, textOf, textsOf } from '@/lib/base/loose-json'
import { given } from '@/lib/evidence/inventory/identifiers'
import type { Listing } from '@/lib/evidence/inventory/listing'
import { createHostJoiner, createListedTest } from '@/lib/evidence/searches/join-hosts'
import { type Hit, ID_PREFIXES, type SearchHost, type SearchRequest } from '@/lib/evidence/searches/model'
import type { Connector, Progress } from './connector'
import type { Device } from './device'
import {
  type Alert,
  type Asset,
  findAnyAlert,
  findCovered,
  hasAnyAlert,
  probeDays,
  readAlerts,
  readAssets,
} from './tdp-api'
import { findTerm, listWords, readTerms, type Term } from './terms'

export const tdp: Connector = {
  name: { en: 'ThreatBook TDP', zh: '微步 TDP' },
  kind: 'ndr',
  exampleAddress: 'https://tdp.example.internal',
  credentials: [
    { key: 'apiKey', label: { en: 'API key', zh: 'API Key' } },
    { key: 'secret', label: { en: 'Secret', zh: 'Secret' } },
  ],
  options: [],
  isUntried: true,
  marksSuccess: true,
  async test(device) {
    const now = Math.floor(Date.now() / 1000)
    await Promise.all([readAssets(device, SERVICES, {}).next(), findAnyAlert(device, now - 3600, now)])
  },
  searches: { traces: searchAttempts, compromise: searchSuccesses, exposure: searchExposure },
  listSoftware,
}

const SERVICES = 'machine/list'
/** Quotes, what might escape one, and the wildcards of SQL and of the index behind it. */
const NOT_LITERAL = /['"`\\%_*?\p{Cc}]/u
/** With less than this around such signs, a text would fetch most of the device's alerts. */
const SHORTEST_WITH_GAPS = 8
const CANNOT_ESCAPE: Phrase = {
  en: 'it is short, and holds a quote or one of % _ * ? \\, which TDP is not known to take literally',
  zh: '内容较短且含有引号或 % _ * ? \\ 之一，无法确保 TDP 按字面检索',
}
const SUCCESS_MARKS = ['is_in_success', 'is_compromised']
const SUCCESSES = `threat.result = 'success' OR threat.characters IN ('${SUCCESS_MARKS.join("', '")}')`
const NAME_FIELDS = ['threat.name', 'threat.msg', 'threat.tag']
const HAS_ID = NAME_FIELDS.flatMap((field) => ID_PREFIXES.map((id) => `${field} LIKE '%${id}%'`)).join(' OR ')
const SEEN_IN_TRAFFIC: Phrase = {
  en: 'TDP lists what it has recognised in traffic. Libraries, and services that nobody has called, are missing here and may still be there.',
  zh: 'TDP 只列出从流量中识别出的服务和应用。组件库及未被访问的服务不在其中，但仍可能存在。',
}

async function searchAttempts(device: Device, request: SearchRequest, progress: Progress): Promise<void> {
  const { terms, notRun } = readTerms(request)
  const sent = terms.filter(
    (term) => !NOT_LITERAL.test(term.literal) || listPieces(term).join('').length >= SHORTEST_WITH_GAPS,
  )
  const unsent = terms.filter((term) => !sent.includes(term))
  progress.notRun.push(
    ...notRun,
    ...unsent.map(({ sought }) => ({ text: sought.text, reason: CANNOT_ESCAPE })),
  )
  if (sent.length === 0) return
  // No host is named in it: behind a proxy or NAT, an alert has another address than the ledger.
  const sql = sent.flatMap(conditionsOf).join(' OR ')
  progress.sought.push(...sent.map(({ sought }) => sought), { kind: 'query', text: sql })
  const join = createHostJoiner(request.hosts)
  for await (const alert of readAlerts(device, sql, request.period)) {
    // LIKE finds CVE-2021-4422 in CVE-2021-44228 too. But it may also have matched a field that rows leave out.
    const shown = textsIn(alert).flat().join('\n').toLowerCase()
    const url = alert.net?.http?.url?.toLowerCase() ?? ''
    const canTell = sent.some(
      (term) =>
        listPieces(term).every((piece) => shown.includes(piece.toLowerCase())) ||
        listUrlWords(term)?.every((word) => url.includes(word.toLowerCase())),
    )
    if (!canTell || findTerm(sent, ...textsIn(alert))) progress.add(hitOf(alert, join), targetsOf(alert))
  }
  progress.namesNoFlaws = !(await hasAnyAlert(device, HAS_ID, request.period))
  await addCoverage(device, request, progress)
}

/** Alerts seldom name a flaw, so any success on one of the hosts counts too. */
async function searchSuccesses(device: Device, request: SearchRequest, progress: Progress): Promise<void> {
  const { terms } = readTerms(request)
  if (terms.length === 0 && request.hosts.length === 0) return
  progress.sought.push(...terms.map(({ sought }) => sought), { kind: 'query', text: SUCCESSES })
  const [join, isListed] = [createHostJoiner(request.hosts), createListedTest(request.hosts)]
  for await (const alert of readAlerts(device, SUCCESSES, request.period)) {
    if (isListed(...targetsOf(alert)) || findTerm(terms, ...textsIn(alert)))
      progress.add({ ...hitOf(alert, join), succeeded: true }, targetsOf(alert))
  }
  await addCoverage(device, request, progress)
}

async function searchExposure(device: Device, { hosts }: SearchRequest, progress: Progress): Promise<void> {
  if (hosts.length === 0) return
  progress.sought.push({ kind: 'query', text: 'is_public = true' })
  const [join, isListed] = [createHostJoiner(hosts), createListedTest(hosts)]
  for await (const asset of readPublicServices(device)) {
    if (!isListed(asset.machine)) continue
    const host = join(asset.machine)
    progress.add({
      ...{ at: null, source: null, target: asset.machine, host, rule: 'is_public' },
      request: [textOf(asset.service), numberUpTo(65_535, asset.port)].filter(Boolean).join(' ') || null,
      ...{ author: null, status: null, succeeded: false },
    })
  }
  progress.hosts = await findSeenHosts(device, hosts)
}

async function listSoftware(device: Device, listing: Listing): Promise<void> {
  listing.warn(SEEN_IN_TRAFFIC)
  const exposed = new Set<string>()
  for await (const { machine } of readPublicServices(device)) exposed.add(machine)
  const names = new Map<string, string | null>()
  const add = (asset: Asset, product: unknown, version: unknown): void => {
    const { machine } = asset
    if (!names.has(machine)) names.set(machine, textOf(asset.machine_name ?? objectOf(asset.assets).name))
    listing.merge({
      ...{ host: names.get(machine) ?? machine, ip: machine, place: machine, banner: true },
      ...{ product: given(textOf(product)), version: given(textOf(version)) },
      // That the sensor saw no outside caller does not show that none can come.
      exposure: exposed.has(machine) ? 'yes' : 'unknown',
    })
  }
  for await (const asset of readAssets(device, SERVICES, {}))
    add(asset, asset.service, asset.service_version ?? asset.version)
  for await (const asset of readAssets(device, 'machine/appFrame/detailList', {
    af_class: 'web_application',
  }))
    add(asset, asset.application, asset.version)
}

async function* readPublicServices(device: Device): AsyncGenerator<Asset> {
  for await (const asset of readAssets(device, SERVICES, { is_public: true }))
    if (asset.is_public !== false && asset.is_public !== 0) yield asset
}

async function addCoverage(device: Device, request: SearchRequest, progress: Progress): Promise<void> {
  const kept = await findCovered(device, request.period)
  if (kept) Object.assign(progress, await probeDays(device, kept))
  progress.hosts = await findSeenHosts(device, request.hosts)
}

/** A host that the sensor has never listed may be on a network that it does not see. */
async function findSeenHosts(device: Device, hosts: SearchHost[]): Promise<SearchHost[]> {
  if (hosts.length === 0) return []
  const [join, seen] = [createHostJoiner(hosts), new Set<string | null>()]
  for await (const { machine } of readAssets(device, SERVICES, {})) seen.add(join(machine))
  return hosts.filter(({ name }) => seen.has(name))
}

/** For a text whose signs a client may have encoded, unless its words are too short to narrow anything down. */
function listUrlWords(term: Term): string[] | null {
  const words = listWords(term)
  const mayBeEncoded = ['indicator', 'pattern'].includes(term.sought.kind) && /[^\w.~-]/.test(term.literal)
  return mayBeEncoded && words.join('').length >= 4 ? words : null
}

/** The signs that cannot be sent become gaps, and the rows that come back are held to the whole text. */
function listPieces({ literal }: Term): string[] {
  return literal.split(NOT_LITERAL).filter(Boolean)
}

function conditionsOf(term: Term): string[] {
  const { literal, isAddress, isBeyondAccessLogs } = term
  const words = listUrlWords(term)
  const deeper = isBeyondAccessLogs ? ['net.http.reqs_header', 'net.http.reqs_body', 'hash'] : []
  const fields = [...NAME_FIELDS, 'net.http.url', 'data', ...deeper]
  // Whether LIKE minds case is not documented.
  const pattern = listPieces(term).join('%')
  const spellings = [...new Set([pattern, pattern.toLowerCase()])]
  return [
    ...spellings.flatMap((text) => fields.map((field) => `${field} LIKE '%${text}%'`)),
    ...(words ? [`net.http.url LIKE '%${words.join('%')}%'`] : []),
    ...(isAddress ? ['attacker', 'external_ip'].map((field) => `${field} = '${literal}'`) : []),
  ]
}

function textsIn({ threat, net, data, attacker, hash }: Alert): [names: string[], others: string[]] {
  return [
    textsOf([threat.name, threat.msg, ...textsOf(threat.tag)]),
    textsOf([net?.http?.url, net?.http?.reqs_header, net?.http?.reqs_body, data, attacker, hash]),
  ]
}

function targetsOf({ victim, machine, net }: Alert): (string | null | undefined)[] {
  return [victim, machine, net?.dest_ip, net?.http?.reqs_host]
}

function hitOf(alert: Alert, join: ReturnType<typeof createHostJoiner>): Hit {
  const { threat, net } = alert
  return {
    at: new Date(alert.time * 1000).toISOString(),
    source: textOf(alert.attacker) ?? textOf(net?.src_ip),
    target: textOf(alert.victim) ?? textOf(alert.machine) ?? textOf(net?.dest_ip),
    request: textsOf([net?.http?.method, net?.http?.url ?? alert.data]).join(' ') || null,
    rule: textOf(threat.name) ?? textOf(threat.msg) ?? 'TDP',
    author: null,
    status: numberUpTo(999, net?.http?.status) || null,
    host: join(...targetsOf(alert)),
    succeeded:
      threat.result === 'success' || textsOf(threat.characters).some((mark) => SUCCESS_MARKS.includes(mark)),
  }
}
