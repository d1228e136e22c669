import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { beforeAll, describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import { db } from '@/lib/platform/db/client'
import { moveToEmptyInstallation, restoreFile } from './fixtures/installation'
import { describeShape, findBreaks } from './stored-shapes'

const declared = vi.hoisted(() => [])

vi.mock('@/lib/platform/db/json-column', async (importOriginal) => {
  const original = await importOriginal()
  function jsonColumn(name, schema, upgrades = []) {
    const column = original.jsonColumn(name, schema, upgrades)
    declared.push({ name, schema, version: upgrades.length, read: column.read })
    return column
  }
  return { ...original, jsonColumn }
})

const COLUMNS = [
  ...readFileSync('prisma/schema.prisma', 'utf8').matchAll(/^model (\w+) \{(.*?)^\}/gms),
].flatMap(([, table, body]) =>
  [...body.matchAll(/^ +(\w+Json) /gm)].map(([, column]) => `${table}.${column}`),
)

beforeAll(async () => {
  const files = readdirSync('lib', { recursive: true })
    .map((file) => path.resolve('lib', file))
    .filter(
      (file) => /(?<!\.test)\.ts$/.test(file) && /json(Column|Setting)\(/.test(readFileSync(file, 'utf8')),
    )
  for (const file of files) await import(file)
})

it('declares each JSON column once', () => {
  expect(COLUMNS.length).toBeGreaterThan(60)
  const names = declared.map(({ name }) => name)
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([])
  const columns = names.map((name) => name.split(' ')[0]).filter((name) => name.endsWith('Json'))
  expect(new Set(columns)).toEqual(new Set(COLUMNS))
})

it('changes no stored shape under the rows that have it, unless it adds an upgrade', async () => {
  const file = path.join(import.meta.dirname, 'fixtures/stored-shapes.json')
  const recorded = JSON.parse(readFileSync(file, 'utf8'))
  const today = Object.fromEntries(
    declared
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .map(({ name, version, schema }) => [name, { version, shape: describeShape(schema) }]),
  )
  const breaks = Object.entries(today).flatMap(([name, { version, shape }]) => {
    const before = recorded[name] ?? { version, shape }
    if (version < before.version) return `${name} has lost an upgrade`
    return version > before.version ? [] : findBreaks(before.shape, shape).map((each) => `${name}: ${each}`)
  })
  expect(breaks, 'Add an upgrade to the column’s declaration').toEqual([])
  await expect(`${JSON.stringify(today, null, 2)}\n`).toMatchFileSnapshot(
    file,
    'It is safe: record it with -u',
  )
})

describe('the comparison of shapes', () => {
  const row = z.object({ name: z.string(), level: z.enum(['low', 'high']), ip: z.string().nullish() })
  const compare = (after) => findBreaks(describeShape(z.array(row)), describeShape(z.array(after)))

  it.each([
    [row.omit({ ip: true }).extend({ address: row.shape.ip }), '$[].ip no longer takes string'],
    [row.extend({ owner: z.string().nullable() }), '$[].owner is new and required'],
    [row.extend({ level: z.enum(['low', 'severe']) }), '$[].level no longer takes "high"'],
    [row.extend({ name: z.number() }), '$[].name no longer takes string'],
    [row.extend({ name: z.string().max(9) }), '$[].name no longer takes string'],
    [row.extend({ ip: z.string().nullable() }), '$[].ip no longer takes absent'],
  ])('finds break %#', (after, found) => expect(compare(after)).toContain(found))

  it('lets a shape take more', () => {
    const since = z.object({ at: z.string() }).optional()
    expect(compare(row.extend({ name: z.string().nullable(), level: z.string(), since }))).toEqual([])
  })
})

function expectWhole(name: string, text: string): void {
  const { read, version } = declared.find((each) => each.name === name)
  const [value, stored] = [read(text), JSON.parse(text)]
  if (version === 0) expect(JSON.stringify(value), name).toBe(JSON.stringify(stored))
  // Such a notice is read again from its text.
  else if (name === 'Notice.readingJson') expect(value.text).toBe(stored.text)
  else if (name === 'TriageUnit.formJson') expect(value).toEqual({ answers: stored, taken: [] })
  else expect(value, name).toMatchObject(stored)
}

it.each(readdirSync('test/fixtures/releases'))('reads whole the backup of release %s', async (release) => {
  await moveToEmptyInstallation()
  await restoreFile(`test/fixtures/releases/${release}/backup.tar.gz`)
  const filled = new Set()
  for (const name of COLUMNS) {
    const [table, column] = name.split('.')
    const rows = await db().$queryRawUnsafe(`SELECT * FROM "${table}" WHERE "${column}" <> 'null'`)
    for (const { key, [column]: text } of rows) {
      expectWhole(table === 'Setting' ? `${name} of ${key.replace(/:.*/, ':*')}` : name, text)
      filled.add(name)
    }
  }
  expect(filled.size).toBeGreaterThan(25)
})

it('reads whole what the tests of release 0.1.0 stored, in more columns than its backup fills', () => {
  const values = JSON.parse(readFileSync('test/fixtures/releases/0.1.0/values.json', 'utf8'))
  expect(Object.keys(values).length).toBeGreaterThan(50)
  // A migration deletes it.
  delete values['Setting.valueJson of watch-kev']
  for (const [name, texts] of Object.entries(values)) for (const text of texts) expectWhole(name, text)
})

it('compiles every schema, since the interpreter is many times slower', () => {
  for (const { name, schema } of declared)
    expect(() => z.compile(schema, { strict: true }), name).not.toThrow()
})
