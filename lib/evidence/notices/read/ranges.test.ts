import { expect, test } from 'vitest'
import { proposalOf } from '@/lib/triage/notices/confirmation'
import { tidy } from '../text/tidy'
import { readText } from './read-text'

const TITLE = '关于Acme远程代码执行漏洞（CVE-2099-0001）的通报\n'
const flawsOf = (text) => proposalOf(readText(tidy(text))).flaws

test.each([
  ['经研判，Acme 8.5至9.7版本受该漏洞影响，9.8已修复。', 'Acme 8.5至9.7版本'],
  ['Acme 1.1到1.7都有问题，1.8修了。', 'Acme 1.1到1.7'],
  ['02 影响范围\n>>>> 影响版本\nAcme < 2.0\n03 处置建议\nAcme >= 2.0', 'Acme < 2.0'],
  [
    '0x02 影响范围\nAcme 5.0 - 5.3\n以及更早的版本\n0x03 安全版本\nAcme 5.4',
    'Acme 5.0 - 5.3\n以及更早的版本',
  ],
  ['影響版本：\nAcme < 2.0\n修補建議：\nAcme 2.0', 'Acme < 2.0'],
  [
    '一、影响范围\nAcme 2.0-2.2\n低于安全版本1.5的版本\n未升级至3.2的3.x版本',
    'Acme 2.0-2.2\n低于安全版本1.5的版本\n未升级至3.2的3.x版本',
  ],
  ['一、影响范围\nAcme < 5.3\n官方已在以下版本修复该漏洞，请及时升级。\n5.3、6.1', 'Acme < 5.3'],
  ['以下版本受影响，请尽快升级：\nAcme < 5.3', 'Acme < 5.3'],
  [
    'It is serious. These versions are affected:\nAcme before 2.0\nInstall the updated versions:\nAcme 2.0',
    'Acme before 2.0',
  ],
  [
    'Version\tAffected\tSolution\nAcme 7.6\tNot affected\tNone\nAcme 7.4\t7.4.0 through 7.4.2\tUpgrade to 7.4.3',
    'Acme 7.4.0 through 7.4.2',
  ],
])('%j', (body, versions) => {
  expect(flawsOf(TITLE + body)).toMatchObject([{ product: 'Acme', versions }])
})

test('a row under merged cells goes on with the flaw above', () => {
  const rows = [
    '漏洞名称\t漏洞编号\t影响版本\t修复版本',
    'Acme认证绕过漏洞\tCVE-2099-0001\t2.0-2.2\t2.3',
    '\t\t1.0-1.4\t1.5',
    'Widget文件读取漏洞\tCVE-2099-0002\t<3.0\t3.0',
  ]
  expect(flawsOf(rows.join('\n')).map(({ versions }) => versions)).toEqual(['2.0-2.2\n1.0-1.4', '<3.0'])
})

test.each([
  'CVE-2099-0001 is a SQL injection in Acme.',
  'Acme爆出严重漏洞CVE-2099-0001。',
  '【预警】Acme身份绕过漏洞（CVE-2099-0001）',
])('%s is one flaw of one product', (text) => {
  expect(flawsOf(text)).toMatchObject([{ ids: ['CVE-2099-0001'], product: 'Acme' }])
})
