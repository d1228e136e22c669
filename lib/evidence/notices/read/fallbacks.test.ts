import { describe, expect, test } from 'vitest'
import { A, B, confirm, expectHosts, TITLE } from '@/test/confirmed-notice'

const idsOf = async (text: string) => (await confirm(text)).map(({ ids }) => ids.join())
const listing = (list: string): string => `${TITLE}\n影响版本：\n${list}`

describe('versions that no rule reads make hosts affected, and clear none', () => {
  test.each([
    ['访客无需登录，就能在其4.1.0.2及之前版本上取得管理权限。', '+4.1.0.2 +3.5.0 ?4.2.0'],
    ['Acme Gate基础版（BE）和完整版（FE）3.2至4.6.5、5.0至5.0.3版本中存在该漏洞。', '+3.4.0 +5.0.2 ?4.8.0'],
    ['2.6.15、3.1.9-lts 和 3.2.5-sts 之前的路由器版本受到影响。', '+2.6.14 +3.1.8-lts'],
    ['该漏洞影响固件的各个版本，包括 2_1.3.6 及之前版本。', '+2_1.3.6'],
    ['该漏洞影响的版本最高为7.3.0，厂商正在调查。', '+7.2.1 ?7.4.0'],
    ['厂商确认，所有 Acme Gate 版本都受此漏洞影响。', '+1.0.0'],
    ['发动攻击要用到JDK 8.1.0以下的类库。\n影响版本：Acme Gate 2.1.4', '+2.1.4 ?7.0.0'],
    ['Acme Gate 6.2.0的更新说明提到了该漏洞。', '?6.2.0'],
    ['约1.4万台设备可能存在该漏洞。', '?1.4'],
  ])('%j', (body, hosts) => expectHosts(`${TITLE}\n${body}`, hosts))
})

describe('a list is read through what databases and editors add to it', () => {
  test.each([
    ['N/A<=Acme Gate<2.4.6', '+2.1.0 -2.4.6'],
    ['2.4.6>Acme Gate ≥ 2.3.1', '+2.3.1 +2.4.5 ?2.4.6'],
    ['Acme Gate < = v2.4.6', '+2.4.6 -2.4.7'],
    ['Acme Gate 3.2 < 3.2.6\nAcme Gate 的所有先前版本', '+2.4.0'],
    ['Acme Gate@(-∞, n3.0)', '+2.4.0'],
    ['Acme Gate r12p0 - r18p0', '+r14p0'],
    ['Acme Gate <= 4.8 SP1 FP2', '+4.8sp1fp2'],
    ['Acme Gate <= V3.10(ABCD.7)C0Zorp Hub <= V3.10(WXYZ.4)C0', '+V3.10(ABCD.6)C0'],
    ['Acme Gate* <= 5120Zorp Hub* <= 7040', '+5100'],
    ['Acme Gate 2.2.0.110至2.2.0.170（不包括170）', '+2.2.0.169 -2.2.0.170'],
    ['Acme Gate 3.1（3.1.14之前的版本）、3.2（3.2.9之前的版本）', '+3.1.13 +3.2.8'],
    ['Acme Gate，版本范围为2.2（2091年3月发布）至3.4（2098年5月发布）', '+3.0.0'],
    ['Acme Gate < 2.4.6。\n03', '-2.4.6'],
    ['Acme Gate < 2.4.6\n研究者在春天报告了这个问题，并且 Acme Gate 2.4.6 版本中得到解决。', '+2.4.5 ?2.4.6'],
  ])('%j', (list, hosts) => expectHosts(listing(list), hosts))

  test.each([
    ['Win10 20H2~22H2、Server 2019/2022', 'Windows 10', '+21H2'],
    ['Win10 20H2~22H2、Server 2019/2022', 'Windows Server', '+2022 ?2016'],
    ['Microsoft Visio 2019 null', 'Microsoft Visio', '+2019'],
    ['Zorp Droid 10Zorp Droid 12LZorp Droid 11', 'Zorp Droid', '+10 +12L +11 ?1'],
    ['Z-Link QSL-300 1.01Z-Link QSL-300 1.03', 'Z-Link QSL-300', '+1.01 +1.03'],
    ['Inkwell <= 1.10.0 PL7', 'Inkwell', '+1.10.0pl7'],
    ['路径遍历漏洞：version < 3.4.0', 'Acme Gate', '+3.3.0'],
    ['E0630P11之前版本', 'Acme Gate', '+E0630P10'],
    ['Inkwell < 2098 MayUpdate', 'Inkwell', '?2098MayUpdate'],
    ['Inkwell <= 2098 MayUpdate', 'Inkwell', '+2098MayUpdate'],
    ['星桥ERP-U7R12产品', '星桥ERP-U7', '+R12 ?R13'],
  ])('%j', (list, product, hosts) => expectHosts(listing(list), hosts, product))

  test('a version that is also named as the fix is unknown', () =>
    expectHosts(listing('Acme Gate==2.4.2\nAcme Gate==2.4.3\n修复版本：Acme Gate 2.4.3'), '+2.4.2 ?2.4.3'))

  test('the release that the fix is an update of is affected', () =>
    expectHosts(listing('Acme Gate < 2.4.6.3\nAcme Gate 3.2 < 3.2p8'), '+2.4.6 +3.2'))
})

