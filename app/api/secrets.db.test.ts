import { inspect } from 'node:util'
import { afterEach, expect, test, vi } from 'vitest'
import { installationSecret } from '@/lib/platform/config/secret'
import { db } from '@/lib/platform/db/client'
import { openSecrets } from '@/lib/platform/secrets/secrets'
import { ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { mockService } from '@/test/mock-service'
import { workflow } from '@/test/workflows'

useDatabase()
setUpApi()
afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

const VALUE = 'canary7f3a9c2d17b6'
const put = (name, json) => ok(`PUT /secrets/${name}`, { as: 'admin', json })

async function everyRow() {
  const tables = await db().$queryRaw`
    SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`
  const selects = tables.map(({ name }) => `SELECT t::text AS row FROM ${name} t`)
  return JSON.stringify(await db().$queryRawUnsafe(selects.join(' UNION ALL ')))
}

test('an admin sets, changes and deletes a secret, and an editor sees only its name', async () => {
  await put('SIEM', { value: VALUE, hosts: ['old.test'] })
  await put('SIEM', { hosts: ['siem.test'] })
  expect(await openSecrets(['SIEM'])).toEqual([{ name: 'SIEM', value: VALUE, hosts: ['siem.test'] }])
  await put('SIEM', { value: 'another value' })
  expect(await openSecrets(['SIEM'])).toMatchObject([{ value: 'another value', hosts: ['siem.test'] }])
  expect(await ok('GET /secrets')).toEqual({
    secrets: [
      { name: 'SIEM', hosts: ['siem.test'], updatedBy: expect.any(String), updatedAt: expect.any(String) },
    ],
  })
  await refused(send('GET /secrets', { as: 'analyst' }), 403, 'forbidden')
  await refused(send('PUT /secrets/SIEM', { json: { hosts: [] } }), 403, 'forbidden')
  await refused(send('DELETE /secrets/SIEM'), 403, 'forbidden')
  await ok('DELETE /secrets/SIEM', { as: 'admin' })
  await refused(send('DELETE /secrets/SIEM', { as: 'admin' }), 404, 'secret-not-found')
  await refused(send('PUT /secrets/SIEM', { as: 'admin', json: { hosts: [] } }), 404, 'secret-not-found')
  const events = await db().auditEvent.findMany({ where: { subjectId: 'SIEM' }, orderBy: { id: 'asc' } })
  expect(events.map(({ action }) => action)).toEqual([...Array(3).fill('secret.set'), 'secret.deleted'])
})

test.each([
  ['1st', { value: VALUE }, 'not start with a digit'],
  ['A', { value: 'short' }, '6'],
  ['A', { value: VALUE.repeat(500) }, '8192'],
  ['A', { value: `${VALUE}\n` }, 'white space'],
  ['A', { value: VALUE, hosts: ['https://siem.test'] }, '“https://siem.test”: must be a host'],
  ['A', { value: VALUE }, 'List the hosts'],
  ['A', { value: VALUE, hosts: [] }, 'List the hosts'],
  ['A', { value: VALUE, host: ['siem.test'] }, 'host'],
])('bad secret %# is refused with the cause, and without its value', async (name, json, cause) => {
  const { error } = await refused(send(`PUT /secrets/${name}`, { as: 'admin', json }), 422, 'invalid-input')
  expect(error.message).toContain(cause)
  expect(JSON.stringify(error)).not.toContain(VALUE)
})

test('a value opens with the same key from anywhere, but not with another key or in another row', async () => {
  await Promise.all(['ONE', 'TWO'].map((name) => put(name, { value: VALUE, hosts: ['siem.test'] })))
  const [one, two] = await db().secret.findMany({
    where: { name: { in: ['ONE', 'TWO'] } },
    orderBy: { name: 'asc' },
  })
  expect(one.sealed).not.toBe(two.sealed)
  await db().secret.update({ where: { name: 'TWO' }, data: { sealed: one.sealed } })
  await expect(openSecrets(['TWO'])).rejects.toMatchObject({ code: 'cannot-decrypt' })
  vi.stubEnv('PAICHA_SECRET', installationSecret())
  expect(await openSecrets(['ONE'])).toMatchObject([{ value: VALUE }])
  vi.stubEnv('PAICHA_SECRET', 'x'.repeat(32))
  await expect(openSecrets(['ONE'])).rejects.toThrow(/secrets\.ONE cannot be decrypted.*PAICHA_SECRET/)
})

test('a secret that a service echoes is in no reply, export, trace, log or table', async () => {
  const logs = ['log', 'info', 'warn', 'error'].map((level) => vi.spyOn(console, level))
  logs.push(vi.spyOn(process.stderr, 'write'))
  const service = await mockService((reply, { url, headers }) =>
    reply.writeHead(url.startsWith('/bad') ? 401 : 200).end(JSON.stringify({ url, key: headers.key })),
  )
  vi.stubEnv('PAICHA_ALLOWED_HOSTS', service.host)
  const call = (path) => ({
    type: 'http_request',
    method: 'GET',
    url: `${service.url}/${path}?key={{ secrets.TOKEN }}`,
    headers: { key: '{{ secrets.TOKEN }}' },
    fail_on_status: true,
  })
  await db().secret.deleteMany()
  const saved = await put('TOKEN', { value: VALUE, hosts: [service.host] })
  const { id } = await ok('POST /workflows', {
    json: workflow({ good: call('good'), bad: call('bad') }, ['good>bad']),
  })
  await ok(`POST /workflows/${id}/publish`)
  const run = await ok('POST /runs?wait=60', { json: { workflowId: id } })
  const showingMask = [
    run,
    await ok(`GET /runs/${run.id}/steps?nodeId=good`),
    await ok(`GET /runs/${run.id}/steps?nodeId=bad`),
    await ok(`GET /runs/${run.id}/trace`),
    await ok(`POST /workflows/${id}/trials`, { json: { nodeId: 'good' } }),
    await everyRow(),
  ]
  expect(service.requests.map(({ headers }) => headers.key)).toEqual([VALUE, VALUE, VALUE])
  for (const each of showingMask) expect(JSON.stringify(each)).toContain('[secret TOKEN]')
  const exported = await ok(`GET /workflows/${id}/export`)
  expect(exported.nodes[0].headers.key).toBe('{{ secrets.TOKEN }}')
  const logged = inspect(
    logs.map(({ mock }) => mock.calls),
    { depth: null },
  )
  const everything = JSON.stringify([showingMask, saved, exported, logged, await ok('GET /secrets')])
  for (const form of [VALUE, btoa(VALUE), Buffer.from(VALUE).toString('hex')]) {
    expect(everything).not.toContain(form)
  }
})
