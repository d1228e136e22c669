import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { blockText } from '@/lib/report/document/model'
import { renderDocx } from '@/lib/report/document/render'
import { noticeCase, UNITS, unitHost } from '@/test/notice-cases'
import { lacksPrograms } from '@/test/programs'
import { ALL_ANSWERED, AS_OF, host, LETTERHEAD, NOTICE, RULED_OUT, triageCase } from '@/test/triage-cases'
import { suggestSteps } from './next-steps'
import { composeReport } from './report'
import { NO_WORDING } from './wording'

function compose(snapshot, language = snapshot.language ?? 'zh') {
  const input = { notice: NOTICE, wording: NO_WORDING, serial: 12, ...snapshot }
  const report = composeReport({ ...input, letterhead: LETTERHEAD, language, asOf: AS_OF })
  const rowsOf = (title) => report.model.attachments.find((each) => each.title === title).rows
  return { ...report, rowsOf, text: report.model.body.map(blockText).join('\n') }
}

const item = (status, triage) => ({ flaw: { ids: ['CVE-2099-0001'], name: null }, status, triage })
const fixed = item('succeeded', triageCase(ALL_ANSWERED, { hosts: [host('fixed')] }))

test('with everything settled it is final, and refers to each attachment', () => {
  const { draft, verdict, text, model } = compose({ items: [fixed, fixed] })
  expect([draft, verdict.level]).toEqual([false, 'low'])
  expect(text).not.toContain('报告完整性提示')
  expect([...new Set(text.match(/附件\d/g))].sort()).toEqual(model.attachments.map(({ label }) => label))
})

test('a failed triage is not verified, but the compromise that it found stands', () => {
  const failed = item(
    'failed',
    triageCase({ asset: 'yes', compromise: 'yes' }, { hosts: [host('affected')] }),
  )
  const { draft, verdict, text } = compose({ items: [fixed, failed] })
  expect([draft, verdict.level, verdict.incident]).toEqual([true, 'high', true])
  expect(text).toMatch(/^已确认发生入侵事件.*报告完整性提示\n[^\n]*排查因故中断/s)
})

test('a flaw that was never triaged keeps the rest from being a nil report', () => {
  const items = [item('succeeded', triageCase(RULED_OUT)), item(null, null)]
  expect(compose({ items }).text).not.toContain('不受')
  expect(compose({ items }, 'en').text).toContain('CVE-2099-0001: its triage has not been started')
})

test('a nil report names a flaw that was taken off, and says where many remarks are', () => {
  const repliesOf = (_, unit) =>
    unit < 9 ? { ...RULED_OUT, asset: { finding: 'no', notes: '未采购该产品' } } : null
  const { text } = compose({
    ...noticeCase({ repliesOf }),
    dropped: [{ label: 'CVE-2099-9', reason: '通知已更正' }],
  })
  expect(text).toMatch(
    /不受通知中的8个漏洞影响。9个单位的说明已存档备查。CVE-2099-9已移出排查.*理由：通知已更正。\n特此报告。$/,
  )
})

test('a unit that was asked about only some flaws is not cleared of the others', () => {
  const snapshot = noticeCase({ flaws: 2 })
  snapshot.items[1].triage.units.pop()
  const { text, rowsOf } = compose(snapshot)
  expect(text).toMatch(/本级及30个单位未使用.*本级及29个单位未使用/s)
  expect(text).toContain('Acme Portal远程代码执行漏洞未下发示例市第30区政务服务中心排查，相关情况尚未核实')
  expect(rowsOf('各单位排查情况表').at(-1).slice(2, 4)).toEqual(['4月23日反馈\n仅下发1个漏洞', '尚未核实'])
})

test('a name without an address does not join the hosts that share it', () => {
  const named = (ip) => host('affected', { host: '门户', ip })
  const lists = [[named(null)], [named('10.0.0.1'), named('10.0.0.2')]]
  const { text } = compose(noticeCase({ flaws: 2, hostsOf: (flaw, unit) => (unit === 0 ? lists[flaw] : []) }))
  expect(text).toMatch(
    /已确认2个漏洞涉及1个单位的2台主机.*Acme Portal远程代码执行漏洞。涉及1个单位的2台主机/s,
  )
})

test('leaving out the account of the work keeps the scope and what could not be compared', () => {
  const snapshot = noticeCase({ flaws: 2, silent: 1 })
  for (const { triage } of snapshot.items)
    triage.comparison.inventories = [{ ...triage.comparison.inventories[0], withoutSoftware: 12 }]
  const { text } = compose({ ...snapshot, wording: { ...NO_WORDING, scope: '仅生产系统', omit: ['work'] } })
  expect(text).not.toContain('排查工作开展情况')
  expect(text).toContain('排查范围：仅生产系统。台账中有12台主机未登记软件，无法比对。')
  expect(text).toContain('1个单位的修复及缓解情况尚未核实')
})

test('the hosts of a unit that was never asked count as that unit’s', () => {
  const hosts = [host('affected', { unit: '东区分局', system: '门户' })]
  const { text, rowsOf } = compose({ items: [item('waiting', triageCase({}, { hosts }))] })
  expect(text).toContain('确认1个单位、1个系统的1台主机受影响')
  expect(rowsOf('各单位排查情况表').map((row) => row.slice(1, 4))).toEqual([
    ['本级', '尚未核查', '尚未核实'],
    ['东区分局', '未下发', '受影响'],
  ])
})

