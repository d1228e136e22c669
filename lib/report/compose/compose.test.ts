import { describe, expect, test } from 'vitest'
import { snapshotTriage } from '@/lib/report/compose/snapshot'
import { blockText } from '@/lib/report/document/model'
import { BLANK_LETTERHEAD } from '@/lib/triage/rules/letterhead'
import {
  ALL_ANSWERED,
  AS_OF,
  CHOICES,
  host,
  intelligence,
  LETTERHEAD,
  manyHosts,
  NOTICE,
  product,
  question,
  RULED_OUT,
  record,
  triageCase,
} from '@/test/triage-cases'
import { composeReport } from './report'
import { wordingSchema } from './wording'

const compose = (triage, options = {}) =>
  composeReport({
    ...snapshotTriage(triage),
    letterhead: LETTERHEAD,
    language: 'zh',
    asOf: AS_OF,
    ...options,
  })
const paragraphs = (triage, options) => compose(triage, options).model.body.map(blockText)
const text = (triage, options) => paragraphs(triage, options).join('\n')
const paragraph = (triage, start) => paragraphs(triage).find((each) => each.startsWith(start))
const section = (triage, heading) => {
  const all = paragraphs(triage)
  return all[all.findIndex((each) => each.endsWith(`、${heading}`)) + 1]
}
const finished = (replies = ALL_ANSWERED, changes = {}) =>
  triageCase(replies, { notice: NOTICE, report: CHOICES, ...changes })

test('a partly answered triage reads as a report', () => {
  const hosts = [host('not_affected'), host('unknown'), host('affected', { exposure: 'yes' })]
  const triage = finished({ asset: 'yes', exposure: 'yes', traces: 'no' }, { hosts })
  expect(compose(triage).model.title).toBe(
    '示例市数据局关于Acme Shop SQL注入漏洞（CVE-2099-0001）排查情况的报告',
  )
  expect(paragraphs(triage)).toMatchInlineSnapshot(`
    [
      "根据《关于开展漏洞排查的通知》（示网办〔2026〕18号）要求，我局对Acme Shop SQL注入漏洞（CVE-2099-0001）开展了排查。截至2026年4月23日17时，确认1台主机受影响且暴露于互联网或共用网络；另有1台主机状态不明；风险等级暂定为高。现将有关情况报告如下。",
      "一、报告完整性提示",
      "以下3项尚未核实：一是相关主机是否已被入侵；二是漏洞是否已修复或缓解；三是状态不明的1台主机是否受影响。本报告暂按最不利情形评估风险，不表示已发生安全事件。",
      "二、漏洞基本情况",
      "据CVE记录（4月22日更新），Acme Shop存在SQL注入漏洞（CWE-89），CVSS 3.1评分9.1分（严重）。攻击者无需登录即可远程利用该漏洞；利用成功可严重损害系统的保密性、可用性。受影响版本为1.7.4至2.3.4（不含）、3.0.0至3.5.7（不含）；修复版本为2.3.4版、3.5.7版。美国CISA已知被利用漏洞目录（KEV，4月22日版）未收录该漏洞。",
      "三、排查工作开展情况",
      "我局于4月22日启动排查，核查了受影响资产、对外暴露、攻击痕迹情况。排查范围：本单位全部生产系统。",
      "四、排查结果",
      "（一）资产情况。经分析人员于4月23日核查，确有资产运行过受影响版本。主机清单共登记3台主机：1台受影响；1台经人工排除；1台状态不明，暂按受影响对待（见附件）。",
      "（二）暴露情况。经4月23日核查，有受影响主机现在或曾经可从互联网或共用网络访问。",
      "（三）攻击痕迹。经4月23日核查，在所查范围内未发现利用该漏洞的攻击痕迹。核查范围：3月24日至4月23日的访问日志和流量告警。",
      "（四）入侵情况。相关主机是否已被入侵尚未核实。",
      "（五）风险研判。漏洞危害达到高危及以上，有主机对外暴露，待核事项按最不利情形计，据此风险等级暂定为高。",
      "五、处置整改情况",
      "修复及缓解情况尚未核实。",
      "六、下一步工作",
      "由电商组于4月24日前完成升级。",
      "特此报告。",
    ]
  `)
})

test('the English report has the same blocks and no Chinese of its own', () => {
  const triage = triageCase(
    { asset: 'yes', compromise: 'yes' },
    { hosts: [host('unknown', { owner: null })] },
  )
  const english = compose(triage, { language: 'en', letterhead: BLANK_LETTERHEAD }).model
  expect(english.body.map((block) => block.kind)).toEqual(
    compose(triage).model.body.map((block) => block.kind),
  )
  expect(JSON.stringify({ ...english, fonts: null })).not.toMatch(/[\u3000-\u9fff\uff00-\uffef]/)
  expect(english.title).toBe('Triage report: Acme Shop SQL injection (CVE-2099-0001) (Draft)')
})

