import { expect, test } from 'vitest'
import { readAgain, readNoticeFile } from './read-file'

const LAYOUTS = {
  numbered: (at: number) => `${at + 1}. CVE-2026-${10_000 + at} Acme Portal SQL injection\n`,
  bracketed: (at: number) => `（${at + 1}）Acme${at} SQL注入漏洞（CVE-2026-${10_000 + at}）\n`,
  'in one line': (at: number) => `CVE-2026-${10_000 + at}、`,
}
const noticeOf = (count: number, line: (at: number) => string): Buffer =>
  Buffer.from(Array.from({ length: count }, (_, at) => line(at)).join(''))

test.each(Object.entries(LAYOUTS))('200 flaws are all proposed and 201 refused: %s', async (_, line) => {
  const { reading } = await readNoticeFile(noticeOf(200, line))
  expect(reading.flaws.filter(({ background }) => !background)).toHaveLength(200)
  await expect(readNoticeFile(noticeOf(201, line))).rejects.toMatchObject({ code: 'notice-too-large' })
})

test('a stored notice of 201 flaws still opens', async () => {
  const bytes = noticeOf(201, LAYOUTS.numbered)
  const { reading } = await readAgain(bytes, {
    format: 'text',
    text: bytes.toString(),
    gaps: [],
  })
  expect(reading.flaws).toHaveLength(201)
})
