import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { findUnread, proposalOf } from '@/lib/triage/notices/confirmation'
import { A, B, confirm, expectHosts, TITLE } from '@/test/confirmed-notice'
import { HALF_READ } from '@/test/notices'
import { readNoticeFile } from './read-file'
import { suggestRanges } from './suggest-ranges'

test.each([
  [
    'a list in one sentence',
    'Acme Gate 5.2.0版本；Acme Gate 5.1.0版本-5.1.6版本；Acme Gate 4.8.0版本-4.8.3版本均受此漏洞影响。',
    '+5.2.0 +5.1.6 +4.8.1 -5.1.7',
  ],
  [
    'a branch in a later sentence',
    '影响版本：Acme Gate 2.1.1-2.1.4\n此外，6.1.x系列同样存在该问题。',
    '+6.1.2 -2.1.5',
  ],
  [
    'supported branches only',
    '影响版本：\n7.0.0.M1 <= Acme Gate <= 7.0.40\n8.1.0 <= Acme Gate <= 8.1.9',
    '?6.5.2 ?8.0.3 -7.0.41 -8.1.10 -9.0.1',
  ],
  [
    'older branches that are called safe',
    '影响版本：Acme Gate 7.0.0-7.0.4\nAcme Gate 7.0之前的版本不受影响。',
    '-6.5.2',
  ],
  ['one range from a first release', '影响版本：Acme Gate 7.0.0-9.4.2', '?6.5.2 +8.0.1 -9.4.3'],
  ['a fix two branches on', '影响版本：Acme Gate < 2.3.1\n请升级至2.3.1或3.1.0。', '?3.0.2 -3.1.0 -2.3.1'],
  ['a fix on an older branch', '影响版本：Acme Gate 5.1.2-5.1.4\nFixed in 5.1.5 and 4.8.9.', '?4.7.1 -4.8.9'],
  ['a version after an open range', '影响版本：Acme Gate <= 3.2.5，4.0.2', '?4.0.1 +4.0.2 -4.0.3'],
  ['two bounds as a list', '影响版本：Acme Gate >= 2.1.3、< 2.1.9', '+2.1.4 -2.1.9'],
  ['a list that trails off', '影响版本：Acme Gate 2.1.1-2.1.4等版本', '+2.1.2 ?4.0.3'],
  ['a number that was cut in two', '影响版本：Acme Gate 2.1.1-2.1.2\n5', '?2.1.9'],
  [
    'another heading after the fixes',
    '影响版本：Acme Gate < 2.1.4\n修复版本：\n2.1.4\n需排查的版本：\n4.0.3',
    '?4.0.3',
  ],
  ['a branch with no fix', '影响版本：Acme Gate < 2.1.4\n分支\t修复版本\n4.0\t暂无', '?4.0.3'],
  ['a note on a former name', '影响版本：\nAcme Gate < 8.2\n自7.0版起，该产品更名为Acme Gate。', '+7.1 ?8.3'],
  [
    'a hotfix before the next release',
    '影响版本：Acme Gate >= 6.1.4, < 6.1.5\n修复版本：6.1.4-h8、6.1.5',
    '+6.1.4-h7 -6.1.4-h8',
  ],
  ['a branch alone', '影响版本：6.x', '+6.2.0 -7.0.1'],
  ['where the flaw came in', '影响版本：Acme Gate 7.0.3-7.0.4', '-6.5.2 -7.0.2'],
  ['older versions, with no number', '影响版本：\nAcme Gate 7.0.3-7.0.4\n以及更早的版本', '+6.5.2 -7.0.5'],
  [
    'a fix on a branch that is not listed',
    '影响版本：Acme Gate < 2.3.1\n请升级至2.3.1或3.1.4。',
    '?3.1.2 -3.1.4 -2.3.1',
  ],
  [
    'a range with a remark on another id',
    '影响版本：\nAcme Gate < 1.4（已修复CVE-2098-0005的除外）\nAcme Gate 2.5.1-2.5.4',
    '+1.3.0 -2.5.5',
  ],
  [
    'a range under a mistyped id',
    '影响版本：Acme Gate < 1.5.0\nCVE-2099-0010还影响Acme Gate 4.0.1。',
    ['?4.0.1', '+4.0.1'],
  ],
  ['updates of a year’s release', '影响版本：Acme Gate 2023 <= Update 11', '+2023u11 -2023u12'],
  [
    'ranges in running words',
    '该漏洞影响Acme Gate从8.14开始到17.1.7之前、从17.2开始到17.2.5之前的所有版本。',
    '+9.0.1 +17.2.4 -17.1.7 -17.2.5',
  ],
  ['a fix beside single versions', '影响版本：Acme Gate 2.3.0\n修复版本：2.3.1', '+2.3.0 -2.3.4 ?2.2.0'],
  [
    'a release with a build after it',
    '影响版本：\nAcme ADC and Acme Gate 4.1 < 4.1-12.30\nAcme Gate 4.1-FIPS < 4.1-5.20',
    '+4.1-11.90 -4.1-12.30',
  ],
  [
    'a long-term line',
    '影响版本：Acme Gate <= 2.300；Acme Gate LTS <= 2.277.1\n修复版本：Acme Gate 2.301、Acme Gate LTS 2.277.2',
    '-2.277.2 +2.277.1 +2.290 -2.301',
  ],
  [
    'another edition’s fix',
    '影响版本：\nAcme Gate < 5.4.2（企业版）\nAcme Gate < 5.1.3（社区版）\n修复版本：5.4.2、5.1.3',
    '?5.1.3 -5.4.2',
  ],
  [
    'lines that were run together',
    '影响版本：6.0.0 ≤ Acme Gate ≤ 6.0.276.4.0 ≤ Acme Gate ≤ 6.4.12',
    '+6.0.27 +6.4.3 -6.0.28',
  ],
  [
    'a fix for each platform',
    '影响版本：Acme Gate < 90.0.4430.84/.85',
    '+90.0.4430.83 ?90.0.4430.84 -90.0.4430.85',
  ],
  [
    'scores, dates, addresses and section numbers',
    'CVSS 3.1评分：9.8\n影响版本：Acme Gate < 2.3.1\n3.1 官方升级\n下载：https://example.com/v9.9.9/\n请将规则版本升级到3.0.1202.14582。\n时间线\n2099.01.05 厂商发布通告\n攻击IP：203.0.113.9',
    '-2.3.1',
  ],
])('%s', (_, body, expected) => expectHosts(`${TITLE}\n${body}`, expected))

