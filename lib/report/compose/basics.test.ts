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
    [found({ origin: 'sample' }), '据CVE记录（系统内置示例数据，4月22日更新）'],
    [found({ weaknesses: ['CWE-99999'], scores: [] }), '存在安全漏洞（CWE-99999），记录未给出CVSS评分。'],
    [found({ cites: { record: { ...CVE, source: 'nvd' } } }), '据NVD记录（4月'],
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
      found({}, listedInKev('2021-12-10')),
      '（KEV，4月22日版），该漏洞已遭在野利用，于2021年12月10日被收录。',
    ],
    [found({}, { kev: null }), '是否已遭在野利用尚不明确'],
    [found({}, { kev: null, sources: [source('kev', 'unavailable')] }), '是否已遭在野利用尚不明确'],
    [found({}, { sources: [source('kev', 'not_found', { origin: 'sample' })] }), '（KEV，系统内置示例数据）'],
    [found({}, { record: null, sources: [source('cve', 'not_found')] }), '尚未取得该漏洞的CVE记录'],
    [found({}, { record: null, sources: [source('cve', 'unavailable')] }), '尚未取得该漏洞的CVE记录'],
    [
      triageCase({}, { notice: { ...NO_NOTICE, rating: 'high', exploited: true } }),
      '据通知，该漏洞危害级别为高危，已遭在野利用。',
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
    expect(body).toContain('某OA上传漏洞（CVE-2099-7）')
    expect(body).toContain(
      '据分析人员掌握的情况，该漏洞涉及某OA，类型为任意文件上传（CWE-434），CVSS评分8.0分（高危）。',
    )
  })
})

describe('what a notice says', () => {
  const ADVERT = '示例盾已支持该漏洞的防护，欢迎致电400热线购买。'
  const basics = (changes) => {
    const facts = { ...NO_FACTS, product: '星桥网关', unread: [], ...changes }
    return text(triageCase({}, { intelligence: null, facts }))
  }

  test('is credited to the notice, and put into words', () => {
    const body = basics({
      versions: '星桥网关 < 2.4.1\n3.0.0 <= 星桥网关 < 3.1.2',
      fixedIn: '星桥网关 2.4.1\n星桥网关 >= 3.1.2',
      conditions: '启用了写入\n开放管理端口',
    })
    expect(body).toContain(
      '据通知，该漏洞涉及星桥网关，受影响版本为2.4.1（不含）以前版本、3.0.0至3.1.2（不含），修复版本为2.4.1版、3.1.2及以后版本。利用条件：启用了写入；开放管理端口。',
    )
    expect(body).not.toMatch(/分析人员|数据源|[<>=]/)
  })

  test.each(['fix', 'indicators', 'versions', 'fixedIn', 'unaffected'])(
    'prose under %s is never pasted',
    (key) => {
      for (const advert of [ADVERT, '购买示例盾防护服务 详询400热线', '关注示例盾获取补丁'])
        expect(basics({ [key]: advert })).not.toMatch(/示例盾|400/)
    },
  )

  test('a line that cannot be read is said to be there', () => {
    expect(basics({ versions: `< 2.4.1\n${ADVERT}` })).toContain('以前版本，以及通知所列其他版本')
  })
})
