import { beforeAll, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { db } from '@/lib/platform/db/client'
import { loadCase } from '@/lib/triage/cases/load-case'
import { formWith, ok, openTriage, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { accessLine } from '@/test/logs'
import type { LogReply } from './search-log'

useDatabase()
setUpApi()
beforeAll(() => installBuiltIns())

// Such a head of comments once hung the test for an EPSS file.
const RULES = `${'# a # b  \n'.repeat(60)}title: Shop probe
id: 0190c3a2-7c1e-7000-8000-000000000017
author: Wang Lei
date: 2026/04/01
tags: [cve.2026-40887]
logsource: {category: webserver}
detection:
  selection:
    cs-uri-query|contains: 'languageCode=*sleep('
    sc-status: 200
  condition: selection
---
title: Shop shell
tags: [cve.2026-40887]
logsource: {category: process_creation}
detection: {selection: {Image: sh}, condition: selection}
`
const LOG = [
  accessLine({ uri: '/shop-api?languageCode=%73leep(5)' }),
  accessLine({ uri: '/typed' }),
  accessLine(),
].join('\n')

function logForm(fields: Record<string, string>): FormData {
  const form = formWith(LOG, 'access.log')
  for (const [name, value] of Object.entries(fields)) form.append(name, value)
  return form
}

test('an imported rule and a typed pattern find their lines, and the search is pinned to the triage', async () => {
  expect(await ok('POST /intel/import', { body: formWith(RULES, 'rules.yml') })).toMatchObject({
    bySource: { sigma: 1 },
    problems: [{ message: { en: expect.stringContaining('not for web servers') } }],
  })
  const { id } = await openTriage()
  await ok(`PUT /runs/${id}/hosts`, {
    json: { version: 0, hosts: [{ host: 'web-01', ip: '10.0.0.11', status: 'affected', exposure: 'yes' }] },
  })
  const at = '2026-12-15T02:00:00.000Z'
  const reply = await ok<LogReply>(`POST /runs/${id}/logs`, {
    body: logForm({ patterns: '/typed\r\n', hosts: '10.0.0.11' }),
  })
  expect(reply).toMatchObject({
    lines: 3,
    unread: 0,
    from: at,
    to: at,
    hosts: ['web-01'],
    hits: [
      { at, source: '198.51.100.7', target: null, host: 'web-01', rule: 'Shop probe (Wang Lei)' },
      { request: 'GET /typed HTTP/1.1', rule: '/typed' },
    ],
  })
  const [search] = (await loadCase(id)).searches ?? []
  expect(search).toMatchObject({
    total: 2,
    file: { sha256: reply.sha256 },
    sought: { length: reply.patterns },
  })

  await refused(send(`POST /runs/${id}/logs`, { body: formWith('%PDF-1.7', 'a.log') }), 422, 'not-a-log')
  await refused(send(`POST /runs/${id}/logs`, { body: logForm({ patterns: '/' }) }), 422, 'invalid-input')
  await refused(
    send(`POST /runs/${id}/logs`, { body: logForm({ patterns: 'a'.repeat(3e6) }) }),
    400,
    'invalid-upload',
  )
  expect((await loadCase(id)).searches).toHaveLength(1)
})

test('a unit’s link searches for that unit alone', async () => {
  const [{ id }, other] = [await openTriage(), await openTriage()]
  const { units } = await ok<{ units: { id: string }[] }>('POST /units', { json: { text: 'North' } })
  await ok(`POST /runs/${id}/units`, { json: { unitIds: [units[0]?.id], due: '2099-01-01' } })
  const question = await db().question.findFirstOrThrow({ where: { runId: id, unitId: units[0]?.id } })
  const { url } = await ok<{ url: string }>(`POST /questions/${question.id}/links`, { json: { days: 1 } })
  const route = `POST /answer/${url.split('/').at(-1)}/logs`
  await ok(route, { as: null, body: logForm({ patterns: '/typed', hosts: 'north-01' }) })
  await refused(send(`${route}?runId=${other.id}`, { as: null, body: logForm({}) }), 403, 'not-on-link')
  const triage = await loadCase(id)
  expect(triage.searches ?? []).toEqual([])
  expect(triage.units?.[0]?.searches).toMatchObject([{ hosts: [{ name: 'north-01' }] }])
})
