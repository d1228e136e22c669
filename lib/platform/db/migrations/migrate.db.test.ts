import { expect, inject, onTestFinished, test } from 'vitest'
import { withConnection } from '../connect'
import { scratchDatabase } from '../scratch'
import { migrate } from './migrate'

const first = { name: '1_notes', sql: `create table notes (text text); insert into notes values ('a;b');` }
const second = { name: '2_tags', sql: 'create table tags (name text);' }

async function emptyDatabase() {
  const { url, close } = await scratchDatabase(inject('postgres').serverUrl)
  onTestFinished(close)
  return url
}

test('applies each migration once, in order, with its strings intact', async () => {
  const url = await emptyDatabase()
  expect(await migrate(url, [first])).toEqual(['1_notes'])
  expect(await migrate(url, [first, second])).toEqual(['2_tags'])
  expect(await migrate(url, [first, second])).toEqual([])
  expect((await withConnection(url, (client) => client.query('table notes'))).rows).toEqual([{ text: 'a;b' }])
})

test('of several that start at once, one migrates', async () => {
  const url = await emptyDatabase()
  const applied = await Promise.all([1, 2, 3].map(() => migrate(url, [first, second])))
  expect(applied.flat()).toEqual(['1_notes', '2_tags'])
})

test('a failed migration names its cause, leaves nothing and does not block the next try', async () => {
  const url = await emptyDatabase()
  const broken = { ...second, sql: `${second.sql} table missing;` }
  await expect(migrate(url, [first, broken])).rejects.toThrow(/2_tags failed.*"missing" does not exist/)
  expect(await migrate(url, [first, second])).toEqual(['2_tags'])
})

test('refuses a database from a newer release, and an edited migration', async () => {
  const url = await emptyDatabase()
  await migrate(url, [first, second])
  await expect(migrate(url, [first])).rejects.toMatchObject({ code: 'database-too-new' })
  await expect(migrate(url, [first, { ...second, sql: '' }])).rejects.toMatchObject({
    code: 'migration-edited',
  })
})

test("refuses a database that holds something else's tables", async () => {
  const url = await emptyDatabase()
  await withConnection(url, (client) => client.query('create table theirs (id int)'))
  await expect(migrate(url, [first])).rejects.toThrow('not empty')
})