describe('placeholders', () => {
  test('everything unset prints as × in a draft', () => {
    const { model, draft, placeholders } = compose(triageCase(), { letterhead: BLANK_LETTERHEAD })
    expect([draft, placeholders]).toEqual([
      true,
      ['organisation', 'numberPrefix', 'serial', 'signer', 'contact', 'recipient', 'nextSteps'],
    ])
    expect(model).toMatchObject({
      mark: '××单位文件',
      number: '××〔2026〕××号',
      signer: { text: '×××' },
      recipient: '×××：',
    })
    expect(model.title).toMatch(/（草稿）$/)
    expect(section(triageCase(), '下一步工作')).toContain('一是由×××于×月×日前查明')
  })

  test('a finished report has none', () => {
    const { model, draft, placeholders } = compose(finished())
    expect([draft, placeholders]).toEqual([false, []])
    expect(model).toMatchObject({
      number: '示数〔2026〕12号',
      recipient: '示例市网信办：',
      date: '2026年4月23日',
    })
  })

  test('a typed recipient beats the issuer, and gets one colon', () => {
    expect(
      compose(finished(ALL_ANSWERED, { report: { ...CHOICES, recipient: '省网信办：' } })).model.recipient,
    ).toBe('省网信办：')
  })

  test('with nothing open, next steps need no placeholder', () => {
    const triage = finished(ALL_ANSWERED, { report: { ...CHOICES, nextSteps: ' \n' } })
    expect(text(triage)).not.toContain('下一步工作')
    expect(compose(triage).draft).toBe(false)
  })

  test('unfixed hosts and an incident do need next steps', () => {
    const triage = finished(
      { ...ALL_ANSWERED, compromise: 'yes', remediation: 'no' },
      { report: { ...CHOICES, nextSteps: null } },
    )
    expect(section(triage, '下一步工作')).toMatch(/应急处置.*完成修复。$/)
    expect(compose(triage).placeholders).toEqual(['nextSteps'])
  })
})

test("the file name is safe and dated in the organisation's zone", () => {
  expect(compose(triageCase(), { asOf: '2026-12-31T16:30:00Z' }).fileName).toBe(
    'vul_triage_CVE-2099-0001_20270101.docx',
  )
  expect(compose(triageCase({}, { id: '../a"\n' })).fileName).toBe('vul_triage__a__20260423.docx')
})

