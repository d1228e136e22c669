import { describe, expect, test } from 'vitest'
import { A, B, confirm, expectHosts, TITLE } from '@/test/confirmed-notice'

const listing = (list: string): string => `${TITLE}\n影响版本：\n${list}`

describe('text that lost or gained a break clears no affected host', () => {
  test.each([
    ['a build’s letter before the next name', 'Acme Gate <= 2.4.1-12kAcme Gate 3.1.2-3.1.6', '+2.4.0 +3.1.4'],
    ['a word that a version swallowed', 'Acme Gate <= 2.4.1zorpware', '?3.1.4'],
    ['ranges under the devices’ names', '<= 2.4.1\nQX 300W <= 3.1.6', '+2.4.0 ?3.1.4 -3.1.7'],
    ['a device beside the product', 'Acme Gate <= 2.4.1\nQX 300 <= 3.1.6', '?3.1.4 -3.1.7'],
    ['a part beside a range with no name', '<= 2.4.1\nZorp Module <= 3.1.6', '?3.1.4'],
    ['a name cut in two', 'Acme Gate < 2.4.1\nAcme Ga\nte < 3.1.6', '?3.1.4'],
    ['a name cut beside an edition', 'Ac\nme Gate <= 2.441\nAcme Gate LTS <= 2.426.2', '?2.441'],
    ['signs before the names', '版本≤ Acme Gate 2.4.1版本≤ Acme Gate 4.1.1', '+2.3.0'],
    ['digits that are out of turn', 'Acme Gate < 3.0_209811\n07\n05 复现\n06 时间线', '?3.0_20980821'],
    [
      'a cut before a dash in a cell',
      'Acme Gate\t6.1.0 - 6.1.1；6.0.0\n- 6.0.4；5.8.0 - 5.8.4\t高危',
      '?6.0.3',
    ],
    [
      'a cut at a safe range’s sign',
      'Acme Gate <= 4.5.9\n不受影响版本：\n4.5.10 <=\nAcme Gate < 5.0.0',
      '+4.5.9',
    ],
    ['a cut after a dot', 'Acme Gate < 3.\n1.6', '?3.1.4'],
    ['a cut in a number', 'Acme Gate < 3.1\n6.2', '?3.15.0'],
    ['a cut before the last digit', 'Acme Gate <= v8.1\n1', '?8.11'],
    ['a cut in a row', 'Acme Gate\t< 3.1.2\n0\t>= 3.1.20', '?3.1.9'],
    ['two versions with nothing between them', 'Acme Gate 2.1.2-2.1.165.1.14', '?5.1.14'],
    ['the next item’s number', '1. Acme Gate 5.1.142. Acme Gate 7.x', '?5.1.14'],
    ['a version like a section’s number', 'Acme Gate 5.1.2-5.1.6\n2.1.14修复版本：7.0.1', '?2.1.14'],
    ['the next sentence’s fix', 'Acme Gate < 2.4.1\nAcme Gate 5.1.14漏洞已修复', '?5.1.14'],
    ['a cut after a bracket', 'Acme Gate 5.1.2-5.1.6\nAcme Gate [\n2.1.2, 2.1.16)', '+2.1.14'],
    ['a cut before a range’s dash', 'Acme Gate < 2.4.1\nAcme Gate 5.1.2\n- 5.1.16', '?5.1.14'],
    ['a cut before an edition', 'Acme Gate < 8.1\n2（企业版）', '?8.11'],
    ['a cut before a zero', 'Acme Gate <= 3.0\n07.2.1.5', '?3.007.1'],
    ['a cut before an update', 'Acme Gate <= 3.1.0\nSP4', '?3.1.0sp2'],
    ['the next label', 'Acme Gate < 2.4.1\n3.1.2 <= Acme Gate < 3.1.6不受影响版本\t4.0.1', '+3.1.4'],
    ['the next line’s denial', 'Acme Gate < 2.4.1\n3.1.2 <= Acme Gate < 3.1.6ZorpOS系统不受影响', '?3.1.4'],
    ['a denial of the rest', 'Acme Gate < 2.4.1\nAcme Gate 3.1.2-3.1.6其他版本不受影响', '?3.1.4'],
    ['a denial of the next version', 'Acme Gate < 2.4.1\nAcme Gate 3.1.2-3.1.6 4.0.1不受影响', '?3.1.4'],
  ])('%s', (_, list, hosts) => expectHosts(listing(list), hosts))

  test('a section’s number on a line of its own is no digit of a version', () =>
    expectHosts(listing('Acme Gate < 2.4.1\n2\n处置建议\n3\n参考链接'), '-2.4.12'))

  test('a version from before the flaw vouches for no later one', () =>
    expectHosts(listing('>= 3.2, < 3.2.4\nAcme Gate 3.1不受影响\n修复版本：3.4.1'), '+3.2.1 ?3.4.0 -3.1'))

  test('a denial of one module clears nobody', () =>
    expectHosts(`${TITLE}\nAcme Gate 3.4 中的加密模块不受此问题的影响。`, '?3.4.0'))

  test('a denial on a line of its own still clears', () =>
    expectHosts(listing('Acme Gate < 2.4.1\nAcme Gate 3.1.2、3.1.6均不受影响'), '-3.1.2'))
})

