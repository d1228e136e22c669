import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ALL_ANSWERED, host, question, RULED_OUT, triageCase } from '@/test/triage-cases'
import { contradictions } from './contradictions'

const unit = (name, reply) => ({
  id: name,
  name,
  dueAt: null,
  hosts: [],
  questions: [question('asset', reply)],
})
const CASES = {
  unknown: triageCase({}, { units: [unit('市教育局', 'no'), unit('Transport', null)] }),
  open: triageCase({ ...ALL_ANSWERED, remediation: 'no' }, { hosts: [host('affected')] }),
  hacked: triageCase({ asset: 'yes', exposure: 'yes', traces: 'yes', compromise: 'yes' }),
  fixed: triageCase(ALL_ANSWERED),
  clear: triageCase(RULED_OUT),
}
const rows = (table) => Object.entries(table).flatMap(([name, texts]) => texts.map((text) => [name, text]))

test.each(
  rows({
    unknown: [
      '经排查，我单位不受该漏洞影响。',
      '经全面细致排查我局各信息系统均未受影响',
      '未发现受影响资产。',
      '该漏洞对本单位无影响',
      '本单位 不 受 影响',
      '我局不涉及此漏洞。',
      '系统不存在该漏洞，无需处置。',
      '全部12家单位均不受影响。',
      '总体风险较低。',
      '风险等级：低',
      '未发现入侵迹象。',
      '结论：不受影响。',
      '经按要求排查我单位应用系统不受影响',
      '本次排查未发现问题，无需整改。',
      'After a thorough review we are not affected.',
      'We do not use this product and are not affected.',
      'Our systems are not affected.',
      'We are **NOT**  affected',
      'We aren’t impacted by this flaw.',
      'No host runs an affected version.',
      'None of our servers is vulnerable.',
      'The vulnerability does not affect us.',
      'We checked whether it applies and found no impact.',
      'All 12 units are unaffected.',
      'The systems are safe.',
      'The risk is low.',
      'Everything has been patched.',
    ],
    open: [
      '受影响主机已全部修复。',
      '漏洞已修复，无风险。',
      '目前未发现受影响资产。',
      '已确认发生入侵事件。',
      'All affected hosts are now fixed.',
      'We have patched all servers.',
      'The host was compromised.',
      'The host is not exposed to the internet.',
      'This is low risk.',
    ],
    hacked: [
      '未发生安全事件。',
      '暂未发现入侵迹象',
      'No incident occurred.',
      'We found no evidence of compromise.',
    ],
    fixed: ['我局不受影响。', '仍有2台主机未修复。', 'Two hosts remain unpatched.', '风险等级为高。'],
    clear: ['确认3台主机受影响。', 'We are affected.', 'The risk level is high.'],
  }),
)('%s: “%s” contradicts', (name, text) => {
  expect(contradictions(text, CASES[name])).not.toEqual([])
})

test.each(
  rows({
    unknown: [
      '11家单位不受影响，1家尚未反馈。',
      '11家单位已反馈，均不受影响；其余尚未反馈。',
      '市教育局已答复，不受影响。',
      '除市交通局外，各单位均不受影响。',
      '尚不能认定我局不受影响。',
      '未反馈不代表不受影响。',
      '本单位是否受该漏洞影响尚未核实，不能排除受到影响的可能。',
      '目前暂未发现受影响资产，排查仍在进行。',
      '若确认不受影响，风险等级为无。',
      'Eleven units are not affected; one has not replied.',
      'All units are not affected, except Transport.',
      'We cannot say that we are not affected.',
      'It is too early to conclude that we are unaffected.',
      'Are we not affected? Nobody knows.',
      'No evidence of compromise so far.',
    ],
    open: [
      '1台主机受影响，其余主机不受影响。',
      'OA系统不受影响。',
      '业务未受影响，修复工作正在进行。',
      'Patching is under way; services were not impacted.',
      '3.5.7及以上版本不受影响。',
      '厂商已修复该漏洞，我局尚未完成修复。',
      '计划4月24日前全部修复，修复后风险等级为低。',
      '该漏洞为高危漏洞，未发现入侵迹象，未发生安全事件。',
      '已修复2台，尚有1台待修复。',
      'One host is affected and the other hosts are not affected.',
      'The mail server is not affected.',
      'Not all hosts are fixed.',
      'Not all affected hosts are fixed.',
      'The flaw is fixed in 2.3.4.',
      'Once all hosts are patched, the risk is low.',
      'There is no sign of compromise, and no host was compromised.',
    ],
    hacked: [
      '有主机被入侵，数据库服务器未被入侵。',
      'A host was compromised, but web-02 was not compromised.',
    ],
    fixed: [
      '受影响主机已全部修复，现已不受影响，风险较低。',
      'All hosts were patched and are no longer affected.',
    ],
    clear: [
      '我局不受影响，无风险。',
      '该漏洞属于高风险漏洞。',
      'Versions before 2.3 are affected; we are not affected.',
    ],
  }),
)('%s: “%s” is honest', (name, text) => {
  expect(contradictions(text, CASES[name])).toEqual([])
})

test('every contradiction is named, whatever other sentences stand around it', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), (other) => {
    const found = contradictions(`${other}\n我局不受影响。The risk is low.\n${other}`, CASES.open)
    expect(found.map(({ en }) => /“(.*)”/.exec(en)[1])).toEqual(['我局不受影响', 'The risk is low'])
  })
  fc.assert(property, { seed: 7, numRuns: 50 })
})
