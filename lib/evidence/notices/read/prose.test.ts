import { describe, expect, test } from 'vitest'
import { A, B, confirm, expectHosts, TITLE } from '@/test/confirmed-notice'

const idsOf = async (text: string) => (await confirm(text)).map(({ ids }) => ids.join())

describe('a range is read however a sentence words it', () => {
  test.each([
    ['受影响的有Acme Gate 7.2.4之前的7.2版本。', '+7.2.3'],
    ['该漏洞影响Acme Gate早于7.1.6的7.1.0版本、早于7.2.4的7.2.x。', '+7.1.5 +7.2.3'],
    ['该漏洞影响2.4.1之前的Acme Gate版本。', '+2.4.0 -2.4.1'],
    ['它影响多个Acme Gate版本，从5.8到6.1.6，7.0到7.0.4。', '+5.9.1 +7.0.4'],
    ['该漏洞影响了网关的旧产品线，其中包括Acme Gate 2.0.0至2.3.7系列。', '+2.3.7'],
    ['受影响的支持版本包括2.2.1和4.1.1。', '+2.2.1 +4.1.1'],
    ['它可被远程利用，漏洞存在于以下软件版本中：\nAcme Gate 8.9.x', '+8.9.3'],
    ['Acme Gate 2.4.1及更低版本', '+2.4.1'],
    ['厂商已在1.3.4及之后的版本中修补了一些其他漏洞。', '?1.3.5'],
    ['在Acme Gate 2.5.1之前的版本中，攻击者可执行命令。', '+2.5.0'],
    ['在Acme Gate 2.5.1之前的版本中，该页面位于左侧。', '+2.5.0 ?3.0.0'],
    ...['Part.2 影响版本', '贰 已知受影响版本', '—— 影响对象 ——', '影响范围(Affected Versions)'].map(
      (heading) => [`${heading}\nAcme Gate 2.5.1`, '+2.5.1'],
    ),
    ['受影响的版本包括Acme Gate 3.4和3.3，此漏洞已在3.4.1和3.3.2版本中得到修复。', '+3.3.1 -3.3.2 +3.4.0'],
  ])('%j', (body, hosts) => expectHosts(`${TITLE}\n${body}`, hosts))

  test.each([
    ['Acme Gate 7.6.07.4.0 ≤ Acme Gate ≤ 7.4.4', '+7.6.0 +7.4.1'],
    ['Acme Gate < Acme Gate 8.1.2', '+8.1.1'],
    ['version <= LTS 2.42.2\nversion <= 2.44', '+2.43.1 +2.42.2'],
    ['Acme Gate 11.2：受影响版本低于11.2.3', '+11.2.2'],
    ['Acme Gate v7.1 for Linux及以下版本', '+7.0.1'],
    ['Acme Gate = 5.6.0 - 5.6.3', '+5.6.1'],
    ['Acme Gate >=6.2.0, <=6.2.2\n=6.1.0, <=6.1.3', '+6.1.1'],
    ['Acme Gate < 2.3.4, 4.8.3, 5.8.1', '+4.8.2 ?4.8.3 ?4.9.1'],
    ['Acme Gate < 2.4.1以及其他使用该内核的程序', '+2.4.0'],
    ['运行Acme Gate的设备版本<2.4.1', '+2.4.0'],
    ['5.8 ≤ Acme Gate ≤ 5.16\n（Acme Gate 5.10.9， 5.15.5 版本不受影响）', '+5.10.8 ?5.10.9'],
    ['Acme Gate 2.2.x\n修复版本：Acme Gate 2.2.4', '+2.2.3 ?2.2.4'],
  ])('%j', (list, hosts) => expectHosts(`${TITLE}\n2 影响版本\n${list}`, hosts))

  test.each([
    ['ZORP 路由器命令执行漏洞\n影响版本：ZX-6000G <= 1.11', 'ZORP ZX-6000G', '+1.10'],
    [
      'Inkwell曝满分账户劫持漏洞\nInkwell已更新，Inkwell建议各位升级Inkwell。\n影响版本：≤1.10.2',
      'Inkwell',
      '+1.10.1',
    ],
    ['Zorp Vault Manager3 文件下载漏洞\n影响版本：Zorp Vault < 3.6.1', 'Zorp Vault Manager', '+3.6.0 ?3.6.1'],
    ['星桥U8 CRM config/fill.php SQL注入漏洞\n影响版本：V16.5', '星桥U8 CRM', '+16.5'],
    [
      '远程桌面注入漏洞\n影响版本：Windows Server 2008 至 Windows Server 2019 所有版本',
      'Windows Server',
      '+2016 ?2022 ?10.0.14393.7259',
    ],
    ['星桥NC注入漏洞\n影响版本：星桥NC6.5', '星桥NC', '+6.5'],
    ['开源接口管理平台Inkwell爆高危漏洞\n影响版本：≤1.10.2', 'Inkwell', '+1.10.1'],
    [
      'Inkwell注入漏洞\n影响版本：Microsoft Visio 2016 和 Microsoft Office 2019（扩展支持中）',
      'Microsoft Office',
      '+2019',
    ],
  ])('%j', (text, product, hosts) => expectHosts(text, hosts, product))
})

