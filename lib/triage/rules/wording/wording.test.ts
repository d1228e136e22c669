import { describe, expect, test } from 'vitest'
import { chineseNumeral, fold, numbered } from '@/lib/base/text'
import { describeRanges } from '@/lib/evidence/model/describe-ranges'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import {
  ALL_ANSWERED,
  AS_OF,
  host,
  intelligence,
  listedInKev,
  product,
  question,
  RULED_OUT,
  record,
  span,
  triageCase,
} from '@/test/triage-cases'
import { describeScore, describeVector } from './cvss'
import { describeDay, describeMoment } from './dates'
import { citedName, vulnerabilityName } from './name'
import { openItems } from './open-items'
import { summarize } from './summary'
import { mainWeakness, WEAKNESSES } from './weaknesses'

const bound = (version, inclusive) => ({ version, inclusive })
const withRecord = (changes) => triageCase({}, { intelligence: intelligence(record(changes)) })

describe('ranges', () => {
  test.each([
    [span('1.0', '2.0'), '1.0至2.0（不含）', '1.0 to before 2.0'],
    [span(null, '2.0'), '2.0（不含）以前版本', 'versions before 2.0'],
    [span('1.0', null), '1.0及以后版本', '1.0 and later'],
    [span(null, null), '所有版本', 'all versions'],
    [{ kind: 'exact', version: '5.6.0' }, '5.6.0版', '5.6.0'],
    [{ kind: 'between', from: null, to: bound('2.3.5', true) }, '2.3.5及以前版本', '2.3.5 and earlier'],
    [{ kind: 'between', from: bound('1', false), to: null }, '1（不含）以后版本', 'versions after 1'],
    [
      { kind: 'between', from: bound('1', false), to: bound('2', true) },
      '1（不含）至2（含）',
      'after 1 through 2',
    ],
    [
      { kind: 'between', from: bound('5.4.9', true), to: bound('5.4.*', true) },
      '5.4分支的5.4.9及以后版本',
      '5.4.9 and later in the 5.4 branch',
    ],
  ])('%j is put into words', (range, zh, en) => {
    expect(describeRanges(product({ ranges: [range] }), 'zh')).toBe(zh)
    expect(describeRanges(product({ ranges: [range] }), 'en')).toBe(en)
  })

  test('an unreadable range is counted, not pasted', () => {
    const ranges = [span('1.0', '2.0'), { kind: 'unreadable', text: '>= the spring build' }]
    expect(describeRanges(product({ ranges }), 'zh')).toBe(
      '1.0至2.0（不含），另有1项版本表述无法识别，需对照原始记录核对',
    )
  })

  test('a record that counts unlisted versions as affected says so, with its exceptions', () => {
    const open = product({ ranges: [], othersAffected: true, unaffected: [span('2.442', null)] })
    expect(describeRanges(open, 'zh')).toBe('所有版本，但2.442及以后版本除外')
    expect(describeRanges(product({ ranges: [span('1', '2')], othersAffected: true }), 'zh')).toBe(
      '1至2（不含），以及记录未列出的其他版本',
    )
  })

  test('no range is not "no affected version"', () => {
    expect(describeRanges(product({ ranges: [] }), 'zh')).toBe('记录未载明，需向厂商核对')
  })
})

