import { randomUUID } from 'node:crypto'
import { Ajv2020 } from 'ajv/dist/2020'
import addFormats from 'ajv-formats'
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { COMMAND_LINE, ROLES } from '@/lib/platform/accounts/roles'
import { ENGINE } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { saveChannel } from '@/lib/platform/notify/channels'
import { getSearch } from '@/lib/triage/searches/read-searches'
import { recordSearch } from '@/lib/triage/searches/record-search'
import { storedNews } from '@/lib/triage/watch/columns'
import { DESCRIBED, sendsJson } from '@/scripts/docs/openapi'
import { answerRoute, formWith, ok, openTriage, send, setUpApi } from '@/test/api-client'
import { conversationWithModel, proposalFor } from '@/test/conversations'
import { useDatabase } from '@/test/database'
import { editionIn } from '@/test/editions'
import RELEASED from '@/test/fixtures/releases/0.1.0/routes.json'
import { freePort } from '@/test/free-port'
import { cveJson } from '@/test/intel-records'
import { accessLine } from '@/test/logs'
import { startMockModel } from '@/test/mock-model'
import { lacksPrograms } from '@/test/programs'
import { regulatorTable } from '@/test/regulator-table'
import { scanOf } from '@/test/scans'
import { hit, search } from '@/test/searches'
import { workflow } from '@/test/workflows'

/** Each query and body that is sent carries a mark, which shows the schema that it reaches. */
const parsedWith = vi.hoisted(() => ({}))
vi.mock('@/lib/base/parse-with', async (original) => {
  const real = await original()
  function parseWith(schema, input, code) {
    if (!input?.mark) return real.parseWith(schema, input, code)
    const { mark, ...rest } = input
    parsedWith[mark] ??= schema
    return real.parseWith(schema, rest, code)
  }
  return { ...real, parseWith }
})

useDatabase()
setUpApi()
beforeAll(() => installBuiltIns())

const OPERATIONS = Object.fromEntries(DESCRIBED.map((each) => [`${each.method} ${each.path}`, each]))
const document = await ok('GET /openapi.json', { as: null })

/** The document lets replies grow. Closed, it also finds a member that it does not declare. */
function closed(schema) {
  return JSON.parse(JSON.stringify(schema), (_key, value) =>
    value?.type === 'object' ? { additionalProperties: false, ...value } : value,
  )
}
const ajv = addFormats(new Ajv2020({ strict: false, inlineRefs: false, code: { optimize: false } }))
ajv.addSchema(closed(document), 'api')

function faultsIn(reply, { method, path }, status = '200') {
  const place = [
    'paths',
    path,
    method.toLowerCase(),
    'responses',
    status,
    'content',
    'application/json',
    'schema',
  ]
  const check = ajv.getSchema(
    `api#/${place.map((part) => encodeURIComponent(part.replaceAll('/', '~1'))).join('/')}`,
  )
  return check(reply)
    ? []
    : check.errors.map(({ instancePath, params }) => `${instancePath} ${JSON.stringify(params)}`)
}

