import { expect, test } from 'vitest'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { setNetwork } from '@/lib/platform/outbound/allowed-hosts'
import { listRuns } from '@/lib/triage/runs/list-runs'
import { useDatabase } from '@/test/database'
import { mockService } from '@/test/mock-service'
import { ANALYST, drive, person, startWorkflow } from '@/test/runs'
import { runFor } from './veil'

useDatabase()

test('a token that a service issued is sent on whole, and hidden from viewers under any name and in any form', async () => {
  const token = 'eyJhbGciOiJIUzI1NiJ9.c2llbS1yZWFkZXItMDE'
  const { url, host, requests } = await mockService((reply) =>
    reply.end(JSON.stringify({ data: token, verdict: 'seen from 203.0.113.210' })),
  )
  await setNetwork(COMMAND_LINE, { allowedHosts: [host] })
  const request = { type: 'http_request', method: 'GET', url }
  const nodes = {
    first: { values: { site: '{{ 6 * 7 }}' } },
    login: request,
    search: { ...request, headers: { authorization: '{{ response.data }}' } },
    keep: {
      values: {
        header: 'Bearer {{ response.data }}',
        loud: '{{ response.data | upper }}',
        site: '{{ site }}',
        verdict: '{{ response.verdict }}',
        host: 'gateway-shanghai-01',
      },
    },
  }
  const run = await drive(await startWorkflow(nodes, ['first>login', 'login>search', 'search>keep']))
  expect(requests[1].headers.authorization).toBe(token)
  expect((await runFor(ANALYST, run)).output.header).toBe(`Bearer ${token}`)
  expect((await runFor(person('viewer'), run)).output).toEqual({
    header: 'Bearer [hidden]',
    verdict: 'seen from 203.0.113.210',
    loud: '[hidden]',
    site: 42,
    host: 'gateway-shanghai-01',
  })
  const plain = await drive(await startWorkflow({ a: { values: { header: token.slice(0, 5) } } }))
  const found = async (reader) =>
    (await listRuns(1, { search: token.slice(0, 5) }, reader)).items.map(({ id }) => id)
  expect(await found(ANALYST)).toEqual([plain.id, run.id])
  expect(await found(person('viewer'))).toEqual([plain.id])
})
