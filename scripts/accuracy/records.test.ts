import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import type { MatchStatus } from '@/lib/evidence/model/component'
import { cveRecord } from '@/test/matching'
import { type JudgeHosts, judgeHosts } from './judge-hosts'
import { scoreRecords } from './records'

const folder = mkdtempSync(join(tmpdir(), 'paicha-accuracy-'))
afterAll(() => rmSync(folder, { recursive: true }))

function save(name: string, text: string): string {
  writeFileSync(join(folder, name), text)
  return join(folder, name)
}

const versions = [
  { version: '2.1.0', lessThan: '2.4.7', status: 'affected' },
  { version: 'the spring release', status: 'affected' },
]
const cve = (count: number): string =>
  save(
    `cve-${count}.json`,
    JSON.stringify(
      cveRecord({ affected: [{ vendor: 'Acme', product: 'Widget', versions: versions.slice(0, count) }] }),
    ),
  )
const pypa = save(
  'PYSEC-2099-1.yaml',
  `id: PYSEC-2099-1
affected:
- package: {name: widget, ecosystem: PyPI}
  ranges: [{type: ECOSYSTEM, events: [{introduced: "0"}, {fixed: 2.11.0}]}]
  versions: [2.10]`,
)

async function score(files: string[], judge: JudgeHosts): Promise<[boolean, string]> {
  const lines: string[] = []
  return [await scoreRecords(files, { judge, print: (line) => lines.push(line) }), lines.join('\n')]
}

const always =
  (status: MatchStatus | null): JudgeHosts =>
  async (_id, _json, cases) =>
    cases.map(() => status && { status, reason: { en: 'Planted.', zh: '' } })

test('the product passes on plain records', async () => {
  expect(await score([cve(1), pypa], judgeHosts)).toEqual([
    true,
    expect.stringContaining('all: 15 cases (10 affected): 15 right'),
  ])
})

test.each<[MatchStatus | null, string]>([
  ['not_affected', 'cleared\tCVE-2099-0001\tlast\tfull\trecorded\tAcme\tWidget\t2.4.6'],
  [null, 'left out\tCVE-2099-0001\tfirst\tfull\teveryday\t\tAcme Widget\t2.1.0'],
  ['unknown', 'Decided: 0.00% of 9'],
])('a matcher that always says %s fails, and its misses are listed', async (status, miss) => {
  expect(await score([cve(1)], always(status))).toEqual([false, expect.stringContaining(miss)])
})

test('what gives no case is counted, and a run on nothing fails', async () => {
  expect((await score([cve(2)], judgeHosts))[1]).toContain('No case from 1 statements: prose')
  expect((await score([save('other.json', '{}')], judgeHosts))[0]).toBe(false)
})

test('listed releases become cases, and the product does not see the list', async () => {
  const [, output] = await score([pypa], async (_id, json, cases) => {
    expect(JSON.stringify(json)).not.toContain('2.10')
    return cases.map(() => null)
  })
  expect(output).toContain('pkg:pypi/widget@2.10\t2.10')
})

test.each(['cases', 'cve-cases', 'osv-cases'])('%s.ts imports nothing of the product', (name) => {
  const imports = readFileSync(`scripts/accuracy/${name}.ts`, 'utf8').match(/(?<=from ')[^']+/g) ?? []
  expect(imports.filter((path) => path !== './cases')).toEqual([])
})