describe('wherever a notice says it', () => {
  const LINES = [
    TITLE,
    '一、影响范围',
    '3.1.2 <= Acme Gate < 3.2.5',
    '二、处置建议',
    '请升级至以下版本：',
    'Acme Gate 3.2.5',
    '三、参考链接',
    'https://example.com/a',
  ]

  test('nothing more clears the hosts outside its range', () =>
    expectHosts(LINES.join('\n'), '-2.9.1 -3.2.5 -4.0.3'))

  test.each([
    ['4.0 版本同样存在该漏洞', '4.0.3'],
    ['V4全系列亦未能幸免。', '4.0.3'],
    ['我中心在4.0.3上复现成功。', '4.0.3'],
    ['最新版本4.0.3也存在该漏洞。', '4.0.3'],
    ['使用4.0.x的用户请升级至4.1.0。', '4.0.3'],
    ['4.0.x将在4.0.9中修复。', '4.0.3'],
    ['未开启SSO的4.0.3不受影响。', '4.0.3'],
    ['仅5.0.0及以上版本不受影响。', '4.0.3'],
    ['3.1.2及以上版本均受影响。', '4.0.3'],
    ['完整的受影响版本列表见附件。', '4.0.3'],
    ['The 4.0 branch is vulnerable too.', '4.0.3'],
    ['官方发布的3.2.5未能完全修复该漏洞。', '3.2.5'],
    ['3.2.5仍可被绕过。', '3.2.5'],
    ['3.1.2之前的版本同样受影响。', '2.9.1'],
    ['更早版本也可能受影响。', '2.9.1'],
    ['3.1.4以及更早版本均受影响。', '2.9.1'],
    ['3.1.4和已停止维护的版本均受影响。', '2.9.1'],
    ['已停止维护的版本同样受影响。', '2.9.1'],
    ['Acme Gate 3和4均存在该漏洞。', '4.0.3'],
    ['Acme Gate 4 is also affected.', '4.0.3'],
    ['该漏洞还影响V4R1。', '4.0.3'],
    ['所有分支均受影响。', '4.0.3'],
    ['Previous versions are also affected.', '2.9.1'],
    ['以上仅为部分受影响版本。', '4.0.3'],
    ['This list is not exhaustive.', '4.0.3'],
    ['该修复不完整。', '3.2.5'],
    ['厂商暂未发布补丁。', '4.0.3'],
    ['官方已发布针对4.0.3的补丁。', '4.0.3'],
    ['若未开启SSO，4.0.3不受影响。', '4.0.3'],
    ['4.0.3在Linux上不受影响。', '4.0.3'],
    ['此前称4.0.3不受影响，经复核该结论有误。', '4.0.3'],
    ['相关阅读\n补充：4.0.3同样受影响。', '4.0.3'],
  ])('%s keeps %s from being cleared', async (sentence, version) => {
    for (let place = 1; place <= LINES.length; place++) {
      const [{ match }] = await confirm(LINES.toSpliced(place, 0, sentence).join('\n'))
      expect(['affected', 'unknown'], `line ${place}`).toContain(match(version)?.status)
    }
  })

  test('a version among any other words is not cleared', async () => {
    const words = fc.array(
      fc.constantFrom(
        ...'另外 经核实 客户 现场 的 ， 、 分支 集群 部署 （ ） ： 注意 可复现 见 第二批'.split(' '),
      ),
      { maxLength: 5 },
    )
    const place = fc.integer({ min: 1, max: LINES.indexOf('二、处置建议') + 1 })
    await fc.assert(
      fc.asyncProperty(words, words, fc.nat(30), place, async (before, after, patch, line) => {
        const sentence = `${before.join('')}7.4.${patch}${after.join('')}。`
        const [{ match }] = await confirm(LINES.toSpliced(line, 0, sentence).join('\n'))
        expect(['affected', 'unknown']).toContain(match(`7.4.${patch}`)?.status)
      }),
      { seed: 1, numRuns: 200 },
    )
  })
})

