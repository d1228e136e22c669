import { describe, expect, test } from 'vitest'
import { proposalOf } from '@/lib/triage/notices/confirmation'
import { A, B, confirm, expectHosts, TITLE } from '@/test/confirmed-notice'
import { tidy } from '../text/tidy'
import { readText } from './read-text'

const flawsOf = (text: string) => proposalOf(readText(tidy(text))).flaws

describe('a list of versions is found, and ends', () => {
  test.each([
    '0x02影响版本Acme Gate < 2.4.10x03漏洞环境1.打开页面',
    '危害很大。影响版本 Affects 02Acme Gate < 2.4.1解决方案 Solution 03请升级。',
    '影响产品及版本:Acme Gate < 2.4.1攻击场景:远程',
    '1.2影响范围\nAcme Gate < 2.4.1\n1.3复现环境\nDebian',
    '「受影响版本及修补情况」\nAcme Gate < 2.4.1',
    '影响版本\nAcme Gate < 2.4.1\nGET /a HTTP/1.1\nHost: 10.1.2.3\nUser-Agent: Zorp/5.0',
    '影响版本\tAcme Gate < 2.4.1\n利用难度\t较容易',
    '影响版本\nAcme Gate < 2.4.1\n产品名称\t覆盖补丁包\n甲乙扫描器\tV1.3.17及以上版本',
  ])('%j', (body) =>
    expect(flawsOf(`${TITLE}\n${body}`)).toMatchObject([
      { product: 'Acme Gate', versions: 'Acme Gate < 2.4.1' },
    ]),
  )

  test.each([
    ['Acme Gate 2.7.x版本：<= 2.7.17\nAcme Gate 3.0.x版本：<= 3.0.11', '+2.7.17 -2.7.18 +3.0.0'],
    ['2.1.0 >= Acme Gate <=2.1.4', '+2.1.3 -2.1.5'],
    ['4.0.0 ≤ Acme Gate < 4.13.23.0.0 ≤ Acme Gate < 3.9.14', '+4.13.1 -4.13.2 +3.1.0'],
    [
      'RELEASE.2020-01-02T03-04-05Z <= Acme Gate < RELEASE.2023-03-20T20-16-18Z',
      '+RELEASE.2022-05-06T01-02-03Z',
    ],
    ['v8、v9', '+9.5.1 ?10.1.1'],
    ['企业版：6.1 <= version < 8.12', '+8.11'],
    [
      '2.6.1 <= Acme Gate < 6.3.1\n安全版本：\nAcme Gate 4.14.30\nAcme Gate 5.10.17',
      '+4.14.29 ?4.14.30 +6.1.1',
    ],
  ])('%j', (list, hosts) => expectHosts(`${TITLE}\n影响版本：\n${list}`, hosts))
})

describe('a product is known by the name that a ledger gives it', () => {
  test.each([
    ['Zorp Tomcat注入漏洞\n影响版本：ZorpTomcat < 2.0', 'Zorp Tomcat'],
    ['Quux Inkwell注入漏洞\n影响版本：Inkwell < 2.0', 'Quux Inkwell'],
    ['Inkwell邮件客户端注入漏洞\n影响版本：version < 2.0', 'Inkwell'],
    ['警惕 Inkwell任意文件上传超危漏洞\n影响版本：1.0≤ver≤1.9', 'Inkwell'],
    ['星桥文档系统userList SQL注入漏洞\n影响版本：version < 2.0', '星桥文档系统'],
    ['Inkwell注入漏洞\n影响版本：Inkwell Client for Windows < 2.0', 'Inkwell Client'],
  ])('%j', (text, product) => expectHosts(text, '+1.5.1', product))

  test('but the title’s product is not cleared by another name’s versions', () =>
    expectHosts('星桥文档系统注入漏洞\n影响版本：XQDoc < 2.0', '+1.5.1 ?2.5.1', '星桥文档系统'))
})

test('a release that is listed with no version is affected, and no other is cleared', async () => {
  const [flaw] = await confirm(
    `Windows打印服务提权漏洞（${A}）\n影响版本：\nWindows Server 2012 R2 (Server Core installation)Windows Server 2019\nWindows 11 Version 23H2 for x64-based Systems\nWindows 11 for ARM64-based Systems\nMicrosoft Word 2013 Service Pack 1 (32-bit editions)`,
  )
  const hosts = [
    ['Windows Server', '2019', 'affected'],
    ['Windows Server 2012 R2', '', 'affected'],
    ['Windows 11', '23H2', 'affected'],
    ['Microsoft Word', '2013 SP1', 'affected'],
    ['Windows Server', '2012', 'unknown'],
    ['Windows 11', '24H2', 'unknown'],
    ['Microsoft Word', '2019', 'unknown'],
    ['Windows Server 2019', '10.0.17763.9000', 'unknown'],
  ] as const
  expect(hosts.map(([name, version]) => [name, version, flaw?.match(version, name)?.status])).toEqual(hosts)
})

describe('only the notice’s own flaws are proposed', () => {
  const idsOf = (text: string) => flawsOf(text).map(({ ids }) => ids.join(' '))
  const LIST = '\n影响版本：Acme Gate < 2.0'

  test.each([
    ['what else the vendor fixed', `\n此外，厂商还修复了另一个问题（${B}）。${LIST}`],
    ['a link in a chain', `\n攻击者可结合${B}取得权限。${LIST}`],
    ['another article', `${LIST}\n【高危漏洞】${B} Zorp信息泄露漏洞`],
    ['a scanner’s template', `${LIST}\nid: acme\nname: nonce`],
    ['a slip in the id', `\n漏洞名称：Acme Gate命令执行漏洞\nCVE编号：CVE-2099-0101${LIST}`],
    ['a patch that a range depends on', `${LIST} 且未安装CVE-2098-0005补丁`],
  ])('%s is none', (_, body) =>
    expect(flawsOf(TITLE + body)).toMatchObject([{ ids: [A], versions: expect.stringContaining('< 2.0') }]),
  )

  test('one that the reader is asked to check is', () =>
    expect(idsOf(`${TITLE}${LIST}\n厂商还修复了${B}，请一并排查。`)).toEqual([A, B]))

  test('a publisher’s own numbers are aliases, in their order', () =>
    expect(idsOf(`Acme多个漏洞\n微步编号\tXVE-2099-1111；XVE-2099-2222\nCVE编号\t${A}；${B}`)).toEqual([
      `${A} XVE-2099-1111`,
      `${B} XVE-2099-2222`,
    ]))

  test('the only flaw takes its id from the link to its record', () =>
    expect(idsOf(`Acme Gate命令执行漏洞${LIST}\n参考链接：https://example.com/detail/${A}`)).toEqual([A]))

  test('a round-up goes by its sections, and not by its contents or the lists within them', () => {
    const text = `示例漏洞周报\n目录\n1.Acme注入漏洞Zorp越权漏洞\n2.Quux文件读取漏洞\n1.Acme注入漏洞\n须同时满足：\n1.开启了导入；\n2.可以出网。\n漏洞编号：${A}\n影响范围：Acme < 2.0\n2.Quux文件读取漏洞\n影响范围：Quux < 3.0`
    expect(flawsOf(text)).toMatchObject([
      { ids: [A], product: 'Acme', versions: 'Acme < 2.0' },
      { ids: [], product: 'Quux', versions: 'Quux < 3.0' },
    ])
  })
})
