import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import type { Item, WordedSnapshot } from '@/lib/report/compose/snapshot'
import { wordingSchema } from '@/lib/report/compose/wording'
import type { Host } from '@/lib/triage/rules/case'
import { ALL_ANSWERED, host, NOTICE, type Replies, RULED_OUT, triageCase } from './triage-cases'
import { unitCase } from './unit-cases'

// An invented notice of 8 flaws, sent to 30 units, for tests of the report.

const FLAWS = [
  '星桥网关命令执行',
  'Acme Portal远程代码执行',
  '云杉OA任意文件上传',
  '青松VPN身份认证绕过',
  'Birch Queue反序列化',
  '白鹭邮件系统SQL注入',
  'Cedar Wiki模板注入',
  '银杏堡垒机权限提升',
]
export const UNITS = Array.from(
  { length: 30 },
  (_, at) => `示例市第${at + 1}${['人民医院', '中学', '区政务服务中心'][at % 3]}`,
)

const INVENTORY = {
  id: 'ledger',
  name: 'ledger.xlsx',
  revision: 1,
  date: '2026-04-20T02:00:00Z',
  hosts: 800,
  withoutSoftware: 0,
  unread: 0,
}

interface Options {
  flaws?: number
  /** The last so many units say nothing. */
  silent?: number
  /** A unit's hosts under a flaw, both counted from 0. With none, it answers "no". */
  hostsOf?: (flaw: number, unit: number) => Host[]
  repliesOf?: (flaw: number, unit: number) => Replies | null
}

export function noticeCase({
  flaws = 8,
  silent = 0,
  hostsOf = () => [],
  repliesOf = () => null,
}: Options = {}): WordedSnapshot {
  const items = FLAWS.slice(0, flaws).map((title, flaw): Item => {
    const [name, ids] = [`${title}漏洞`, [`CVE-2099-100${flaw}`, `CNVD-2099-0000${flaw}`]]
    const units = UNITS.map((unit, at) => {
      const hosts = hostsOf(flaw, at)
      const isFixed = hosts.every(({ status }) => status === 'fixed')
      const exposure = hosts.some((each) => each.exposure === 'yes') ? 'yes' : 'no'
      const said: Replies =
        hosts.length > 0 ? { ...ALL_ANSWERED, exposure, remediation: isFixed ? 'yes' : 'no' } : RULED_OUT
      return unitCase(unit, at >= UNITS.length - silent ? {} : (repliesOf(flaw, at) ?? said), hosts)
    })
    const product = /^.*?(?=命令|远程|任意|身份|反序|SQL|模板|权限)/.exec(title)?.[0] ?? title
    const triage = triageCase(RULED_OUT, {
      id: ids[0],
      intelligence: null,
      notice: { ...NOTICE, rating: flaw < 2 ? 'critical' : 'high', exploited: flaw === 0 },
      facts: {
        ...NO_FACTS,
        name,
        product,
        versions: '3.0.0 <= version < 3.5.7'.replace('version', product),
        fixedIn: `${product} 3.5.7`,
        unread: [],
        fix: '购买示例盾防护服务，详询400热线',
      },
      comparison: {
        at: INVENTORY.date,
        inventories: [INVENTORY],
        latestIds: [INVENTORY.id],
        caveat: null,
        proposals: [],
      },
      units,
    })
    return { flaw: { ids, name }, status: 'succeeded', triage }
  })
  return { notice: NOTICE, items, wording: wordingSchema.parse({}), serial: 12 }
}

/** Host `number` of a unit. It is the same host under every flaw. */
export function unitHost(unit: number, number: number, status: Host['status']): Host {
  const repair = {
    measure: '升级版本',
    version: '3.5.7',
    repair: { at: null, from: '3.5.6' },
    retestDate: number === 1 ? null : '2026-04-23',
  }
  return host(status, {
    host: `app-${number + 1}`,
    ip: `10.${unit}.20.${101 + number}`,
    system: number < 2 ? '办公系统' : '门户网站',
    owner: null,
    exposure: number === 2 ? 'yes' : 'no',
    ...(status === 'fixed' && repair),
    ...(status === 'mitigated' && { measure: '停止对外访问' }),
  })
}
