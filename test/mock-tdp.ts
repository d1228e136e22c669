import { createHmac } from 'node:crypto'
import { serveDevice } from './mock-device'

// ThreatBook TDP as its public clients describe it. It refuses whatever they do not show to be allowed.

export const TDP_CREDENTIALS = { apiKey: 'a41c9e07b2d85f36', secret: 'tdp-Secret-7Hq2xV9m' }

const TEXT_FIELDS = [
  'threat.name',
  'threat.msg',
  'threat.tag',
  'threat.level',
  'threat.result',
  'threat.characters',
  'net.http.url',
  'data',
]
const FIELDS = [
  ...TEXT_FIELDS,
  'attacker',
  'victim',
  'machine',
  'external_ip',
  'hash',
  'net.http.reqs_header',
  'net.http.reqs_body',
]
const CONDITION = /^([\w.]+) (?:(=|LIKE) '([^']*)'|IN \(('[^']*'(?:, '[^']*')*)\))(?: (AND|OR) (?=.)|$)/

/** `at` is a date or anything that makes one. `result` is `unknown` for an attempt, `failed` or `success`. */
export function tdpAlert({
  at,
  id = '',
  name = '远程代码执行漏洞利用',
  attacker = '203.0.113.7',
  victim = '10.0.1.11',
  url = '/',
  status = 200,
  result = 'unknown',
  level = 'attack',
}) {
  return {
    time: Math.floor(new Date(at).getTime() / 1000),
    ...{ direction: 'in', attacker, victim, machine: victim },
    threat: { level, type: 'exploit', name, msg: `检测到漏洞利用 ${id}`, result, tag: [] },
    net: { src_ip: attacker, dest_ip: victim, http: { method: 'GET', url, status } },
  }
}

export function tdpService(machine, changes = {}) {
  return { machine, service: 'nginx', service_version: '1.22.1', port: 443, is_public: false, ...changes }
}

/**
 * Its lists can be changed while it runs. Besides `alerts` it has an unrelated one `every` so many seconds from
 * `keptSince` until `offSince`, and again from `onSince`, as a sensor that is on has.
 * It serves at most `most` rows at once.
 */
export async function mockTdp({
  alerts = [],
  services = [],
  applications = [],
  keptSince = '2020-01-01',
  offSince = null,
  onSince = null,
  every = 1800,
  most = 100,
  tls = undefined,
} = {}) {
  const state = { alerts, services, applications, keptSince, offSince, onSince, every, most }
  const list = (rows, { condition, page }) => {
    if (!condition || !(page?.cur_page >= 1 && page.page_size >= 1)) throw new Error('分页参数错误')
    const found = rows.filter(
      (row) => condition.is_public === undefined || row.is_public === condition.is_public,
    )
    const size = Math.min(page.page_size, state.most)
    return { items: found.slice((page.cur_page - 1) * size, page.cur_page * size) }
  }
  const routes = {
    '/api/v1/machine/list': (body) => list(state.services, body),
    '/api/v1/machine/appFrame/detailList': (body) => list(state.applications, body),
    '/api/v1/log/searchBySql': ({ time_from: from, time_to: to, sql, net_data_type: levels, size = 10 }) => {
      if (![from, to].every((time) => Number.isInteger(time) && time < 1e10) || from > to)
        throw new Error('时间参数错误')
      const matches = compile(sql)
      const found = [...state.alerts, ...(levels.includes('risk') ? background(state, from, to) : [])].filter(
        (row) => row.time >= from && row.time <= to && levels.includes(row.threat.level) && matches(row),
      )
      return { data: found.sort((a, b) => b.time - a.time).slice(0, Math.min(size, state.most)) }
    },
  }
  const device = await serveDevice(({ method, path, query, body }) => {
    if (method !== 'POST' || !routes[path]) return [404, 'Not Found']
    try {
      checkSignature(query)
      return [200, { response_code: 0, verbose_msg: 'OK', data: routes[path](body) }]
    } catch (error) {
      return [200, { response_code: -1, verbose_msg: error.message }]
    }
  }, tls)
  return Object.assign(device, { state })
}

function checkSignature(query) {
  const [key, time, sign] = ['api_key', 'auth_timestamp', 'sign'].map((name) => query.get(name))
  const digest = createHmac('sha256', TDP_CREDENTIALS.secret)
    .update(key + time)
    .digest('base64')
  const right = digest.replaceAll('+', '-').replaceAll('/', '_').replace(/=+$/, '')
  const isFresh = Math.abs(Date.now() / 1000 - Number(time)) < 300
  if (key !== TDP_CREDENTIALS.apiKey || sign !== right || !isFresh)
    throw new Error(`签名错误: ${key} ${sign}`)
}

/** The newest in the range, as many as one reply holds. */
function background({ keptSince, offSince, onSince, every: step, most }, from, to) {
  const rows = onSince
    ? background({ keptSince: onSince, offSince: null, onSince: null, every: step, most }, from, to)
    : []
  const [start, end] = [
    Math.max(from, new Date(keptSince) / 1000),
    Math.min(to, new Date(offSince ?? Date.now()) / 1000),
  ]
  for (let time = end - (end % step); time >= start && rows.length < most; time -= step)
    rows.push(tdpAlert({ at: Math.round(time) * 1000, name: '明文传输', victim: '10.9.9.9', level: 'risk' }))
  return rows
}

/** `%` and `_` are wildcards, case counts, and AND binds before OR. */
function compile(sql) {
  const groups = [[]]
  for (let rest = sql; rest; ) {
    const [read, field, operator, value, choices, link] = CONDITION.exec(rest) ?? []
    if (!FIELDS.includes(field)) throw new Error('查询语句错误')
    const like =
      operator === 'LIKE' &&
      new RegExp(
        `^${value.replace(/[^\p{L}\d%]/gu, (sign) => (sign === '_' ? '.' : `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`)).replaceAll('%', '.*')}$`,
        's',
      )
    const wanted = choices?.slice(1, -1).split("', '") ?? [value]
    groups
      .at(-1)
      .push((row) =>
        [field.split('.').reduce((inner, key) => inner?.[key], row) ?? []]
          .flat()
          .some((text) => (like ? like.test(text) : wanted.includes(text))),
      )
    if (link === 'OR') groups.push([])
    rest = rest.slice(read.length)
  }
  return (row) => groups.some((tests) => tests.every((test) => test(row)))
}