describe('name', () => {
  test('is the product and the weakness', () => {
    expect(vulnerabilityName(triageCase())).toEqual({
      zh: 'Acme Shop SQL注入漏洞',
      en: 'Acme Shop SQL injection',
    })
  })

  test("takes the product's capitals from the description", () => {
    const triage = withRecord({ products: [product({ name: 'acme' })], description: 'Acme is a shop.' })
    expect(vulnerabilityName(triage).en).toBe('Acme SQL injection')
  })

  test.each([
    [['Shop Server', 'Shop Cloud'], 'Shop SQL注入漏洞'],
    [['Till', 'Ledger'], 'Acme多款产品SQL注入漏洞'],
  ])('covers all of %j', (names, expected) => {
    expect(vulnerabilityName(withRecord({ products: names.map((name) => product({ name })) })).zh).toBe(
      expected,
    )
  })

  test('does without an unlisted weakness', () => {
    expect(vulnerabilityName(withRecord({ weaknesses: ['CWE-99999'] })).zh).toBe('Acme Shop漏洞')
  })

  test('is the bare id when nothing is known, or the record is rejected', () => {
    expect(vulnerabilityName(triageCase({}, { intelligence: null })).zh).toBe('CVE-2099-0001')
    expect(citedName(withRecord({ state: 'REJECTED' })).zh).toBe('CVE-2099-0001漏洞')
  })

  test('a local flaw goes by its typed name, then also by its alias', () => {
    const local = (facts) =>
      triageCase({}, { id: 'LOCAL-2026-0001', intelligence: null, facts: { ...NO_FACTS, ...facts } })
    expect(citedName(local({ name: '某OA文件上传漏洞' })).zh).toBe('某OA文件上传漏洞')
    expect(citedName(local({ name: '某OA文件上传', alias: 'CVE-2099-7' })).zh).toBe(
      '某OA文件上传漏洞（CVE-2099-7）',
    )
  })
})

describe('weaknesses', () => {
  test('have Chinese and English for every part', () => {
    expect(Object.keys(WEAKNESSES).length).toBeGreaterThanOrEqual(80)
    for (const part of Object.values(WEAKNESSES).flatMap(Object.values)) {
      expect(part.zh).toMatch(/\p{Script=Han}/u)
      expect(part.en).toMatch(/^[ -~]+$/)
    }
  })

  test('a specific type beats a broad one, and an unlisted id gives nothing', () => {
    expect(mainWeakness(['CWE-20', 'CWE-502']).id).toBe('CWE-502')
    expect(mainWeakness(['CWE-99999', 'constructor'])).toBeNull()
  })
})

describe('CVSS', () => {
  test.each([
    [
      'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:L',
      '攻击者无需登录即可远程利用该漏洞；利用成功可严重损害系统的保密性，部分损害系统的可用性',
    ],
    [
      'CVSS:4.0/AV:L/AC:L/AT:P/PR:H/UI:A/VC:N/VI:H/VA:N',
      '攻击者需具备高权限方可在本地利用该漏洞，但需要用户配合操作，且须满足特定条件；利用成功可严重损害系统的完整性',
    ],
    ['AV:A/AC:L/Au:S/C:P/I:N/A:N', '攻击者登录后可从相邻网络利用该漏洞；利用成功可部分损害系统的保密性'],
    ['nonsense', undefined],
  ])('%s', (vector, expected) => {
    expect(describeVector(vector)?.zh).toBe(expected)
  })

  test('version 2 has no "critical"', () => {
    expect(describeScore(10, '2.0').zh).toBe('CVSS 2.0评分10.0分（高危）')
    expect(describeScore(9, '3.1').zh).toBe('CVSS 3.1评分9.0分（严重）')
  })
})

describe('text and dates', () => {
  test('an instant moves with the zone and a bare date does not', () => {
    expect(describeMoment('2026-05-05T16:05:00Z', 'Asia/Shanghai')).toEqual({
      zh: '2026年5月6日0时05分',
      en: '00:05 on 6 May 2026',
    })
    expect(describeDay('2026-05-06', 'America/Los_Angeles').zh).toBe('2026年5月6日')
  })

  test('every kind of line break is folded', () => {
    expect(fold(' a\r\n\n一、b\u2028c\u0085d ')).toBe('a 一、b c d')
  })

  test('items are numbered in Chinese without a stutter', () => {
    expect([1, 10, 12, 20, 21].map(chineseNumeral)).toEqual(['一', '十', '十二', '二十', '二十一'])
    expect(
      numbered([
        { en: 'a', zh: '甲' },
        { en: 'b', zh: '是否有备份' },
      ]).map((item) => item.zh),
    ).toEqual(['一是甲', '二是“是否有备份”'])
  })
})

