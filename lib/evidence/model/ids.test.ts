import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { canonicalId, isCveId, readSubject } from './ids'

describe('readSubject', () => {
  test.each([
    'cve-2026-40887',
    '请排查CVE-2026-40887漏洞。',
    'ＣＶＥ－２０２６－４０８８７',
    'CVE‑2026—40887',
    'CVE-2026-40\u200b887',
    'CVE - 2026 - 40887',
    'CVE-2026-\n40887',
    'CVE 2026-40887',
    'CVE-2026-40887①',
    'https://example.org/cve/CVE-2026-40887?from=mail',
    'https://example.org/?q=see%20CVE-2026-40887',
    'vul_triage_CVE-2026-40887_20261225.docx',
    'Is CVE-2026-40887 (cve-2026-40887) ours?',
  ])('finds the id in %j', (text) => {
    expect(readSubject(text)).toEqual({ kind: 'id', ids: ['CVE-2026-40887'], name: null, malformed: [] })
  })

  test('keeps each scheme’s own numbering, in order', () => {
    expect(
      readSubject('xve-2024-1234、cnvd-c-2023-76801，CNNVD-202112-799 ghsa-JFH8-c2jp-5v3q cnvd-2021-95914'),
    ).toMatchObject({
      kind: 'several',
      ids: [
        'XVE-2024-1234',
        'CNVD-C-2023-76801',
        'CNNVD-202112-799',
        'GHSA-jfh8-c2jp-5v3q',
        'CNVD-2021-95914',
      ],
    })
  })

  test.each([
    'CVE-2026-12',
    'CVE-26-40887',
    'CVE-2026-4O887',
    'CVE-2026-4088O',
    'CVE-2026-4088-7',
    'CVE-',
    'CVE',
    'CVE-2026',
    'CVE-XXXX-XXXX',
    'CVE202640887',
    '2026-40887',
    'CEV-2026-40887',
    `CVE-2026-${'1'.repeat(20)}`,
  ])('refuses %s, quoting it and the right form', (text) => {
    expect(() => readSubject(text)).toThrow(`"${text}" is not a valid id. Write it like CVE-2021-44228`)
  })

  test('refuses a broken id inside a sentence, with its own scheme as the example', () => {
    expect(() => readSubject('请排查CNVD-21-5漏洞')).toThrow(
      expect.objectContaining({
        kind: 'invalid',
        code: 'malformed-id',
        phrase: expect.objectContaining({
          zh: '“CNVD-21-5”不是有效的漏洞编号。正确格式如 CNVD-2021-95914。',
        }),
      }),
    )
  })

  test.each([
    ['CVE-2021-44228 and CVE-2021-45', 'CVE-2021-45'],
    ['CVE-2021-44228/45046', 'CVE-2021-44228/45046'],
  ])('names the broken id beside the valid one in %s', (text, broken) => {
    expect(readSubject(text)).toMatchObject({ ids: ['CVE-2021-44228'], malformed: [broken] })
  })

  test.each([
    '某OA文件上传漏洞（暂无CVE编号）',
    'No CVE yet',
    'A CVE-less flaw in Gate 2.1',
    'Gate flaw, CVE - pending',
    'Gate flaw, no CVE - 2 hosts',
  ])('takes %j as a name', (text) =>
    expect(readSubject(` ${text}\n`)).toEqual({ kind: 'text', ids: [], name: text, malformed: [] }),
  )

  test('gives long text no name', () => {
    expect(readSubject('one\ntwo').name).toBeNull()
    expect(readSubject('长'.repeat(121)).name).toBeNull()
  })

  test('refuses empty text', () => {
    expect(() => readSubject(' \u200b\u3000\n')).toThrow(expect.objectContaining({ code: 'empty-subject' }))
  })

  test('never reads part of a damaged number as an id', () => {
    const damaged = fc.stringMatching(/^CVE-20\d\d-\d{1,7}[A-Za-z]\d{0,3}$/)
    fc.assert(
      fc.property(damaged, (id) => void expect(() => readSubject(`see ${id}.`)).toThrow(id)),
      { seed: 1 },
    )
  })
})

test('canonicalId takes exactly one id', () => {
  expect(canonicalId(' cve-2021-44228 ')).toBe('CVE-2021-44228')
  for (const text of ['', 'log4j', 'CVE-2021-44228 CVE-2021-45046', 'CVE-2021-44228 CVE-21-1']) {
    expect(() => canonicalId(text)).toThrow(expect.objectContaining({ code: 'malformed-id' }))
  }
})

test('isCveId accepts canonical CVE ids only', () => {
  expect(['CVE-2021-44228', 'cve-2021-44228', 'XVE-2021-44228'].map(isCveId)).toEqual([true, false, false])
})