test('the document has every operation, and no other', () => {
  const documented = Object.entries(document.paths).flatMap(([address, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${address}`),
  )
  const declared = DESCRIBED.map(({ method, path }) => `${method} ${path}`)
  expect(documented.sort(), 'Run `npm run docs`').toEqual(declared.sort())
})

test('a planted member, a missing one and a wrong one are seen, however deep', async () => {
  const run = await openTriage()
  const faults = (reply) => faultsIn(reply, OPERATIONS['GET /api/v1/runs/{id}']).join()
  expect(faults(run)).toBe('')
  expect(faults({ ...run, verdict: { ...run.verdict, planted: 1 } })).toContain('planted')
  expect(faults({ ...run, steps: [{ ...run.steps[0], pass: undefined }] })).toContain('pass')
  expect(faults({ ...run, status: 'lost' })).toContain('/status')
})

test('every route of release 0.1.0 still answers, under its operation id', async () => {
  expect(Object.keys(RELEASED)).toHaveLength(144)
  for (const [line, id] of Object.entries(RELEASED)) {
    expect(OPERATIONS[line]?.id, line).toBe(id)
    if (!line.includes('/v1/')) continue
    // Ids that lead to nothing and a body that is no JSON, so that nothing is changed or contacted.
    const body = line.startsWith('GET') ? undefined : '{'
    const reply = await send(line.replace(/\{\w+\}/g, '0'), { as: 'admin', body })
    expect([405, 500], line).not.toContain(reply.status)
    const text = await reply.text()
    if (!reply.ok) expect(JSON.parse(text).error.code, line).not.toBe('route-not-found')
  }
})

test('methods are answered as Next.js would, and a fixed path comes before a parameter', async () => {
  const allowed = async (address) => (await send(`OPTIONS ${address}`, { as: null })).headers.get('allow')
  expect(await allowed('/models/any')).toBe('DELETE, GET, HEAD, OPTIONS, PATCH')
  expect(await allowed('/models/choices')).toBe('OPTIONS, PATCH')
  expect((await send('HEAD /runs')).status).toBe(200)
  for (const line of ['DELETE /runs', 'GET /models/choices', 'HEAD /mcp']) {
    const reply = await send(line, { as: null })
    expect([reply.status, await reply.text()], line).toEqual([405, ''])
  }
  const missing = await (await send('GET /runs/a%2Fb%20%E6%BC%8F')).json()
  expect(missing).toMatchObject({ error: { code: 'run-not-found' }, missingId: 'a/b 漏' })
  expect(faultsIn(missing, OPERATIONS['GET /api/v1/runs/{id}'], 'default')).toEqual([])
})

test('it is served without a token, with the schemas’ own rules', async () => {
  const { openapi, paths } = await ok('GET /openapi.json', { as: null })
  expect(openapi).toBe('3.1.0')
  expect(paths['/api/v1/runs'].post).toMatchObject({
    parameters: [{ name: 'wait', in: 'query', required: false, schema: { type: 'number', maximum: 3600 } }],
    requestBody: { content: { 'application/json': { schema: { required: ['workflowId'] } } } },
  })
  expect(paths['/api/v1/workflows/{id}/changes'].get.parameters).toMatchObject([
    { name: 'id', in: 'path' },
    { name: 'after', required: true, schema: { type: 'integer' } },
  ])
  const ids = Object.values(OPERATIONS).map(({ id }) => id)
  expect(new Set(ids).size).toBe(DESCRIBED.length)
})

test('each example fits its published schema', () => {
  const bodies = Object.values(document.paths)
    .flatMap(Object.values)
    .map(({ requestBody }) => requestBody?.content['application/json'])
    .filter((body) => body?.example)
  expect(bodies.length).toBeGreaterThan(10)
  for (const { schema, example } of bodies) {
    expect(z.fromJSONSchema(schema).safeParse(example).error, JSON.stringify(example)).toBeUndefined()
  }
})

describe('each operation does as described', () => {
  const as = 'admin'
  const start = async (nodes) => {
    const { id } = await ok('POST /workflows', { json: workflow(nodes) })
    await ok(`POST /workflows/${id}/publish`)
    return id
  }
  const runOf = async (node) => ok('POST /runs?wait=60', { json: { workflowId: await start({ a: node }) } })
  const newWorkflow = async () => ({ id: await start({ a: {} }), revision: 1 })
  const webhook = async () =>
    ok(`POST /workflows/${await start({ a: {} })}/triggers`, { json: { type: 'webhook', name: 'A' } })
  const upload = () => formWith(JSON.stringify(cveJson('CVE-2099-0001')), 'record.json')
  const returned = () => formWith('host,status\nweb-01,affected', 'hosts.csv')
  const sheet = () => formWith('host,product,version\nweb-01,vendure,3.5.6', 'assets.csv')
  const log = () => formWith(accessLine({ uri: '/CVE-2026-40887' }), 'access.log')
  const sealed = () => formWith('%PDF-1.7', 'sealed.pdf')
  const blankTable = () =>
    formWith(regulatorTable({ headings: ['单位', '是否受影响', '备注'] }), 'table.xlsx')
  const skill = () => formWith('---\nname: a\ndescription: b\n---\n', 'SKILL.md')
  const catalog = JSON.stringify({ acme: { models: { big: { limit: { context: 8192 } } } } })
  /** Stands in for the examples' addresses, so that nothing leaves this machine. */
  async function modelServer(reply?) {
    const mock = await startMockModel()
    mock.always(reply)
    onTestFinished(async () => {
      await db().languageModel.deleteMany({ where: { baseUrl: mock.baseUrl } })
      await mock.close()
    })
    return mock.baseUrl
  }
  async function addUnusedChannel() {
    const url = `http://127.0.0.1:${await freePort()}`
    await saveChannel(COMMAND_LINE, null, { kind: 'webhook', name: 'A', language: 'en', url })
  }
  let triage: { id: string }
  beforeAll(async () => {
    triage = await openTriage()
  })

  /** What an address's parameters stand for, by the operation or else by the first part of its path. */
  const SUBJECTS = {
    runs: () => triage,
    async units() {
      return (await ok('POST /units', { json: { text: 'North office' } })).units[0]
    },
    sendToUnits: async () => ({ id: triage.id, sends: { unitIds: [(await SUBJECTS.units()).id] } }),
    async unitId() {
      const { id, sends } = await SUBJECTS.sendToUnits()
      await ok(`POST /runs/${id}/units`, { json: { ...sends, due: '2026-04-24' } })
      const form = await (await send(`GET /runs/${id}/units/${sends.unitIds[0]}/form`)).arrayBuffer()
      return { id, unitId: sends.unitIds[0], form }
    },
    workflows: newWorkflow,
    triggers: webhook,
    hooks: webhook,
    tools: async () => (await ok('GET /tools')).tools[0],
    secrets: () => ok('PUT /secrets/KEY', { as, json: { value: 'a value', hosts: ['siem.test'] } }),
    inventories: () => ok('POST /inventories', { body: sheet() }),
    skills: () => ok('POST /skills?replace=true', { as, body: skill() }),
    async 'mcp-servers'() {
      const connection = { transport: 'http', url: `http://127.0.0.1:${await freePort()}/mcp` }
      return ok('PUT /mcp-servers/siem', { as, json: { connection } })
    },
    async models() {
      const json = { provider: 'anthropic', model: 'qwen3.6-plus', baseUrl: await modelServer('OK') }
      return ok('POST /models', { as, json })
    },
    addModel: async () => ({ sends: { baseUrl: await modelServer() } }),
    chooseModels: () => ({ sends: { summary: false } }),
    async askModelWindow() {
      const body = { data: [{ id: 'qwen3.6-plus', max_model_len: 8192 }] }
      return { sends: { baseUrl: await modelServer({ status: 200, body }) } }
    },
    refreshModelCatalog: async () => ({ sends: { url: await modelServer({ status: 200, body: catalog }) } }),
    vulnerabilities: () => ({ id: 'CVE-2026-40887' }),
    attachments: () => ok(`POST /runs/${triage.id}/attachments`, { body: upload() }),
    searches: async () => recordSearch((await openTriage()).id, null, search([hit()]), ENGINE),
    listSearches: async () => ({ id: (await getSearch((await SUBJECTS.searches()).id)).runId }),
    questions: async () => (await openTriage()).questions[0],
    reports: async () =>
      (await ok(`POST /runs/${(await openTriage()).id}/close-questions?wait=60`)).reports[0],
    notices: () => ok('POST /notices', { body: upload() }),
    getNoticeScan: async () => ({
      ...(await ok('POST /notices', { body: formWith(await scanOf(), 'scan.jpg') })),
      number: 1,
    }),
    async getCombinedReport() {
      const { id } = await ok('POST /notices', { body: upload() })
      return ok(`POST /notices/${id}/start`, { json: { flaws: [{ ids: ['CVE-2026-40887'] }] } })
    },
    sendNotice: async () => ({
      ...(await SUBJECTS.getCombinedReport()),
      sends: { unitIds: [(await SUBJECTS.units()).id] },
    }),
    correctNotice: () => SUBJECTS.getCombinedReport(),
    async listNoticeLinks() {
      const { id, runIds, sends } = await SUBJECTS.sendNotice()
      await ok(`GET /runs/${runIds[0]}?wait=60`)
      await ok(`POST /notices/${id}/units`, { json: { ...sends, due: '2099-01-01' } })
      return { id, runIds }
    },
    matchNewerInventories: () => SUBJECTS.listNoticeLinks(),
    setNoticeDue: () => SUBJECTS.listNoticeLinks(),
    async remindNoticeUnits() {
      await addUnusedChannel()
      return SUBJECTS.listNoticeLinks()
    },
    async answerFlawsThroughLink() {
      const { id, runIds } = await SUBJECTS.listNoticeLinks()
      const [{ url }] = (await ok(`POST /notices/${id}/links`)).links
      return {
        token: url.split('/').at(-1),
        sends: { answers: [{ runId: runIds[0], values: { finding: 'no' } }] },
      }
    },
    answerFlaws: () => SUBJECTS.getCombinedReport(),
    async tables() {
      const { id } = await ok(`POST /notices/${(await SUBJECTS.getCombinedReport()).id}/tables`, {
        body: blankTable(),
      })
      return ok(`PUT /tables/${id}/mapping`, { json: { mapping: [['unit', 'affected', null]] } })
    },
    async statements() {
      const run = await openTriage()
      await ok(answerRoute(run, 'ask_asset_check'), {
        json: { values: { finding: 'no', notes: 'We do not run it' } },
      })
      return (await ok('GET /statements')).items[0]
    },
    async exportForms() {
      const { id, sends } = await SUBJECTS.sendNotice()
      await ok(`POST /notices/${id}/units`, { json: { ...sends, due: '2026-04-24' } })
      return { id }
    },
    previewForms: () => SUBJECTS.getCombinedReport(),
    importForms: () => SUBJECTS.getCombinedReport(),
    conversations: (as) => ok('POST /conversations', { as }),
    startTurn: (as) => conversationWithModel(as),
    proposals: async (as) => proposalFor(as, (await newWorkflow()).id),
    editions: async () => ({ id: await editionIn('draft', (await openTriage()).id), sends: { version: 2 } }),
    decideEdition: async () => ({ id: await editionIn('review', (await openTriage()).id) }),
    issueEdition: async () => ({ id: await editionIn('approved', (await openTriage()).id) }),
    prepareNoticeEdition: () => SUBJECTS.getCombinedReport(),
    async addSealedCopy() {
      const { id, version, suggestedSerial } = await ok(`GET /editions/${(await SUBJECTS.issueEdition()).id}`)
      return ok(`POST /editions/${id}/issue`, { json: { version, serial: suggestedSerial + 100 } })
    },
    'sealed-copies': async () =>
      ok(`POST /editions/${(await SUBJECTS.addSealedCopy()).id}/sealed-copies`, { body: sealed() }),
    async watch() {
      const news = { title: { en: 'A', zh: 'A' }, lines: [] }
      await db().watchFlag.create({
        data: { vulnerabilityId: 'CVE-2026-40887', newsJson: storedNews.write(news), key: randomUUID() },
      })
      return (await ok('GET /watch')).flags[0]
    },
    compareInventories: async () => ({
      ...(await openTriage()),
      sends: { inventoryIds: [(await SUBJECTS.inventories()).id] },
    }),
    async decideProposals() {
      const { id } = await openTriage({ inventoryId: (await SUBJECTS.inventories()).id })
      return { id, sends: { at: (await ok(`GET /runs/${id}/comparison`)).comparison.at, accepted: [] } }
    },
    links: async () => ok(`POST /questions/${(await SUBJECTS.questions()).id}/links`, { json: { days: 1 } }),
    async answer() {
      const { id } = await SUBJECTS.questions()
      const { url } = await ok(`POST /questions/${id}/links`, { json: { days: 1 } })
      return { token: url.split('/').at(-1), sends: { questionId: id } }
    },
    async remindOfQuestion() {
      await addUnusedChannel()
      return SUBJECTS.questions()
    },
    async remindUnits() {
      await addUnusedChannel()
      const [run, { units }] = [await openTriage(), await ok('POST /units', { json: { text: 'North' } })]
      await ok(`POST /runs/${run.id}/units`, { json: { unitIds: [units[0].id], due: '2099-01-01' } })
      return run
    },
    async deliveries() {
      const { id } = await SUBJECTS.remindOfQuestion()
      await ok(`POST /questions/${id}/remind`)
      return (await ok(`GET /questions/${id}/comments`)).deliveries[0]
    },
    importHostSheet: openTriage,
    previewHostSheet: openTriage,
    getStep: () => runOf({}),
    cancelRun: openTriage,
    closeQuestions: openTriage,
    retryRun: () => runOf({ values: { n: '{{ missing }}' } }),
    async restoreRevision() {
      const subject = await newWorkflow()
      await ok(`POST /workflows/${subject.id}/edits`, {
        json: OPERATIONS['POST /api/v1/workflows/{id}/edits'].body.json.example,
      })
      return subject
    },
  }
  const OWN_REQUESTS = {
    addSealedCopy: () => ({ body: sealed() }),
    importUnitForm: ({ form }) => ({ body: formWith(form, 'form.xlsx') }),
    searchLog: () => ({ body: log() }),
    searchLogThroughLink: () => ({ body: log() }),
    addTable: () => ({ body: blankTable() }),
    importHostSheet: () => ({ body: returned() }),
    previewHostSheet: () => ({ body: returned() }),
    importModelCatalog: () => ({ body: formWith(catalog, 'api.json') }),
    importSkill: () => ({ body: skill() }),
    callMcp: () => ({
      json: { jsonrpc: '2.0', id: 1, method: 'ping' },
      headers: { accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
    }),
  }
  const REQUIRED_QUERY = {
    matchInventory: '&vulnerability=CVE-2026-40887',
    getStep: '&nodeId=a',
    getChanges: '&after=0',
  }

  test.each(
    Object.entries(OPERATIONS).filter(
      ([line]) => line.includes('/v1/') && !(line.endsWith('/pdf') && lacksPrograms('soffice')),
    ),
  )('%s', async (line, operation) => {
    const { id, access, query, body: { json, raw } = {}, mediaType } = operation
    const subject =
      line.includes('{') || SUBJECTS[id]
        ? await (SUBJECTS[id] ?? SUBJECTS[line.includes('{unitId}') ? 'unitId' : line.split('/')[3]])(access)
        : {}
    const address = `${line.replace(/\{(\w+)\}/g, (_, name) => subject[name])}?mark=${id}.query${REQUIRED_QUERY[id] ?? ''}`
    const call = (role) =>
      send(address, {
        as: role,
        headers: access === 'webhook-key' ? { 'x-api-key': subject.key } : {},
        ...(!line.startsWith('GET') &&
          (raw === 'upload' && !json
            ? { body: line.includes('/inventories') ? sheet() : upload() }
            : { json: raw === 'any' ? {} : { ...json?.example, ...subject.sends, mark: `${id}.body` } })),
        ...OWN_REQUESTS[id]?.(subject),
      })
    const rank = ROLES.indexOf(access)
    if (rank >= 0) expect((await call(ROLES[rank - 1] ?? null)).status).toBe(rank === 0 ? 401 : 403)
    const response = await call(ROLES[rank] ?? null)
    const text = await response.text()
    expect(response.status, text.slice(0, 500)).toBe(200)
    expect(parsedWith[`${id}.query`], 'the query’s schema').toBe(query)
    expect(parsedWith[`${id}.body`], 'the body’s schema').toBe(json?.schema)
    if (mediaType) expect(response.headers.get('content-type')).toBe(mediaType)
    if (sendsJson(operation)) expect(faultsIn(JSON.parse(text), operation), 'Run `npm run docs`').toEqual([])
  })
})
