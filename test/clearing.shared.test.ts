import { readFileSync } from 'node:fs'
import path from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { loadCase } from '@/lib/triage/cases/load-case'
import { formWith, ok, openTriage, setUpApi } from './api-client'
import { useDatabase } from './database'
import { drive } from './runs'

// Plays the inputs that once cleared or lost an affected host, through the API. One case: `-t "its name"`.

const SHARED = path.join(import.meta.dirname, '../../shared')
const CASES = JSON.parse(readFileSync(path.join(SHARED, 'cases/clearing/cases.json'), 'utf8'))

/** A case gives each input as text, as JSON or as `{file}`. */
function upload(route, input) {
  const body = input.file
    ? formWith(readFileSync(path.join(SHARED, input.file)), path.basename(input.file))
    : formWith(typeof input === 'string' ? input : JSON.stringify(input), 'upload')
  return ok(`POST ${route}`, { body })
}

async function startFromNotice(notice, id, inventoryIds) {
  const { id: noticeId, proposal } = await upload('/notices', notice)
  expect(proposal.flaws.flatMap(({ ids }) => ids)).toContain(id)
  const { runIds } = await ok(`POST /notices/${noticeId}/start`, { json: { ...proposal, inventoryIds } })
  return runIds[proposal.flaws.findIndex(({ ids }) => ids.includes(id))]
}

describe.each(CASES)('$id', ({ name, id, records = [], assets, notice, expect: allowed, exploited }) => {
  useDatabase()
  beforeAll(() => installBuiltIns())
  setUpApi()

  test(name, async () => {
    for (const record of records) expect((await upload('/intel/import', record)).problems).toEqual([])
    const inventoryIds = [(await upload('/inventories', assets)).id]
    const runId = notice
      ? await startFromNotice(notice, id, inventoryIds)
      : (await openTriage({ text: id, inventoryIds })).id
    await expect.poll(async () => (await drive(runId)).status, { timeout: 60_000 }).toBe('waiting')

    const { hosts } = await ok(`GET /runs/${runId}/hosts`)
    for (const [host, statuses] of Object.entries(allowed)) {
      const rows = hosts.filter((row) => host === '*' || row.host === host)
      expect(rows, `the rows of ${host}`).not.toEqual([])
      for (const row of rows) expect(statuses, `${row.host}: ${row.match?.reason.en}`).toContain(row.status)
    }
    if (exploited !== undefined) expect((await loadCase(runId)).notice.exploited).toBe(exploited)
  })
})