describe('open items', () => {
  const open = (triage) => openItems(triage).map((item) => item.zh)

  test('none once everything is answered or ruled out', () => {
    expect(open(triageCase(ALL_ANSWERED))).toEqual([])
    expect(open(triageCase(RULED_OUT))).toEqual([])
  })

  test('are the unanswered questions, the added ones and the hosts of unknown status', () => {
    const triage = triageCase(
      { ...ALL_ANSWERED, compromise: 'unknown', remediation: null },
      { hosts: [host('affected'), host('unknown')] },
    )
    triage.questions.push(question(null, null, '备份是否可用？'), question(null, 'skipped', '无关'))
    expect(open(triage)).toEqual([
      '相关主机是否已被入侵',
      '漏洞是否已修复或缓解',
      '备份是否可用',
      '状态不明的1台主机是否受影响',
    ])
  })

  test('include exploitation and severity only when the level turns on them', () => {
    const unfixed = { ...ALL_ANSWERED, exposure: 'no', remediation: 'no' }
    expect(open(triageCase(unfixed, { intelligence: null }))).toEqual([
      '该漏洞是否已遭在野利用',
      '该漏洞的危害等级',
    ])
    expect(open(triageCase(ALL_ANSWERED, { intelligence: null }))).toEqual([])
  })

  test('include a fact that the workflow never asks about', () => {
    const triage = triageCase(ALL_ANSWERED)
    triage.questions = triage.questions.filter(({ topic }) => topic !== 'compromise')
    expect(open(triage)).toEqual(['相关主机是否已被入侵'])
  })

  test('ask only for the remainder when rows have settled the fact', () => {
    const triage = triageCase({ ...ALL_ANSWERED, asset: null }, { hosts: [host('fixed')] })
    expect(open(triage)).toEqual(['除已登记主机外是否还有资产受影响'])
  })
})

describe('summary', () => {
  const summary = (triage, language = 'zh') =>
    summarize(triage, { language, timeZone: 'Asia/Shanghai', asOf: AS_OF })

  test('silence is unverified and provisionally high', () => {
    expect(summary(triageCase())).toBe('截至2026年4月23日17时，是否受该漏洞影响尚未核实，风险等级暂定为高。')
    expect(summary(triageCase(), 'en')).toBe(
      'As of 17:00 on 23 April 2026, it has not been verified whether any asset is affected; the risk level is provisionally high.',
    )
  })

  test('a confirmed "no" is final', () => {
    expect(summary(triageCase(RULED_OUT))).toContain('确认排查范围内的资产不受影响，风险等级为无。')
  })

  test('counts the affected, the exposed and the unknown', () => {
    const hosts = [
      host('affected', { exposure: 'yes' }),
      host('fixed'),
      host('unknown'),
      host('not_affected'),
    ]
    expect(summary(triageCase({ asset: 'yes' }, { hosts }))).toContain(
      '确认2台主机受影响，其中1台暴露于互联网或共用网络，另有1台主机状态不明',
    )
  })

  test('an empty host table is not zero hosts', () => {
    expect(summary(triageCase(ALL_ANSWERED))).toContain('确认有资产受影响（主机数量未登记）')
  })

  test('a stopgap is not a fix', () => {
    const triage = triageCase(
      { ...ALL_ANSWERED, remediation: { finding: 'no', mitigated: true } },
      { intelligence: intelligence(record(), listedInKev('2026-04-22')) },
    )
    expect(summary(triage)).toContain('尚未全部修复，已采取临时缓解措施，风险等级为中。')
  })

  test('a compromise comes first', () => {
    expect(summary(triageCase({ ...ALL_ANSWERED, compromise: 'yes' }))).toMatch(
      /^已确认发生入侵事件.*风险等级为高。$/,
    )
  })
})
