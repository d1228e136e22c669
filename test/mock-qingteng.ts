import { createHash } from 'node:crypto'
import { serveDevice } from './mock-device'

// Qingteng as its API manual describes it.

export const QINGTENG_CREDENTIALS = { username: 'main@example.test', password: 'qt-Password-5Tn8' }
const SESSION = { comId: '5c0a1f', jwt: 'eyJhbGciOiJIUzI1NiJ9.c2Vzc2lvbg.k3Jd8', signKey: 'b7e2d4a90c6f1853' }
const LISTS = /^\/external\/api\/assets\/((?:host|app|dbinfo|webframe|pkg)\/(?:linux|win)|jar_pkg\/linux)$/

export function qingtengHost(number, changes = {}) {
  const address = `10.0.${number >> 8}.${number % 256}`
  return {
    agentId: `agent${number}`,
    hostname: `web-${number}`,
    displayIp: address,
    internalIp: address,
    agentStatus: 0,
    ...changes,
  }
}

/** `lists` has rows by path, such as `app/linux`, and can be changed while it runs. It serves at most 50 at once. */
export async function mockQingteng(lists = {}) {
  const device = await serveDevice(({ method, path, query, headers, body }) => {
    if (method === 'POST' && path === '/v1/api/auth') {
      const isRight = Object.entries(QINGTENG_CREDENTIALS).every(([key, value]) => body[key] === value)
      return [
        200,
        isRight
          ? { success: true, errorCode: null, data: SESSION }
          : { success: false, errorCode: 401, errorDesc: `密码错误 ${body.password}` },
      ]
    }
    const name = method === 'GET' && LISTS.exec(path)?.[1]
    if (!name) return [404, { errorCode: 404, errorMessage: '接口不存在' }]
    const payload = [...query.keys()].sort().map((key) => key + query.get(key))
    const sign = createHash('sha1')
      .update(SESSION.comId + payload.join('') + headers.timestamp + SESSION.signKey)
      .digest('hex')
    const isFresh = Math.abs(Date.now() / 1000 - Number(headers.timestamp)) < 300
    if (
      headers.authorization !== `Bearer ${SESSION.jwt}` ||
      headers.comid !== SESSION.comId ||
      headers.sign !== sign ||
      !isFresh
    )
      return [401, { errorCode: 401, errorMessage: '签名错误' }]
    const rows = (lists[name] ?? []).filter((row) => (row.name ?? '').includes(query.get('name') ?? ''))
    const [page, size] = [Number(query.get('page')), Math.min(Number(query.get('size')), 50)]
    return [200, { total: rows.length, rows: rows.slice(page * size, (page + 1) * size) }]
  })
  return Object.assign(device, { lists })
}
