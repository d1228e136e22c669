import { expect, it } from 'vitest'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import { triageCase } from '@/test/triage-cases'
import { isSameName } from './products'
import { listStatements } from './said'

function kindsOf(product, words) {
  const triage = triageCase({ asset: 'no' })
  Object.assign(triage.questions[0].answer, { notes: null, checked: null }, words)
  const facts = { ...NO_FACTS, product, versions: '< 2.0' }
  return listStatements({ ...triage, intelligence: null, facts }, triage.startedAt)
    .map(({ kind }) => kind)
    .join()
}

it.each([
  ['FortiOS', '经排查，我院未使用飞塔设备', 'vendor'],
  ['FortiOS', 'This unit runs no Fortinet.', 'vendor'],
  ['Apache Struts', 'We do not run any Apache products', 'vendor'],
  ['泛微e-cology', '本单位未部署 e-cology', 'product'],
  ['FortiOS', '未使用该产品', 'product'],
  ['FortiOS', 'We don’t run it.', 'product'],
  ['FortiOS', null, 'versions'],
  ['Apache Struts', '未使用Apache', ''],
  ['FortiOS', '未使用FortiOS 1.5', ''],
  ['FortiOS', '未使用FortiOS受影响版本', ''],
  ['FortiOS', '未使用该产品的SSL VPN功能', ''],
  ['FortiOS', '未使用Fortinet防火墙', ''],
  ['FortiOS', '生产环境未使用FortiOS', ''],
  ['FortiOS', '未使用FortiOS，测试环境除外', ''],
  ['FortiOS', '生产环境中，未使用FortiOS', ''],
  ['FortiOS', 'In the DMZ, we run no Fortinet', ''],
  ['FortiOS', '未使用思科产品', ''],
  ['FortiOS', '已升级', ''],
])('remembers a “no” on %s with the words %s as: %s', (product, notes, kinds) => {
  expect(kindsOf(product, { notes })).toBe(kinds)
})

it.each([
  ['Fortinet FortiOS', 'fortios', true],
  ['GitLab EE', 'GitLab CE', false],
  ['Confluence Server', 'Confluence Data Center', false],
  ['泛微OA', '致远OA', false],
  ['Windows 10', 'Windows 11', false],
])('takes %s for %s: %s', (one, other, isSame) => {
  expect(isSameName({ name: one, vendor: null }, { name: other, vendor: null })).toBe(isSame)
})
