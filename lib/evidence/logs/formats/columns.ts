import { type Headings, matchColumns } from '@/lib/base/tables/columns'
import { isFilled, type LogRecord } from '../record'
import type { TimeReader } from '../times'

// What WAFs, sensors and JSON access logs call their columns, as `wordOf` leaves them.

const HEADINGS = [
  ['time', /^(攻击|告警|报警|事件|发生|请求|访问|日志|检测|发现|记录|触发)?(日期)?时间戳?$/],
  ['time', /^@?((event|alert|attack|log|request|date)?time(stamp)?|time(local|iso8601|generated)|ts)$/],
  [
    'time',
    /^((最近|最新|最后|末次|首次|开始)(一次)?(攻击|告警|发生|发现)?时间|(last|first)seen|starttime|createdat)$/,
  ],
  ['date', /^((攻击|告警|发生)?日期|date|day)$/],
  ['source', /^((攻击者?|攻击来?源|来?源|客户端|访问者?)(ip|地址|ip地址)|攻击者|攻击来?源)$/],
  ['source', /^((source|src|client|remote|attack(er)?|c)(ip|addr|address|ipaddress)|attacker|src|client)$/],
  ['source', /^(sip|source|ip|ip地址)$/],
  [
    'target',
    /^((目的|目标|受害者?|被攻击者?|受攻击|资产|服务器|服务端|主机)(ip|地址|ip地址)|受害者|受害主机|(攻击)?目标)$/,
  ],
  [
    'target',
    /^((destination|dest|dst|target|victim|server|d|s)(ip|addr|address)|victim|target|destination|dst)$/,
  ],
  [
    'host',
    /^((被攻击|目标|防护|访问|请求)?(域名|站点|网站)|主机名?|(http|cs|request|matched)?host(name)?|domain|servername|site)$/,
  ],
  ['alert', /^(规则|告警|报警|威胁|攻击|事件|漏洞|特征|签名)(名称?|标题)$/],
  [
    'alert',
    /^((alert|attack|threat|rule|event|signature|vuln)name|(alert)?signature|rule(description|msg|message))$/,
  ],
  ['alert', /^((命中|触发)规则|规则|(规则|告警|威胁|事件)(描述|内容)|rule|alert|threat|msg)$/],
  ['type', /^((攻击|告警|威胁|事件)类型|(attack|threat|alert)type|attack)$/],
  ['url', /^((请求|攻击|访问|目标|被攻击|http|cs|request|req)?ur[li](original|full|地址)?|请求地址)$/],
  ['url', /^((请求|访问|攻击|url|request)?(路径|path)|csuristem|请求行?|request(line)?)$/],
  ['query', /^(query(string)?|csuriquery|args|(请求|查询)参数)$/],
  ['method', /^((请求|http|cs|request)?(方法|method)|请求方式)$/],
  ['status', /^((http)?(响应|状态|响应状态|返回)码|(http|sc|response)?status(code)?|responsecode)$/],
  ['agent', /^((http|cs)?useragent|ua|用户代理)$/],
  ['referer', /^(http|cs)?referr?er$/],
  // A bare "result" may be that of blocking.
  ['result', /^(攻击(结果|状态|是否成功)|是否攻击成功|(attack|threat)result)$/],
] as const satisfies Headings<string>

export type Column = (typeof HEADINGS)[number][0]
export type Cells = Partial<Record<Column, string>>

const SUCCEEDED = /^((攻击|利用)?成功|已?失陷|是|yes|true|success(ful)?|succeeded|compromised)$/i
const REQUEST_LINE = /^([A-Z]{3,10}) (\S.*?)(?: (HTTP\/[\d.]+))?$/s

/** `null` unless the headings say when, and what was done. */
export function findColumns(headings: string[]): (Column | null)[] | null {
  const columns = matchColumns<Column>(headings, HEADINGS)
  const has = (...some: Column[]): boolean => some.some((column) => columns.includes(column))
  return has('time', 'date') && has('alert', 'type', 'url') ? columns : null
}

export function nameValues(values: string[], columns: (Column | null)[]): Cells {
  const cells: Cells = {}
  for (const [at, column] of columns.entries()) if (column) cells[column] = values[at]?.trim() ?? ''
  return cells
}

/** `values` are all of the row's, since a payload or an id may stand under any heading. */
export function recordOfCells(cells: Cells, values: string[], time: ReturnType<TimeReader>): LogRecord {
  const [, method = cells.method, path = cells.url, version] = REQUEST_LINE.exec(cells.url ?? '') ?? []
  const uri = isFilled(cells.query) && !path?.includes('?') ? `${path ?? ''}?${cells.query}` : path
  const site = /^https?:\/\/([^/?#]+)/i.exec(uri ?? '')?.[1]
  return {
    // A device that only sorts attacks into types names no flaw, so its rows show no more than an access log.
    kind: isFilled(cells.alert) || isFilled(cells.result) ? 'alert' : 'request',
    time,
    source: isFilled(cells.source) ? cells.source : null,
    targets: [cells.target, cells.host, site].filter(isFilled),
    text: (uri === path ? values : [...values, uri]).join('\t'),
    web: uri
      ? {
          'c-ip': cells.source,
          'cs-method': method,
          'cs-uri': uri,
          'cs-version': version,
          'cs-host': cells.host,
          'sc-status': cells.status,
          'cs-referer': cells.referer,
          'cs-user-agent': cells.agent,
        }
      : null,
    alert: cells.alert || cells.type,
    succeeded: cells.result === undefined ? undefined : SUCCEEDED.test(cells.result),
  }
}