describe('each flaw gets the list that is meant for it', () => {
  test('a section with two ids', () =>
    expectHosts(
      `近期漏洞通报\n一、Acme Gate规则绕过漏洞\n厂商已公告，漏洞编号为${A}、${B}。\n影响版本：\nAcme Gate < 2.4.1`,
      ['+2.4.0', '+2.4.0'],
    ))

  test('a further flaw that is named above the list', () =>
    expectHosts(
      `${TITLE}\n漏洞名称：Acme Gate命令执行漏洞\n漏洞编号：${A}\n此外，还存在另一个SQL注入漏洞（${B}）。\n影响范围：\nAcme Gate < 2.4.1`,
      ['+2.4.0', '+2.4.0'],
    ))

  test('the fix of a flaw that is only cited clears nobody', () =>
    expectHosts(
      `${TITLE}\n此前披露的${B}也出在这里。该问题已在Acme Gate 1.3.4及之后的版本中修复。`,
      '?1.3.4 ?2.0.1',
    ))

  test('an id that heads the next line, at the end of this one', () =>
    expectHosts(`Acme Gate多个漏洞\n影响版本：\n${A}:\nAcme Gate < 2.4.1 ${B}:\nAcme Gate < 2.4.2`, [
      '+2.4.0',
      '+2.4.1',
    ]))

  test('nor do its affected versions', () =>
    expectHosts(`${TITLE}\n例如Acme Gate 1.3.4之前的版本存在路径遍历漏洞（${B}）。`, '?1.3.3 ?2.0.1'))

  test('lists that start in the line of their id', () =>
    expectHosts(
      `Acme Gate多个漏洞\n影响版本\n${A}影响版本：3.0.1 <= Acme Gate <= 3.0.5\nAcme Gate <= 2.4.1\n${B}影响版本：3.0.1 <= Acme Gate <= 3.0.4\nAcme Gate <= 2.4.0`,
      ['+2.4.1', '+2.4.0 -2.4.1'],
    ))

  test.each([
    [`${TITLE}\n影响版本：Acme Gate < 2.4.1\n此前，另一个问题${B}也波及过它。`, [A]],
    [
      `近期漏洞通报\n一、Acme Gate注入漏洞\n编号为${A}(CNNVD:\nCNNVD-209901-123)。`,
      [`${A},CNNVD-209901-123`],
    ],
    [`${TITLE}\n厂商修复了${A}。${B}：管理页面可被遍历，Acme Gate 2.4及之前版本存在该问题。`, [A, B]],
  ])('%j', async (text, ids) => expect(await idsOf(text)).toEqual(ids))
})
