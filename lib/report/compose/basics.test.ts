import { describe, expect, test } from 'vitest'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import { snapshotTriage } from '@/lib/report/compose/snapshot'
import { blockText } from '@/lib/report/document/model'
import { NO_NOTICE } from '@/lib/triage/rules/case'
import { AS_OF, intelligence, LETTERHEAD, listedInKev, record, triageCase } from '@/test/triage-cases'
import { composeReport } from './report'

function text(triage) {
  const { model } = composeReport({
    ...snapshotTriage(triage),
    letterhead: LETTERHEAD,
    language: 'zh',
    asOf: AS_OF,
  })
  return model.body.map(blockText).join('\n')
}

describe('sources', () => {
  const CVE = { source: 'cve', id: record().id }
  const GHSA = { source: 'osv', id: 'GHSA-9pp3-53p2-ww9v' }
  const NVD_SCORE = { source: 'nvd', version: '3.1', score: 9.8, vector: null }
  const found = (changes, more) => triageCase({}, { intelligence: intelligence(record(changes), more) })
  const source = (name, status, more) => ({
    source: name,
    status,
    origin: null,
    date: null,
    detail: null,
    ...more,
  })

  test.each([
    [found({ origin: 'sample' }), '据CVE记录（系统内置示例数据，2026年4月22日更新）'],
    [found({ weaknesses: ['CWE-99999'], scores: [] }), '存在安全漏洞（CWE-99999），记录未给出CVSS评分。'],
    [found({ cites: { record: { ...CVE, source: 'nvd' } } }), '据NVD记录（2026年'],
    [found({ cites: { record: CVE, products: GHSA } }), '受影响的产品和版本引自OSV记录GHSA-9pp3-53p2-ww9v。'],
    [found({ state: 'REJECTED', cites: { record: GHSA } }), '该编号已被撤回'],
    [found({ scores: [NVD_SCORE] }), 'NVD所载CVSS 3.1评分9.8分'],
    [found({ scores: [{ ...NVD_SCORE, source: 'cna', score: 5 }, NVD_SCORE] }), '，NVD另载CVSS 3.1评分9.8分'],
    [found({ scores: [NVD_SCORE] }), '未经NVD认可或认证'],
    [found({}, { epss: { probability: 0.00004, date: null } }), '被利用的概率为0.004%。'],
    [
      found(
        {},
        { listings: [{ source: 'cnvd', id: 'CNVD-2026-00001', title: '某商城注入漏洞', rating: 'high' }] },
      ),
      'CNVD收录该漏洞，编号为CNVD-2026-00001，名称为“某商城注入漏洞”，危害级别为高危。',
    ],
    [found({ products: [] }), '记录未列明受影响的产品和版本。'],
    [found({ notesExploitation: true }), 'CVE记录注明该漏洞已遭在野利用。'],
    [
      found({}, listedInKev('2026-04-21')),
      '（KEV，2026年4月22日版），该漏洞已遭在野利用，于2026年4月21日被收录。',
    ],
    [found({}, { kev: null }), '不足以反映该漏洞的最新情况。依据现有来源，无法判断'],
    [found({}, { kev: null, sources: [source('kev', 'unavailable')] }), '本次未能取得美国CISA'],
    [found({}, { sources: [source('kev', 'not_found', { origin: 'sample' })] }), '（KEV，系统内置示例数据）'],
    [found({}, { record: null, sources: [source('cve', 'not_found')] }), 'CVE数据源中没有该编号的记录'],
    [found({}, { record: null, sources: [source('cve', 'unavailable')] }), '因数据源不可用'],
    [
      triageCase({}, { notice: { ...NO_NOTICE, rating: 'high', exploited: true } }),
      '通知将该漏洞定为高危级别。通知指出',
    ],
    [triageCase({}, { notice: { ...NO_NOTICE, issuer: '市网信办' } }), '根据市网信办通知要求，'],
    [
      triageCase({}, { notice: { ...NO_NOTICE, title: '转发《预警》的通知' } }),
      '根据《转发〈预警〉的通知》要求',
    ],
  ])('are named with what they could tell (%#)', (triage, expected) => {
    expect(text(triage)).toContain(expected)
  })

  test.each([
    ['REJECTED', '已被撤销'],
    ['RESERVED', '仍处于预留状态'],
  ])('nothing is taken from a %s record', (state, expected) => {
    expect(text(found({ state }))).toContain(expected)
    expect(text(found({ state }))).not.toMatch(/Acme|SQL|9\.1/)
  })

  test('a local flaw is described from typed facts', () => {
    const facts = {
      ...NO_FACTS,
      name: '某OA上传漏洞',
      alias: 'CVE-2099-7',
      product: '某OA',
      weakness: 'CWE-434',
      score: 8,
    }
    const body = text(triageCase({}, { id: 'LOCAL-2026-0001', intelligence: null, facts }))
    expect(body).toContain('该漏洞（内部编号LOCAL-2026-0001）对应CVE-2099-7。')
    expect(body).toContain(
      '以下信息由分析人员录入。涉及产品：某OA。漏洞类型：任意文件上传（CWE-434）。CVSS评分8.0分（高危）。',
    )
  })
})