describe('with several flaws', () => {
  const SECTIONS = `关于Acme Gate多个漏洞的通报\n一、Acme Gate命令执行漏洞（${A}）\n影响版本：Acme Gate < 1.5.0\n二、Acme Gate文件读取漏洞（${B}）\n影响版本：Acme Gate < 2.5.0\n`

  test.each([
    ['', ['-2.0.0 -4.0.1', '+2.0.0 -4.0.1']],
    ['另外，4.0.x系列同样受影响。', ['?4.0.1', '+4.0.1']],
    [`${A}还影响4.0.x系列。`, ['+4.0.1', '-4.0.1']],
    [`${A}还影响以下版本：\n4.0.0 - 4.0.5`, ['+4.0.1', '-4.0.1']],
    ['该范围同样适用于漏洞一。', ['?2.0.0', '+2.0.0']],
    [`上述版本也受${A}影响。`, ['?2.0.0', '+2.0.0']],
    ['4.0.3还存在命令执行漏洞。', ['?4.0.3', '+4.0.3']],
    [`${B}影响5.0.1，两个漏洞都影响4.0.3。`, ['?4.0.3', '+4.0.3']],
    ['三、影响范围\n4.0.0 - 4.0.5', ['?4.0.1', '?4.0.1']],
  ])('after their sections, %j', (more, expected) => expectHosts(SECTIONS + more, expected))

  test('another product’s range does not account for a version', () =>
    expectHosts(
      `${TITLE}\n影响版本：\nOther Thing < 9.0.0\nAcme Gate：3.0.0 之前的 2.0.0、3.1.0 也不例外`,
      '?3.1.0',
    ))

  test.each([
    ['这些漏洞已经修复。', ['+1.0 -2.0', '+1.0 -2.0']],
    ['', ['+1.0 -2.0', '+1.0 ?2.0']],
  ])('one that only a sentence names, before %j', (more, expected) =>
    expectHosts(
      `${TITLE}\n此外，管理界面还存在路径遍历漏洞（${B}）。\n影响版本：Acme Gate < 2.0\n修复建议：${more}`,
      expected,
    ),
  )

  test('a range between two ids may be either’s', () =>
    expectHosts(
      `Acme Gate 2.5.0之前版本，存在命令执行漏洞（${A}），Acme Gate 3.5.0之前版本，存在文件读取漏洞（${B}）。${B}也影响Acme Gate 0.9.1之前版本。`,
      ['+2.0.0', '?3.0.0'],
    ))
})