describe('findings', () => {
  test('an unanswered report claims nothing', () => {
    expect(paragraphs(triageCase())[1]).toBe('一、报告完整性提示')
    expect(text(triageCase())).not.toMatch(/未发现|不受影响|未受影响|未整改|正在|尚未全部修复|0台|台账|比对/)
    expect(section(triageCase(), '处置整改情况')).toBe('修复及缓解情况尚未核实。')
  })

  test.each(['无', 'N/A', '-', '\u200B', '未检查', 'Not checked.'])(
    '%j is no scope for 未发现',
    (checked) => {
      const traces = paragraph(finished({ ...ALL_ANSWERED, traces: { finding: 'no', checked } }), '（三）')
      expect(traces).toContain('答复为没有攻击痕迹，但未注明核查范围')
    },
  )

  test('a fully answered one has nothing unverified, even with no sources', () => {
    const body = text(finished(ALL_ANSWERED, { intelligence: null }))
    expect(body).not.toMatch(/尚未核实|完整性提示|暂定/)
    expect(body).toContain('该漏洞的危害等级及是否已遭在野利用尚不明确。')
    const unscored = finished(ALL_ANSWERED, {
      intelligence: intelligence({ record: record({ scores: [] }) }),
    })
    expect(text(unscored)).toContain('该漏洞的危害等级尚不明确。')
  })

  test('a nil report is one paragraph, and says nothing of the questions that were skipped', () => {
    const triage = finished(RULED_OUT, { report: { ...CHOICES, scope: null, nextSteps: null } })
    expect(paragraphs(triage)).toEqual([
      '根据《关于开展漏洞排查的通知》（示网办〔2026〕18号）要求，我局对本级信息系统开展了排查。据核查人员答复，截至2026年4月23日17时，排查范围内未使用受影响版本，不受该漏洞（CVE-2099-0001）影响。',
      '特此报告。',
    ])
    expect(compose(triage).draft).toBe(false)
  })

  test.each([
    [{ ...RULED_OUT, traces: 'yes' }, [], '已发现利用该漏洞的攻击痕迹'],
    [RULED_OUT, [host('not_affected', { justification: '模块未加载' })], '人工判定理由：模块未加载'],
  ])('there is no nil report while there is more to tell (%#)', (replies, hosts, expected) => {
    const body = text(finished(replies, { hosts }))
    expect(body).toContain(expected)
    expect(body).not.toMatch(/不适用|处置整改/)
  })

  test('a "no" without a scope is not 未发现', () => {
    expect(paragraph(finished({ ...ALL_ANSWERED, traces: { finding: 'no' } }), '（三）')).toBe(
      '（三）攻击痕迹。经4月23日核查，答复为没有攻击痕迹，但未注明核查范围。',
    )
  })

  test.each([
    [true, '未修复的均已采取临时缓解措施'],
    [false, '临时缓解措施也未覆盖全部未修复主机'],
    [null, '答复未说明是否已采取临时缓解措施'],
  ])('unfixed with mitigated: %s', (mitigated, expected) => {
    expect(
      section(finished({ ...ALL_ANSWERED, remediation: { finding: 'no', mitigated } }), '处置整改情况'),
    ).toContain(expected)
  })

  test.each([
    [RULED_OUT, host('affected'), '答复没有资产运行过受影响版本，但主机清单中有1台主机受影响'],
    [RULED_OUT, host('unknown'), '但主机清单中有1台主机状态不明'],
    [
      { ...ALL_ANSWERED, exposure: 'no' },
      host('fixed', { exposure: 'yes' }),
      '但主机清单中有1台主机对外暴露',
    ],
    [{ ...ALL_ANSWERED, exposure: 'no' }, host('fixed', { exposure: 'unknown' }), '有1台主机未排除对外暴露'],
    [
      ALL_ANSWERED,
      host('affected'),
      '有1台主机未登记为已修复或已缓解，本报告以清单为准。修复及缓解情况尚未核实',
    ],
    [ALL_ANSWERED, host('mitigated'), '有1台主机仅采取了临时缓解措施'],
  ])('a row overrules an answer, in plain words (%#)', (replies, row, expected) => {
    const body = text(finished(replies, { hosts: [row] }))
    expect(body).toContain(expected)
    expect(body).not.toMatch(/不适用|不受影响/)
  })

  test('one "no" among two questions on a topic clears nothing', () => {
    const triage = finished()
    triage.questions.push(question('traces', null, '分支机构是否有攻击痕迹'))
    expect(paragraph(triage, '（三）')).toMatch(
      /^（三）攻击痕迹。相关主机.*尚未核实。.*答复为“否”.*关于“分支机构是否有攻击痕迹”，本项尚未核实。$/,
    )
  })

  test("an editor's question gets its own subsection", () => {
    const triage = finished()
    triage.questions.push(question(null, { finding: 'yes', hosts: ['nas-1'] }, '备份是否可用'))
    expect(paragraph(triage, '（五）')).toBe(
      '（五）备份是否可用。4月23日的答复为“是”。该答复涉及主机：nas-1。',
    )
  })

  test('typed text is whole, on one line, and no person is named', () => {
    const asset = {
      finding: 'no',
      notes: '首行\n七、伪造标题',
      justification: '该组件未启用',
      checked: '全部镜像',
    }
    const triage = finished({ ...RULED_OUT, asset })
    expect(paragraphs(triage)[0]).toContain(
      '核查范围：全部镜像。判断理由：该组件未启用。补充说明：首行；七、伪造标题。',
    )
    expect(text(triage)).not.toContain('张分析')
  })

  test('a typed summary cannot hide the verdict or a compromise', () => {
    const triage = finished(
      { ...ALL_ANSWERED, compromise: 'yes' },
      { report: { ...CHOICES, summary: '一切正常' } },
    )
    const [strong, rest] = compose(triage).model.body[0].spans
    expect(strong).toEqual({ style: 'strong', text: '已确认发生入侵事件，有主机被攻陷。' })
    expect(rest.text).toContain('风险等级为高。一切正常。')
  })
})

