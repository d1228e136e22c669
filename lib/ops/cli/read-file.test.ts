import path from 'node:path'
import { afterEach, expect, test } from 'vitest'
import { temporaryFolder } from '@/test/folders'
import { subjectText } from './read-file'

const startedIn = process.cwd()
afterEach(() => process.chdir(startedIn))

test('a file is read, but a folder named after the id leaves it an id', async () => {
  process.chdir(temporaryFolder({ notice: 'CVE-2099-0001', 'CVE-2099-0002/old.docx': '' }))
  expect(await subjectText('notice')).toBe('CVE-2099-0001')
  expect(await subjectText('CVE-2099-0002')).toBe('CVE-2099-0002')
})

test.each(['通知.docx', './notice', '/no/such/CVE-2099-0001', '../my notices/a b.txt'])(
  'the missing file %s does not become the name of a flaw',
  async (argument) => {
    await expect(subjectText(argument)).rejects.toMatchObject({ code: 'file-unreadable' })
  },
)

test.each(['/actuator/env 未授权访问', 'Leak through robots.txt', 'https://example.com/CVE-2099-0001.html'])(
  '%s is text',
  async (argument) => {
    expect(await subjectText(argument)).toBe(argument)
  },
)

test.each(['%PDF-1.7', 'PK\x03\x04\0\0'])('a document is refused, not read as text', async (content) => {
  const file = path.join(temporaryFolder({ notice: content }), 'notice')
  await expect(subjectText(file)).rejects.toMatchObject({ code: 'not-text' })
})
