import { beforeAll, expect, it } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { editionIn, seen } from '@/test/editions'
import { ANALYST, openTriage, person } from '@/test/runs'
import { issueEdition } from './issue'
import { listEditions } from './list'
import { addSealedCopy, getSealedCopy, removeSealedCopy } from './sealed-copies'
import { editionFile, viewEdition } from './view'

useDatabase()

let id: string
const file = (name, content) => ({ name, bytes: Buffer.from(content, 'latin1') })
const refusal = (code) => expect.objectContaining({ code })

beforeAll(async () => {
  await installBuiltIns()
  id = await editionIn('approved', (await openTriage('CVE-2026-40887')).id)
  await expect(addSealedCopy(ANALYST, id, file('a.pdf', '%PDF-1.7'))).rejects.toEqual(refusal('wrong-state'))
  await issueEdition(ANALYST, id, await seen(id, { serial: 1 }))
})

it('keeps a large scan once and byte for byte, and audits its coming and going', async () => {
  const scan = file('盖章件.PDF', `%PDF-1.7\n${'\0\xff'.repeat(1_500_000)}`)
  const [copy, again] = await Promise.all([1, 2].map(() => addSealedCopy(ANALYST, id, scan)))
  expect([again, (await viewEdition(id)).sealedCopies]).toEqual([copy, [copy]])
  expect((await listEditions({})).items).toMatchObject([{ hasSealedCopy: true }])
  const { fileName, bytes } = await getSealedCopy(copy.id)
  expect([fileName, Buffer.compare(bytes, scan.bytes)]).toEqual(['盖章件.PDF', 0])

  await expect(removeSealedCopy(person('viewer'), copy.id)).rejects.toEqual(refusal('forbidden'))
  await removeSealedCopy(ANALYST, copy.id)
  await expect(getSealedCopy(copy.id)).rejects.toEqual(refusal('file-not-found'))
  const events = await db().auditEvent.findMany({
    where: { detailJson: { contains: copy.sha256 } },
    orderBy: { id: 'asc' },
  })
  expect(events.map(({ action }) => action)).toEqual([
    'edition.sealed-copy-added',
    'edition.sealed-copy-removed',
  ])
})

it.each([
  ['a.ofd', 'PK\x03\x04....OFD.xml', 'a.ofd'],
  ['scan.jpeg', '\xff\xd8\xff\xe0', 'scan.jpeg'],
  ['scan.jpg', '\x89PNG\r\n\x1a\n', 'scan.jpg.png'],
  ['scan', 'II*\0', 'scan.tif'],
  ['page.html', '<script>%PDF-1.4', 'page.html.pdf'],
])('names %s by its content', async (name, content, fileName) => {
  expect(await addSealedCopy(ANALYST, id, file(name, content))).toMatchObject({ fileName })
})

it('refuses what is no sealed copy, and one file too many', async () => {
  const unsealed = { name: 'report.ofd', bytes: (await editionFile(id)).bytes }
  for (const each of [unsealed, file('a.pdf', ''), file('a.pdf', '<html>')]) {
    await expect(addSealedCopy(ANALYST, id, each)).rejects.toEqual(refusal('file-unsupported'))
  }
  const add = (page) => addSealedCopy(ANALYST, id, file(`${page}.pdf`, `%PDF-1.7 ${page}`))
  for (let page = await db().sealedCopy.count(); page < LIMITS.sealedCopies; page += 1) await add(page)
  await expect(add('last')).rejects.toEqual(refusal('too-many-files'))
})
