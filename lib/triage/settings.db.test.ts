import { expect, it } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { BLANK_LETTERHEAD } from '@/lib/triage/rules/letterhead'
import { useDatabase } from '@/test/database'
import { person } from '@/test/runs'
import { LETTERHEAD } from '@/test/triage-cases'
import { getLetterhead, setLetterhead } from './settings'

useDatabase()

const ADMIN = person('admin')

it('starts blank, keeps a blank as unset, and records who changed what', async () => {
  expect(await getLetterhead()).toEqual(BLANK_LETTERHEAD)
  await setLetterhead(ADMIN, { ...LETTERHEAD, name: ` ${LETTERHEAD.name} `, signer: ' ' })
  expect(await getLetterhead()).toEqual({ ...LETTERHEAD, signer: null })
  expect(await db().auditEvent.findMany()).toMatchObject([{ actorName: ADMIN.name, subjectId: 'letterhead' }])
})

it.each([
  [{ timeZone: 'Beijing' }, 'timeZone'],
  [{ numberPrefix: '示数〔2026〕' }, 'numberPrefix'],
  [{ name: 'a\0b' }, 'name'],
  [{ copies: [''] }, 'copies.0'],
])('refuses %j by name, and keeps what was stored', async (wrong, field) => {
  const before = await getLetterhead()
  await expect(setLetterhead(ADMIN, { ...LETTERHEAD, ...wrong })).rejects.toThrow(`${field}: `)
  expect(await getLetterhead()).toEqual(before)
})

it('is changed only by an admin', async () => {
  await expect(setLetterhead(person('editor'), LETTERHEAD)).rejects.toMatchObject({ code: 'forbidden' })
})
