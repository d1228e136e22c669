import { once } from 'node:events'
import { createServer } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import { text } from 'node:stream/consumers'

/**
 * A JSON service on loopback that needs no test runner, so browser tests use it too. `answer` gives
 * `[status, body]`. Set `intercept` to answer in its place, or to hold a request up.
 */
export async function serveDevice(answer, tls = undefined) {
  const server = tls ? createTlsServer(tls) : createServer()
  const device = {
    url: '',
    requests: [],
    intercept: (_request) => undefined,
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
  server.on('request', async (incoming, reply) => {
    const { pathname: path, searchParams: query } = new URL(incoming.url, device.url)
    const sent = await text(incoming).catch(() => '')
    const request = {
      method: incoming.method,
      url: incoming.url,
      path,
      query,
      headers: incoming.headers,
      body: sent ? JSON.parse(sent) : null,
    }
    device.requests.push(request)
    const [status, body, headers] = (await device.intercept(request)) ?? answer(request)
    reply.writeHead(status, { 'content-type': 'application/json', ...headers })
    reply.end(typeof body === 'string' ? body : JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  device.url = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`
  return device
}