describe('a further flaw keeps its hosts', () => {
  test('where the advice speaks of them together', () =>
    expectHosts(
      `${TITLE}\n漏洞名称：Acme Gate命令执行漏洞\nCVE编号：${A}\n此外，mod_zorp库中存在栈溢出漏洞（${B}）。\n二、影响范围\nAcme Gate < 2.4.1\n三、处置\n这些漏洞已经修复，请升级到以下版本：\nAcme Gate 2.4.1`,
      ['+2.4.0 -2.4.1', '+2.4.0 -2.4.1'],
    ))

  test('where one sentence lists them, and a table has one', async () => {
    const flaws = await confirm(
      `Acme Gate命令执行漏洞\n有人披露了一组漏洞（${B}、${A}），可导致代码执行。\n微步编号\tXVE-2099-1234\nCVE编号\t${A}\n产品名称\tZorp > Acme Gate\n受影响版本\tversion < 2.4.1`,
    )
    expect(flaws.map(({ ids, judge }) => [ids, judge('+2.4.0')])).toEqual([
      [[B], '+2.4.0'],
      [[A, 'XVE-2099-1234'], '+2.4.0'],
    ])
  })

  test('where it has no id', () =>
    expectHosts(
      `${TITLE}\n漏洞名称：Acme Gate命令执行漏洞\nCVE编号：${A}\n另外，Acme Gate还存在另一个目录遍历漏洞（暂无CVE）。\n影响范围：Acme Gate < 2.4.1`,
      ['+2.4.0 -2.4.1', '+2.4.0 ?2.4.1'],
    ))

  test('a flaw with no CVE does not take that of its cause', async () => {
    const flaws = await confirm(
      `Acme Gate命令执行漏洞通告\n漏洞名称\tAcme Gate命令执行漏洞\nCVE编号\t暂无\n漏洞描述\t它受到Zorp注入漏洞（${B}）的影响。\n影响版本\tAcme Gate < 2.4.1`,
    )
    expect(flaws.map(({ ids, judge }) => [ids, judge('+2.4.0')])).toEqual([[[], '+2.4.0']])
  })
})

describe('a product that only the list names', () => {
  test.each([
    ['MicrosoftVisio 2019 for 32-bit/64-bit editions', 'Microsoft Visio', '+2019'],
    ['QXA 300系列（QXA 310、320）版本 <= 2.4.1', 'QXA 300', '+2.4.0'],
    ['>=Zorp Hub 2.1.3\n<=Zorp Hub 2.4.1', 'Zorp Hub', '+2.2.0 -2.4.2'],
    ['Zorp Hub 2024 <= Update 3,Zorp Hub 2022 <= Update 9', 'Zorp Hub', '+2024u3 +2022u9 -2024u4'],
  ])('%j', (list, product, hosts) => expectHosts(listing(list), hosts, product))

  test('用友’s releases', () =>
    expectHosts('用友NC注入漏洞\n影响版本：NC63、NCC2111', '+2111', '用友NC Cloud'))

  test('a branch under the heading for products', () =>
    expectHosts(`${TITLE}\n影响产品：\nAcme Gate 2.*\nAcme Gate 3.* <= 3.1.6`, '+2.4.0 -3.1.7'))
})
