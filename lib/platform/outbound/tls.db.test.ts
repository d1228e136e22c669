import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { privateAuthority } from '@/test/authority'
import { useDatabase } from '@/test/database'
import { mockService } from '@/test/mock-service'
import { type Call, callEach } from '@/test/outbound-callers'
import { lacksPrograms } from '@/test/programs'
import { startProxy } from '@/test/proxy-server'
import { startSmtp } from '@/test/smtp-server'
import { setNetwork } from './allowed-hosts'

useDatabase()
beforeAll(() => setNetwork(COMMAND_LINE, { allowedHosts: ['127.0.0.1', '::1'] }))

const HTTP_CALLERS = ['workflow', 'robot', 'source', 'model', 'mcp']
const LOGIN = { user: 'paicha', password: 'pass-word' }
const all = (calls, outcome) => calls.map(() => expect.stringMatching(outcome))

/** In a process of its own, since Node reads the variable only as it starts. */
async function callTrusting(file: string, calls: Call[]): Promise<string[]> {
  const script = `const { callEach } = await import('./test/outbound-callers.ts')
    console.log(JSON.stringify(await callEach(JSON.parse(process.argv[1]))))
    process.exit()`
  const args = ['--import', 'tsx', '--input-type=module', '--eval', script, JSON.stringify(calls)]
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: file }
  return JSON.parse((await promisify(execFile)(process.execPath, args, { env })).stdout)
}

/** Enough of an MCP server to shake hands. The other callers take any reply. */
function answer(reply, { body }) {
  const { id, params } = JSON.parse(body || '{}')
  const result = params && { ...params, capabilities: {}, serverInfo: params.clientInfo }
  reply
    .writeHead(200, { 'content-type': 'application/json' })
    .end(JSON.stringify({ jsonrpc: '2.0', id, result }))
}

test.skipIf(lacksPrograms('openssl', 'tinyproxy'))(
  'every caller trusts a private authority once it is named, directly and through a proxy',
  async () => {
    const [authority, proxy] = [privateAuthority(), await startProxy('BasicAuth me pass-word')]
    const service = await mockService(answer, authority.issue('DNS:localhost'))
    const impostor = await mockService(answer, authority.issue('DNS:other.test'))
    const bothWays = ['', `http://me:pass-word@${proxy.host}`]
    const callsTo = ({ port }, through = bothWays) =>
      through.flatMap((proxy) =>
        HTTP_CALLERS.map((caller) => ({ caller, to: `https://localhost:${port}/`, proxy })),
      )
    const [right, wrong, refused] = [callsTo(service), callsTo(impostor), callsTo(service, [proxy.url])]

    expect(await callEach(right)).toEqual(all(right, /certificate.*NODE_EXTRA_CA_CERTS/))
    expect(await callEach(refused)).toEqual(all(refused, /through 127.*HTTP 407/))
    expect(service.requests).toEqual([])

    expect(await callTrusting(authority.file, [...right, ...wrong])).toEqual([
      ...all(right, /^ok$/),
      ...all(wrong, /does not match/),
    ])
    expect(impostor.requests).toEqual([])
    // By name where an admin set the address, and otherwise by the address that was checked.
    expect(proxy.asked()).toEqual(
      expect.arrayContaining([`CONNECT localhost:${service.port}`, `CONNECT ${service.host}`]),
    )
  },
)

test.skipIf(lacksPrograms('openssl'))(
  'mail goes by TLS or STARTTLS to the server named, or not at all',
  async () => {
    const authority = privateAuthority()
    async function server(security, host, names) {
      const tls = names && { ...authority.issue(names), secure: security === 'tls' }
      const { port, messages, close } = await startSmtp({ tls, login: LOGIN })
      onTestFinished(close)
      return {
        call: { caller: 'mail', to: { host, port, security, from: 'a@example.test', ...LOGIN } },
        messages,
      }
    }
    const each = (host, names) =>
      Promise.all(['tls', 'starttls'].map((security) => server(security, host, names)))
    const right = [
      ...(await each('localhost', 'DNS:localhost')),
      ...(await each('127.0.0.1', 'IP:127.0.0.1')),
    ]
    const wrong = [
      ...(await each('localhost', 'DNS:other.test')),
      ...(await each('127.0.0.1', 'DNS:localhost')),
    ]
    const plain = await each('127.0.0.1')
    const calls = (...servers) => servers.flat().map(({ call }) => call)

    expect(await callEach(calls(right))).toEqual(all(right, /certificate.*NODE_EXTRA_CA_CERTS/))
    expect(await callTrusting(authority.file, calls(right, wrong, plain))).toEqual([
      ...all(right, /^ok$/),
      ...all(wrong, /does not match/),
      ...all(plain, /does not begin with TLS|STARTTLS/),
    ])
    expect(right.map(({ messages }) => messages)).toMatchObject(right.map(() => [{ subject: '排查' }]))
    expect([...wrong, ...plain].flatMap(({ messages }) => messages)).toEqual([])
  },
)