describe('an article that has no field for products', () => {
  const news = (body: string): string => `数万站点面临严重漏洞威胁\n${body}`
  test.each([
    [
      `插件Inkwell Forms中存在认证绕过漏洞（${A}）。\n该漏洞影响2.0.0至2.1.1版本。`,
      'Inkwell Forms',
      '+2.1.0',
    ],
    [`厂商披露了${A}。\n该漏洞影响运行固件版本2.1.3及更早版本的QXA 300系列设备。`, 'QXA 300', '+2.1.3'],
    [`厂商披露了${A}。\nQXA310、QXA320和QXA330，所有2.10及以下版本均易受攻击。`, 'Zorp QXA310', '+2.10'],
    [`厂商披露了${A}。\nVisio 2016、Office 2019 均受到影响。`, 'Microsoft Office', '+2019'],
    [
      `厂商披露了${A}。以下是启用 Zorp 时受影响的 Docker Engine 版本列表：\n- <= v2.1.4`,
      'Docker Engine',
      '+2.1.4',
    ],
  ])('%j', (body, product, hosts) => expectHosts(news(body), hosts, product))

  test('a flaw of a kernel’s module is the kernel’s', () =>
    expectHosts(`Linux Zorpfilter内核漏洞\n该漏洞（${A}）影响6.3.1及之前版本。`, '+6.3.1', 'Linux Kernel'))

  test('a product in a passage that was not read is not left out', () =>
    expectHosts(
      listing('Acme Gate < 2.4.1\n说明：另据了解，7.1.0时期的Inkwell也有问题。'),
      '?7.0.0',
      'Inkwell',
    ))
})

describe('a ledger’s name for a notice’s product', () => {
  test.each([
    ['ZorpWorks - inkwell-daemon <= 2.0.1', 'inkwell-daemon', '+2.0.1 ?2.0.2'],
    ['Zorp:Mac Inkwell App 2.0.1', 'Inkwell App', '+2.0.1'],
    ['Inkwell Cloud Service < 2.1.0', 'Inkwell Cloud Services', '+2.0.1 ?2.1.0'],
    ['QXA 100系列（QXA 110、120）版本 <= 2.4.1', 'QXA 120', '+2.4.0'],
    ['QXA 100系列（QXA 110、120）版本 <= 2.4.1', 'QXA 500', '?2.4.0'],
    ['Zorp Wifi6 路由器 NX12 <= 2.4.1', 'Zorp NX12', '+2.4.0'],
    ['Inkwell Zorp Plugin < 9.0.0', 'Inkwell', '?2.4.0'],
    ['Inkwell < 9.0.0', 'Inkwell Agent', '?2.4.0'],
    ['Inkwell for Windows < 120.0.1', 'Windows', '?10.0.1'],
    ['Zorp Data Redis < 9.0.0', 'Redis', '?2.4.0'],
  ])('%j and %s', (list, product, hosts) => expectHosts(listing(list), hosts, product))
})

describe('the flaws that an article is about', () => {
  const lead = `Acme Gate曝出新漏洞\n该漏洞编号为${A}，影响2.4.1及之前版本。\n${'厂商正在调查。\n'.repeat(5)}`
  test.each([
    [`五月份，攻击者利用过一个注入漏洞（${B}）。`, [A]],
    [`另一家厂商的目录里新增了${B}。`, [A]],
    [`阅读推荐\nZorp注入漏洞 ${B}，可致数据泄露`, [A]],
    [`Zorp Hub存在路径遍历漏洞（${B}）。`, [A, B]],
    [`请一并排查${B}。`, [A, B]],
  ])('%j', async (more, ids) => expect(await idsOf(lead + more)).toEqual(ids))

  test('a span of ids is each of them', async () =>
    expect(await idsOf(`Acme Gate多个漏洞\n它们是${A}至CVE-2099-0003，影响2.4.1及之前版本。`)).toEqual([
      A,
      B,
      'CVE-2099-0003',
    ]))

  test.each([
    ['after a bullet that Word’s font turned into a letter', `清单如下：\nl${B}：口令可被读出。`],
    ['that is glued to a word', `同时存在Acme Gate${B}越权漏洞。`],
    ['with one patch for all', `厂商还修复了一个越权漏洞（${B}）。\n解决方案：\n请安装这些漏洞的补丁。`],
  ])('a further flaw is kept %s', async (_, rest) =>
    expect(await idsOf(`Acme Gate命令执行漏洞\n漏洞编号：${A}\n${rest}\n影响版本：2.4.1`)).toEqual([A, B]),
  )

  test('a nickname is no further flaw', async () =>
    expect(
      await idsOf(`Acme Gate高危漏洞来袭\n厂商公开了${A}。\n它让人想起早年的RedKeep（CVE-2090-0708）漏洞。`),
    ).toEqual([A]))

  test('a heading over several ids is no further flaw', async () =>
    expect(
      await idsOf(
        `漏洞周报\n1.Acme Gate 高危漏洞\n漏洞介绍：\n厂商修复了Acme Gate的权限提升漏洞（${A}）和信息泄露漏洞（${B}）。`,
      ),
    ).toEqual([A, B]))

  test('a numbered heading needs no word for a flaw', async () =>
    expect(
      await idsOf(
        `漏洞周报\n1.Acme Gate命令执行漏洞\n漏洞编号：${A}\n2.星桥CRM存在SQL注入\n漏洞介绍：\n它是一套系统。`,
      ),
    ).toEqual([A, '']))
})