/** `[flaw, unit, host, status]`. Every flaw hits a quarter of the units, and most hosts are hit twice. */
const HITS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((flaw) =>
  UNITS.slice(0, 27).flatMap((_, unit) =>
    (unit + flaw) % 4 === 0 && unit % 9 !== 8
      ? [0, 1, 2]
          .slice(unit % 3)
          .map((number) => [flaw, unit, number, (unit + number + flaw) % 5 === 0 ? 'affected' : 'fixed'])
      : [],
  ),
)
const WEEK = noticeCase({
  silent: 3,
  hostsOf: (flaw, unit) =>
    HITS.filter((hit) => hit[0] === flaw && hit[1] === unit).map(([, , number, status]) =>
      unitHost(unit, number, status),
    ),
})

describe('8 flaws and 30 units', () => {
  const { text, rowsOf, model } = compose(WEEK)
  const count = (hits, key) => new Set(hits.map(key)).size
  const hostsIn = (hits) => count(hits, ([, unit, number]) => `${unit} ${number}`)
  const unfixedIn = (hits) => hostsIn(hits.filter((hit) => hit[3] === 'affected'))

  test('the opening counts a host once, and as fixed only when it is so of every flaw', () => {
    const [units, systems] = [
      count(HITS, ([, unit]) => unit),
      count(HITS, ([, unit, number]) => `${unit} ${number < 2}`),
    ]
    const [hosts, unfixed] = [hostsIn(HITS), unfixedIn(HITS)]
    expect(hosts).toBeLessThan(HITS.length)
    expect(text).toContain(
      `27个单位已反馈，3个尚未反馈。已确认8个漏洞涉及${units}个单位、${systems}个系统的${hosts}台主机，其中${hosts - unfixed}台已修复，${unfixed}台尚未修复；`,
    )
  })

  test('the tables agree with the same count, by flaw, by unit and by host', () => {
    const cells = (hits) =>
      hits.length > 0 ? [`${hostsIn(hits)}`, `${hostsIn(hits) - unfixedIn(hits)}`] : ['—', '—']
    const counted = (title) => rowsOf(title).map((row) => row.slice(-2))
    expect(counted('漏洞排查情况汇总表')).toEqual(
      WEEK.items.map((_, at) => cells(HITS.filter(([flaw]) => flaw === at))),
    )
    expect(counted('各单位排查情况表').slice(1)).toEqual(
      UNITS.map((_, at) => cells(HITS.filter(([, unit]) => unit === at))),
    )
    const rows = rowsOf('涉及主机排查情况表')
    const flawsIn = (row) => row[3].split('\n')[0].split('、')
    expect(rows.length).toBeLessThan(HITS.length)
    expect([rows.flatMap(flawsIn).length, rows.at(-1)[0]]).toEqual([HITS.length, `${hostsIn(HITS)}`])
  })

  test('silent units are named once, as unknown, and clean ones only in the table', () => {
    for (const name of UNITS.slice(27)) expect(text.split(name)).toHaveLength(2)
    expect(text).not.toContain(UNITS[8])
    const findings = rowsOf('各单位排查情况表').map((row) => row[3])
    expect([findings[9], ...findings.slice(-3)]).toEqual(['不受影响', '尚未核实', '尚未核实', '尚未核实'])
    expect(JSON.stringify(model)).not.toContain('示例盾')
  })

  test('the steps that are offered follow from the findings', () => {
    expect(suggestSteps(WEEK).map(({ zh }) => zh)).toEqual([
      `完成${unfixedIn(HITS)}台主机的修复和复测`,
      '督促尚未反馈的3个单位完成排查',
    ])
    expect(suggestSteps(noticeCase())).toEqual([])
  })
})

describe.skipIf(lacksPrograms('soffice', 'pdftotext'))('as a PDF', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'paicha-pages-'))
  const notice = { ...NOTICE, title: '关于开展Acme Portal远程代码执行漏洞风险排查整改工作的紧急通知' }
  const snapshots = {
    week: WEEK,
    nil: { ...noticeCase({ flaws: 1 }), notice },
    nilOfEight: noticeCase(),
    english: { ...noticeCase(), language: 'en' },
  }
  const pagesOf = (name) =>
    execFileSync('pdftotext', ['-raw', path.join(folder, `${name}.pdf`), '-'], { encoding: 'utf8' })
      .split('\f')
      .slice(0, -1)
      .map((page) => page.replace(/\s/g, '').replace(/—\d+—/, ''))

  beforeAll(async () => {
    for (const [name, snapshot] of Object.entries(snapshots))
      writeFileSync(path.join(folder, `${name}.docx`), await renderDocx(compose(snapshot).model))
    const profile = `-env:UserInstallation=${pathToFileURL(path.join(folder, 'profile'))}`
    const files = Object.keys(snapshots).map((name) => `${name}.docx`)
    execFileSync('soffice', [profile, '--headless', '--convert-to', 'pdf', ...files], {
      cwd: folder,
      stdio: 'pipe',
    })
  })
  afterAll(() => rmSync(folder, { recursive: true }))

  test.each(['nil', 'nilOfEight', 'english'])('%s is one page, down to the imprint', (name) => {
    expect(pagesOf(name)).toEqual([
      expect.stringMatching(/特此报告.*联系人.*印发|concludes.*Contact.*Issued/),
    ])
  })

  test('8 flaws and 30 units take at most 6 pages before the attachments, and lose no mark', () => {
    const pages = pagesOf('week')
    const first = pages.findIndex((page) => page.startsWith('附件1漏洞排查情况汇总表'))
    expect(first).toBeGreaterThan(0)
    expect(first).toBeLessThanOrEqual(6)
    expect(pages.slice(0, first).join('')).toContain(compose(WEEK).text.replace(/\s/g, ''))
  })
})
