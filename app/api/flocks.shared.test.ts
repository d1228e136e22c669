import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, it } from 'vitest'
import { ok, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'

useDatabase()
setUpApi()

const FOLDER = path.join(import.meta.dirname, '../../../shared/cases/flocks')

it.each(readdirSync(FOLDER))('runs %s', async (name) => {
  const { workflow, input, expected } = JSON.parse(readFileSync(path.join(FOLDER, name), 'utf8'))
  const { id } = await ok('POST /workflows', { json: workflow })
  const publishing = await send(`POST /workflows/${id}/publish`)
  if (!publishing.ok) {
    const { problems } = await publishing.json()
    const errors = problems.filter(({ severity }) => severity === 'error').map(({ code }) => code)
    return expect({ status: 'refused', code: errors.join() }).toEqual(expected)
  }
  const { status, output, steps } = await ok('POST /runs?wait=60', { json: { workflowId: id, input } })
  const ran = steps.filter((step) => step.status !== 'skipped').map(({ nodeId }) => nodeId)
  const found = { status, output, ran: ran.sort() }
  expected.ran?.sort()
  expect(Object.fromEntries(Object.keys(expected).map((key) => [key, found[key]]))).toEqual(expected)
})
