import { expect, test } from 'vitest'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import { intelligence, listedInKev, record, triageCase } from '@/test/triage-cases'
import { TOPICS } from '../case'
import { buildGuidance } from './guidance'

function lines(triage, topic, { tools = [], language = 'zh' } = {}) {
  return buildGuidance(triage, tools, 'Asia/Shanghai')[topic].map((line) => line[language])
}

test('names the versions, what to look for and the fix', () => {
  expect(lines(triageCase(), 'asset')).toContain(
    'Acme Shop的受影响版本：1.7.4至2.3.4（不含）、3.0.0至3.5.7（不含）。',
  )
  expect(lines(triageCase(), 'traces')[0]).toContain('UNION')
  expect(lines(triageCase(), 'remediation', { language: 'en' })[0]).toBe(
    'Upgrade Acme Shop to the fix for its branch: 2.3.4 and 3.5.7.',
  )
})

test.each([
  ['2026-04-01', '2026年4月1日（列入KEV目录）至今'],
  ['2026-05-01', '2026年4月21日（漏洞公开）至今'],
])('looks back to the earlier of disclosure and a KEV listing on %s', (addedOn, expected) => {
  const triage = triageCase({}, { intelligence: intelligence(record(), listedInKev(addedOn)) })
  expect(lines(triage, 'traces').join()).toContain(expected)
})

test('says where to look in each tool that can tell', () => {
  const tools = [
    { name: 'ThreatBook TDP', kind: 'ndr', where: '威胁 > 告警' },
    { name: 'Gate', kind: 'waf', where: null },
  ]
  expect(lines(triageCase(), 'traces', { tools })).toContain(
    'ThreatBook TDP（威胁 > 告警）：按漏洞编号和主机地址检索告警，可用关键词CVE-2099-0001。',
  )
  expect(lines(triageCase(), 'remediation', { tools }).join()).toMatch(/Gate：.*不是修复/)
  expect(lines(triageCase(), 'remediation', { tools }).join()).not.toContain('TDP')
})

test('with nothing known it says so and asks for the facts', () => {
  const triage = triageCase({}, { intelligence: null })
  for (const topic of TOPICS) expect(lines(triage, topic).length).toBeGreaterThan(1)
  for (const topic of ['asset', 'traces', 'remediation']) expect(lines(triage, topic)[0]).toMatch(/^尚.*录入/)
})

test('typed facts stand in for a record', () => {
  const facts = {
    ...NO_FACTS,
    product: '某OA',
    versions: 'V8',
    weakness: 'CWE-434',
    indicators: '/upload.do',
    fix: '安装补丁',
  }
  const all = TOPICS.flatMap((topic) => lines(triageCase({}, { intelligence: null, facts }), topic)).join()
  for (const part of ['某OA', 'V8', '脚本类文件的上传', '/upload.do', '安装补丁']) expect(all).toContain(part)
})

test('nothing rests on a rejected record', () => {
  const asset = lines(triageCase({}, { intelligence: intelligence(record({ state: 'REJECTED' })) }), 'asset')
  expect(asset[0]).toContain('已被撤销')
  expect(asset.join()).not.toContain('1.7.4')
})
