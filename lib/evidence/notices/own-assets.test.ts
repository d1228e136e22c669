import { expect, test } from 'vitest'
import { keysOf } from '@/lib/evidence/matching/keys'
import { proposalOf, typeInFlaw } from '@/lib/triage/notices/confirmation'
import { readFacts } from '@/lib/triage/rules/entered'
import { component, matcherOf } from '@/test/matching'
import { readNoticeFile } from './read-file'

const HOSTS = [
  { host: 'jwc.example.edu.cn', ip: null },
  { host: 'web-02', ip: '203.0.113.7' },
  { host: 'web-03', ip: '203.0.113.70' },
  { host: '图书馆', ip: null, details: { 网址: 'https://www.lib.example.edu.cn/' } },
  { host: 'example.edu.cn', ip: '198.51.100.9' },
].map((host) => ({ ...component('nginx', '1.26.0'), ...host }))

/** For each flaw, the hosts that the index finds and that are affected. */
async function findAffected(text: string): Promise<string[][]> {
  const { reading } = await readNoticeFile(Buffer.from(text))
  return proposalOf(reading).flaws.map((flaw) => {
    const { keys, match } = matcherOf([], readFacts(typeInFlaw(flaw, reading)))
    return HOSTS.filter((host) => keysOf(host).some((key) => keys.includes(key)))
      .filter((host) => match(host)?.status === 'affected')
      .map(({ host }) => host)
  })
}

test.each([
  [
    'a sentence',
    '关于教务系统存在SQL注入漏洞的通报\n经监测，你单位教务系统（http://JWC.example.edu.cn:8080/login?id=1）存在SQL注入漏洞，请登录https://example.edu.cn反馈。',
    [['jwc.example.edu.cn']],
  ],
  [
    'a form with no name for the flaw',
    '网络安全隐患告知书\n涉事单位：示例大学\n系统名称：门户网站\nIP地址：203.0.113.7\n隐患类型：弱口令\n攻击源IP：198.51.100.9',
    [['web-02']],
  ],
  [
    'a table, a row for each',
    '关于近期漏洞的通报\n请你单位立即整改。\n序号\t系统名称\t漏洞URL\t漏洞类型\n1\t图书检索\thttps://lib.example.edu.cn/a\t信息泄露\n2\t迎新网\thttp://203.0.113.70/\t文件上传',
    [['图书馆'], ['web-03']],
  ],
  [
    'an article, whose address is only an example',
    'Acme SQL注入漏洞复现\n漏洞URL：http://203.0.113.7/login\n影响版本：Acme < 2.0',
    [[]],
  ],
])('a notice names the reader’s own asset in %s', async (_, text, affected) => {
  expect(await findAffected(text)).toEqual(affected)
})
