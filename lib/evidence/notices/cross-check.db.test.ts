import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { importPaths } from '@/lib/evidence/intel/import'
import { addNotice, getNotice } from '@/lib/triage/notices/notices'
import { TITLE } from '@/test/confirmed-notice'
import { useDatabase } from '@/test/database'
import { cveRecord, TEST_ID } from '@/test/matching'
import { ANALYST } from '@/test/runs'

useDatabase()
beforeAll(async () => {
  const versions = [
    { version: '2.1.1', lessThan: '2.4.1', status: 'affected', versionType: 'semver' },
    { version: '3.0.1', lessThan: '3.0.7', status: 'affected', versionType: 'semver' },
  ]
  const record = cveRecord({
    descriptions: [{ lang: 'en', value: 'A command injection.' }],
    affected: [{ vendor: 'Acme', product: 'Acme Gate', defaultStatus: 'unaffected', versions }],
  })
  const folder = await mkdtemp(path.join(tmpdir(), 'cross-check-'))
  await writeFile(path.join(folder, `${TEST_ID}.json`), JSON.stringify(record))
  await importPaths([folder])
  await rm(folder, { recursive: true })
})

async function notesOf(text: string): Promise<string[]> {
  const { id } = await addNotice(ANALYST, { fileName: null, bytes: Buffer.from(text) })
  return (await getNotice(id)).reading.notes.map(({ en }) => en)
}

test.each([
  ['2.1.1 <= Acme Gate < 2.4.1\n3.0.1 <= Acme Gate < 3.0.7', []],
  ['2.1.1 <= Acme Gate < 2.4.1', ['also calls Acme Gate 3.0.1 affected']],
  [
    '2.1.1 <= Acme Gate <= 2.4.1\n3.0.1 <= Acme Gate < 3.0.7',
    ['include Acme Gate 2.4.1, which the stored record rules out'],
  ],
])('the stored record is held against %j', async (versions, notes) => {
  expect(await notesOf(`${TITLE}\n影响版本：\n${versions}`)).toEqual(
    notes.map((note) => expect.stringContaining(note)),
  )
})

test('an id whose record is about another product is pointed out', async () => {
  expect(await notesOf(`Zorplex命令执行漏洞（${TEST_ID}）\n影响版本：Zorplex < 2.0`)).toEqual([
    expect.stringContaining('is about Acme Gate, but the notice was read as Zorplex'),
  ])
})

test('a flaw with no stored record has no note', async () => {
  expect(await notesOf('Zorplex命令执行漏洞（CVE-2099-7777）\n影响版本：Zorplex < 2.0')).toEqual([])
})
