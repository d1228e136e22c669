import { expect, inject, test } from 'vitest'
import { temporaryFolder } from '@/test/folders'
import { checkMigrations } from './migrations'

const schema = (fields: string) =>
  `datasource db {\n provider = "postgresql"\n}\nmodel Note {\n id Int @id\n${fields}\n}\n`
const first = { 'migrations/1_note/migration.sql': 'create table "Note" (id integer primary key);' }
const check = (files: Record<string, string>) =>
  checkMigrations(inject('postgres').serverUrl, temporaryFolder(files))

test('migrations that add up to the schema pass', async () => {
  expect(await check({ ...first, 'schema.prisma': schema('') })).toEqual([])
})

test('catches a field that no migration adds', async () => {
  expect(await check({ ...first, 'schema.prisma': schema('title String') })).toEqual([
    expect.stringMatching(/ADD COLUMN\s+"title"/),
  ])
})

test('catches a column that the schema lacks', async () => {
  const extra = { 'migrations/2_extra/migration.sql': 'alter table "Note" add extra text;' }
  expect(await check({ ...first, ...extra, 'schema.prisma': schema('') })).toEqual([
    expect.stringContaining('DROP COLUMN "extra"'),
  ])
})

test('having no migrations does not pass', async () => {
  expect(await check({ 'migrations/migration_lock.toml': '', 'schema.prisma': schema('') })).toEqual([
    'There are no migrations to check.',
  ])
})