describe('attachments', () => {
  test('hosts at risk come first, and a compromised one before all', () => {
    const triage = finished(
      { ...ALL_ANSWERED, compromise: { finding: 'yes', hosts: ['shop-002'] } },
      { hosts: manyHosts(5) },
    )
    const statuses = (wording) =>
      compose(triage, { wording: wordingSchema.parse(wording) }).model.attachments[0].rows.map((row) =>
        row[4].replace('\n4月23日', ''),
      )
    expect(statuses({})).toEqual(['已修复\n已被入侵', '受影响', '状态不明', '已缓解'])
    expect(statuses({ listCleared: true }).at(-1)).toBe('人工排除')
  })

  test('a fixed host has its measure, new version and retest date, or is said to lack them', () => {
    const repair = { at: AS_OF, from: '3.5.6' }
    const hosts = [
      host('fixed', {
        host: 'a',
        version: '3.5.7',
        repair,
        measure: '升级\n重启服务',
        retestDate: '2026-04-22',
      }),
      host('fixed', { host: 'b', repair }),
    ]
    const triage = finished(ALL_ANSWERED, { hosts })
    expect(compose(triage).model.attachments[0].rows.map((row) => [row[3], ...row.slice(-2)])).toEqual([
      ['Acme Shop\n原3.5.6', '升级\n重启服务\n新版本3.5.7', '4月22日'],
      ['Acme Shop\n原3.5.6', '措施未登记\n新版本未登记', '未登记'],
    ])
    expect(paragraphs(triage)[0]).toContain('确认2台主机受影响，均已修复')
    expect(section(triage, '处置整改情况')).toContain(
      '1台已于4月22日复测；1台未登记处置措施，1台未登记新版本，1台未登记复测日期',
    )
  })

  test('no hosts, no table; an empty column is dropped', () => {
    expect(compose(finished()).model).toMatchObject({ attachments: [], attachmentNote: null })
    const bare = host('fixed', { ip: null, product: null, version: null, owner: null, date: null })
    expect(compose(finished(ALL_ANSWERED, { hosts: [bare] })).model.attachments[0].rows).toEqual([
      ['1', 'shop-fixed', '已修复', '否', '措施未登记\n新版本未登记', '未登记'],
    ])
  })

  test('dozens of products go to a second attachment, uncut', () => {
    const products = Array.from({ length: 40 }, (_, index) => product({ name: `Box${index}` }))
    const triage = finished(ALL_ANSWERED, {
      hosts: [host('fixed')],
      intelligence: intelligence(record({ products })),
    })
    const { attachments, attachmentNote } = compose(triage).model
    expect(attachmentNote.entries).toEqual(['1.涉及主机排查情况表', '2.受影响产品及版本表'])
    expect(attachments.map(({ label, rows }) => [label, rows.length])).toEqual([
      ['附件1', 1],
      ['附件2', 40],
    ])
    expect(text(triage)).toMatch(/Box0等40款产品.*见附件2。/)
  })
})

describe('wording', () => {
  const open = finished({ asset: 'yes' }, { hosts: [host('affected')] })
  const worded = (wording) => ({ wording: wordingSchema.parse(wording) })
  const step = { action: '完成升级', owner: '电商组', due: '2026-04-24' }

  test('steps are numbered, each with its owner and date', () => {
    const steps = [step, { action: '完成入侵核查。', owner: '安全科', due: '2027-01-05' }]
    const options = worded({ steps, followUpBy: '2026-04-27' })
    expect(paragraphs(open, options).at(-2)).toBe(
      '一是由电商组于4月24日前完成升级。二是由安全科于2027年1月5日前完成入侵核查。核实结果将于4月27日前续报。',
    )
    expect(compose(open, options).draft).toBe(false)
  })

  test.each(['owner', 'due'])('a step with no %s makes a draft', (key) => {
    expect(compose(open, worded({ steps: [{ ...step, [key]: null }] })).placeholders).toEqual(['nextSteps'])
  })

  test('lines that were typed apart stay apart', () => {
    const options = worded({
      nextSteps: '1. 升级网关\r\n\r\n（二）复测；\n3.5.7版上线',
      scope: '生产网\n办公网',
    })
    expect(text(open, options)).toContain('一是升级网关。二是复测。三是3.5.7版上线。')
    expect(text(open, options)).toContain('排查范围：生产网；办公网。')
  })

  test('sections can be left out, but not the completeness notice or a finding', () => {
    const { model, draft } = compose(open, worded({ omit: ['basics', 'work', 'nextSteps'] }))
    const headings = model.body.filter(({ kind }) => kind === 'heading').map(blockText)
    expect([headings, draft]).toEqual([['一、报告完整性提示', '二、排查结果', '三、处置整改情况'], false])
    expect(wordingSchema.safeParse({ omit: ['completeness'] }).success).toBe(false)
  })

  test('no marking is a default, and a classified report needs its copy number', () => {
    expect(compose(finished()).model.corner).toBeUndefined()
    const marks = { secrecy: 'confidential', secrecyTerm: '1年', urgency: 'immediate' }
    expect(compose(finished(), worded(marks)).placeholders).toEqual(['copyNumber'])
    expect(compose(finished(), worded({ ...marks, copyNumber: 7 })).model.corner).toEqual({
      copyNumber: '000007',
      secrecy: '秘密★1年',
      urgency: '特急',
    })
  })
})
