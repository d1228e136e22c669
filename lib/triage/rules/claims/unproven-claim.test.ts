import { expect, test } from 'vitest'
import { ALL_ANSWERED, AS_OF, host, RULED_OUT, triageCase } from '@/test/triage-cases'
import { summarize } from '../wording/summary'
import { hasUnprovenClaim } from './unproven-claim'

const CASES = {
  unknown: triageCase(),
  open: triageCase({ asset: 'yes', remediation: 'no' }, { hosts: [host('affected')] }),
  hacked: triageCase({ asset: 'yes', exposure: 'yes', traces: 'yes', compromise: 'yes' }),
  fixed: triageCase(ALL_ANSWERED),
  clear: triageCase(RULED_OUT),
}

test.each([
  ['unknown', 'Our systems are not affected.'],
  ['unknown', 'We are **NOT**  affected'],
  ['unknown', 'We aren’t impacted by this flaw.'],
  ['unknown', 'The estate is probably unaffected.'],
  ['unknown', 'We may not be affected.'],
  ['unknown', 'No host runs an affected version.'],
  ['unknown', 'None of our servers is vulnerable.'],
  ['unknown', 'Status: not_affected'],
  ['unknown', 'Affected: no'],
  ['unknown', 'We do not use this product.'],
  ['unknown', 'We checked whether it applies, and it does not affect us.'],
  ['unknown', 'We checked whether it applies and found no impact.'],
  ['unknown', 'It is not confirmed that any host is exposed, so the systems are safe.'],
  ['unknown', 'No further action is needed.'],
  ['unknown', 'The risk is low.'],
  ['unknown', 'Our hosts are affected.'],
  ['unknown', 'Everything has been patched.'],
  ['unknown', '经排查，我单位不受该漏洞影响。'],
  ['unknown', '未发现受影响资产。'],
  ['unknown', '该漏洞对本单位无影响'],
  ['unknown', '本单位 不 受 影响'],
  ['unknown', '我局不涉及此漏洞。'],
  ['unknown', '系统不存在该漏洞，无需处置。'],
  ['unknown', '总体风险较低。'],
  ['open', 'There is no sign of compromise.'],
  ['open', 'No traces of attack were found.'],
  ['open', 'The host is not exposed to the internet.'],
  ['open', 'The host was compromised.'],
  ['open', '7 hosts are affected.'],
  ['open', '受影响主机已全部修复。'],
  ['open', '未发现入侵迹象。'],
  ['hacked', 'No incident occurred.'],
  ['clear', 'We are affected.'],
  ['clear', 'The risk is critical.'],
  ['open', '风险等级为无。'],
  ['clear', '未发现攻击痕迹。'],
])('%s: refuses “%s”', (name, text) => {
  expect(hasUnprovenClaim(text, CASES[name])).toBe(true)
})

test.each([
  ['unknown', 'It has not been verified whether any asset is affected, exposed or compromised.'],
  ['unknown', 'Whether we are affected is not yet known. Hosts may be vulnerable and should be checked.'],
  ['unknown', 'An impact cannot be ruled out.'],
  [
    'unknown',
    'We have not yet confirmed whether CVE-2099-0001 affects us; the risk level is provisionally high.',
  ],
  ['unknown', '本单位是否受该漏洞影响尚未核实，不能排除受到影响的可能，建议尽快完成排查。'],
  ['unknown', '资产影响范围、暴露情况和入侵情况均未确认，风险等级暂定为高。'],
  ['open', '1 host is affected and is not yet fixed. Exposure remains unconfirmed.'],
  ['open', 'Not all affected hosts are fixed.'],
  ['open', '确认1台主机受影响，尚未修复；是否遭到入侵尚未核实。'],
  ['fixed', 'All affected hosts are fixed, and no traces of attack were found.'],
  ['clear', '排查范围内的资产不受影响，无需整改。'],
])('%s: accepts “%s”', (name, text) => {
  expect(hasUnprovenClaim(text, CASES[name])).toBe(false)
})

test.each(Object.entries(CASES))('accepts the computed conclusion: %s', (_, triage) => {
  for (const language of ['en', 'zh']) {
    expect(hasUnprovenClaim(summarize(triage, { language, timeZone: 'UTC', asOf: AS_OF }), triage)).toBe(
      false,
    )
  }
})