describe('no host vanishes', () => {
  test.each([
    ['影响版本：Acme Gate 2.0之前版本、Acme Mail 3.0之前版本', '+2.5 -3.0'],
    ['影响版本：Acme Gate <= 1.6.7Acme Mail <= 3.5.7', '+3.5.7 -3.5.8'],
    ['影响版本：Acme Gate/Mail < 3.0', '+2.5'],
    ['组件\t影响版本\nAcme:Gate\t< 2.0\nAcme:Mail\t< 3.0', '+2.5'],
    ['影响版本：< 2.0\n其他受影响组件：Acme Mail', '?2.5 ?1.0'],
    ['影响版本：< 2.0\n一、说明\n该漏洞还影响Acme Mail和Acme Portal。', '?2.5'],
    ['受影响产品\t受影响版本（所有平台）\t修复版本\nAcme Mail\t< 3.0\t3.0', '+2.5 -3.0'],
    ['受影响产品\t涉及的发行号\t修复版本\nAcme Mail\t2.5\t3.0', '?2.5'],
    ['Acme Mail和Acme Gate的多个版本中存在该漏洞。\n影响版本：Acme Gate < 2.0', '?2.5'],
    ['影响版本：\nAcme Gate < 2.0\n设备若运行存在漏洞的Acme Mail版本，也应排查。', '?2.5'],
    ['影响版本：\nlAcme Mail < 3.0', '+2.5'],
    ['影响版本：Acme M\u0430\u0456l < 3.0', '+2.5'],
    ['影响版本：Acme Mail for Windows, Mac and Linux < 3.0', '+2.5 -3.0'],
    ['影响版本：Acme Gate < 2.0\n请升级至Acme Mail 3.0.4。', '?3.0.1 -3.0.4'],
  ])('%j', (body, expected) => expectHosts(`${TITLE}\n${body}`, expected, 'Acme Mail'))

  test('a sentence gives the list’s numbers to a further product', () =>
    expectHosts(`${TITLE}\nZorp 3.0之前的版本存在该漏洞。\n影响版本：Acme Gate < 3.0`, '?2.5', 'Zorp'))

  test('a title keeps the name that the list cuts short', () =>
    expectHosts(`关于Zorplex命令执行漏洞（${A}）的通报\n影响版本：Zorple < 2.0`, '+1.0', 'Zorplex'))

  test('a heading of an id and a name gives its flaw a product', () =>
    expectHosts(
      `${TITLE}\n影响版本：Acme Gate < 2.0\n${B}：Zorp Mail文件写入漏洞（严重）`,
      ['', '?2.5'],
      'Zorp Mail',
    ))

  test.each([
    `${TITLE}\n漏洞编号：CNVD-2099-0001\n影响版本：Acme Gate < 2.0`,
    `Acme Gate任意文件上传漏洞S2-999(${A})\n一、漏洞概述\n受影响版本\nAcme Gate < 2.0`,
    `漏洞预警 | Acme Gate命令执行漏洞\n0x01漏洞编号\n${A}\n0x02影响版本\nAcme Gate < 2.0`,
    `${TITLE}\nTAG：Acme Gate、命令执行漏洞\n影响版本：Acme Gate < 2.0\n详见https://example.com/${B}`,
    `Acme Gate访问控制错误漏洞通告\n01 漏洞概况 略。02 漏洞处置漏洞名称Acme Gate访问控制错误漏洞漏洞编号CVE编号${A}危害评级高危产品名称Acme Gate受影响版本Acme Gate < 2.0影响范围广`,
  ])('%j is one flaw', (text) => expectHosts(text, '+1.0 -2.0'))
})

test('a passage is settled by the range that is suggested for it, or by naming it, and by nothing else', async () => {
  const { reading } = await readNoticeFile(Buffer.from(HALF_READ))
  const [flaw] = proposalOf(reading).flaws
  const [passage] = findUnread(flaw, reading)
  const left = (change) => findUnread({ ...flaw, ...change }, reading).length
  expect(passage.marks).toMatchObject([{ text: '4.0.3' }])
  expect(left({ versions: `${flaw.versions}\n${suggestRanges(passage, flaw.product)}` })).toBe(0)
  expect(left({ settled: [passage.text] })).toBe(0)
  expect(
    [{ unread: [] }, { ids: [B], name: 'Other' }, { versions: `${flaw.versions}\n5.0.1` }].map(left),
  ).toEqual([1, 1, 1])
})
