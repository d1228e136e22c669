import { X509Certificate } from 'node:crypto'
import { isIP, isIPv6, type LookupFunction } from 'node:net'
import { type ConnectionOptions, checkServerIdentity } from 'node:tls'
import { Client, type Dispatcher, ProxyAgent } from 'undici'
import { portOf } from './host-pattern'
import { proxyFor } from './proxy'
import { basicAuthOf } from './request'

/** Each caller keeps its own time. undici would end a wait at 300 s. */
const UNTIMED = { headersTimeout: 0, bodyTimeout: 0 }
const TUNNEL_MS = 15_000

/**
 * Every outbound HTTP request goes over one of these. Given `checked` addresses it connects to those
 * alone, also through a proxy: a second look-up could give others.
 */
export function connectionTo(
  url: URL,
  checked: string[] | null = null,
  { onConnect = (): void => {}, certificate }: { onConnect?(): void; certificate?: string | null } = {},
): Dispatcher {
  const open = (origin: string | URL, options: Client.Options): Client =>
    new Client(origin, { ...options, ...UNTIMED }).on('connect', onConnect)
  const proxy = proxyFor(url, checked ?? [])
  const tls = certificate ? trusting(certificate) : {}
  if (!proxy) {
    const connect = { ...tls, ...(checked && { lookup: pinnedLookup(checked) }) }
    return open(url.origin, { connect, autoSelectFamily: true })
  }
  const port = portOf(url)
  // IPv4 first, since each try may take long and many proxies have no IPv6.
  const hosts = checked
    ?.toSorted((a, b) => isIP(a) - isIP(b))
    .map((address) => (isIPv6(address) ? `[${address}]` : address))
  const targets = (hosts ?? [url.hostname]).map((host) => `${host}:${port}`)
  return new ProxyAgent({
    uri: proxy.origin,
    token: basicAuthOf(proxy),
    // Most proxies tunnel only to port 443, but plain HTTP cannot name both a host and its address.
    proxyTunnel: targets[0] !== `${url.hostname}:${port}`,
    requestTls: tls,
    factory: open,
    clientFactory: (origin, options) =>
      tunnelsTo(targets, new Client(origin, { ...options, headersTimeout: TUNNEL_MS })),
  })
}

/** An appliance's own certificate seldom names its address. If it is the very one that was given, it need not. */
function trusting(pem: string): ConnectionOptions {
  const { fingerprint256 } = new X509Certificate(pem)
  return {
    ca: pem,
    allowPartialTrustChain: true,
    checkServerIdentity: (host, shown) =>
      shown.fingerprint256 === fingerprint256 ? undefined : checkServerIdentity(host, shown),
  }
}

export function pinnedLookup(addresses: string[]): LookupFunction {
  const found = addresses.map((address) => ({ address, family: isIP(address) }))
  return (_name, _options, done) => setImmediate(done, null, found)
}

/** Makes the proxy's client ask for each target in turn, until one opens. */
function tunnelsTo(targets: string[], client: Dispatcher): Dispatcher {
  const ask = client.connect.bind(client)
  async function connect({ origin, headers }: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> {
    let status = 0
    for (const path of targets) {
      const tunnel = await ask({
        origin,
        path,
        headers: { ...headers, host: path } as Record<string, string>,
      })
      status = tunnel.statusCode
      if (status === 200) return tunnel
      tunnel.socket.on('error', () => {}).destroy()
      if (status === 407) break
    }
    throw Object.assign(new Error(`HTTP ${status} for ${targets.join(', ')}`), { proxyStatus: status })
  }
  return Object.assign(client, { connect })
}
