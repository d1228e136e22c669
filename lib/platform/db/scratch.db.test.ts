import { expect, test } from 'vitest'
import { useDatabase } from '@/test/database'
import { databaseUrl, db } from './client'
import { withConnection } from './connect'
import { scratchDatabase } from './scratch'

useDatabase()

test('a scratch database sees none of the data beside it, and is gone once closed', async () => {
  await db().user.create({ data: { id: 'a', name: 'A', email: 'a@example.com' } })
  const scratch = await scratchDatabase(databaseUrl())
  const tables = await withConnection(scratch.url, (client) =>
    client.query(`select from pg_tables where schemaname = 'public'`),
  )
  await scratch.close()

  expect(tables.rowCount).toBe(0)
  await expect(withConnection(scratch.url, async () => {})).rejects.toThrow('does not exist')
  expect(await db().user.count()).toBe(1)
})
