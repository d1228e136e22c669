import fc from 'fast-check'
import { expect, test } from 'vitest'
import { widthOf } from './metrics'
import { wrapEvenly } from './wrap'

test('a title breaks between its phrases', () => {
  expect(wrapEvenly('示例市数据局关于Vendure SQL注入漏洞（CVE-2026-40887）排查情况的报告', 19.5)).toEqual([
    '示例市数据局关于Vendure SQL注入漏洞',
    '（CVE-2026-40887）排查情况的报告',
  ])
})

test('a prefix stays with its word', () => {
  const lines = wrapEvenly(
    '××单位关于Apache Log4j2反序列化漏洞（CVE-2021-44228）排查情况的报告（草稿）',
    19.5,
  )
  expect(lines.join('|')).toContain('反序列化漏洞')
})

test('a word wider than the line is left whole', () => {
  expect(wrapEvenly(`关于${'x'.repeat(60)}的报告`, 19.5)).toEqual(['关于', 'x'.repeat(60), '的报告'])
})

test('lines fit, lose nothing and never split an id', () => {
  const words = fc.array(fc.constantFrom('示例', '数据局', '管理', 'Apache ', 'nginx-ui ', '注入'), {
    maxLength: 25,
  })
  const ids = fc.constantFrom('CVE-2026-40887', 'GHSA-9pp3-53p2-ww9v', 'CNNVD-202604-1234')
  const property = fc.property(words, ids, (parts, id) => {
    const title = `${parts.join('')}漏洞（${id}）排查情况的报告`
    const lines = wrapEvenly(title, 19.5)
    expect(lines.join('')).toBe(title)
    expect(lines.some((line) => line.includes(`（${id}）`))).toBe(true)
    for (const line of lines) expect(widthOf(line.trimEnd())).toBeLessThanOrEqual(19.5)
  })
  fc.assert(property, { seed: 9704, numRuns: 100 })
})
