import { expect, test } from 'vitest'
import { tidy } from '../text/tidy'
import { readText } from './read-text'

const TITLE = '关于Acme远程代码执行漏洞（CVE-2099-0001）的通报\n影响版本：2.0 <= Acme < 2.4.1\n'
const read = (body: string, field: 'fix' | 'fixedIn' | 'conditions'): string[] | undefined =>
  readText(tidy(TITLE + body)).flaws[0]?.[field]?.map(({ value }) => value)

test('the fix holds the steps, and no heading, blurb, advert or watermark', () => {
  const body = `三、修复建议
官方修复建议
请将Acme升级至2.4.1，地址如下：
https://example.com/acme
临时措施
暂无。
无法升级的，关闭导入功能。
Acme是一款可以配置的门户软件。
示例安全出品
甲乙科技解决方案
甲乙防火墙用户请开启第7号防护模板。
四、其他
甲乙探针已支持检测该漏洞，请将规则库升级至3.0.12。`
  expect(read(body, 'fix')).toEqual([
    '请将Acme升级至2.4.1，地址如下：https://example.com/acme',
    '无法升级的，关闭导入功能。',
  ])
})

test.each([
  ['安全版本：\nAcme >= 2.4.1\nAcme 3.0.2', ['Acme 2.4.1', 'Acme 3.0.2']],
  ['建议升级到Acme 2.4.1及以上版本。', ['Acme 2.4.1']],
  ['不受影响版本：\nAcme 1.x\nAcme 1.9\nAcme < 2.0', []],
  ['官方尚未发布补丁。', []],
])('fixed versions: %j', (body, fixed) => expect(read(body, 'fixedIn')).toEqual(fixed))

test.each([
  ['利用条件：需开启导入功能\n该漏洞危害较大。', ['需开启导入功能']],
  ['利用条件：\n1、管理端口可达\n2、持有普通账号\n修复建议：升级。', ['管理端口可达', '持有普通账号']],
  ['只有启用了集群模式的实例才受影响。', ['只有启用了集群模式的实例才受影响。']],
  ['近日，我中心监测到该漏洞，当开启调试时，攻击者可执行命令。', ['当开启调试时，攻击者可执行命令。']],
  ['利用条件：无', []],
  ['在默认配置的情况下，攻击者可执行命令。', []],
])('preconditions: %j', (body, conditions) => expect(read(body, 'conditions')).toEqual(conditions))
