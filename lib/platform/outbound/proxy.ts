import { AppError } from '@/lib/base/errors'
import { matchesHost, parseAddress } from './host-pattern'

/** The proxy for an address, by the variables that curl reads, or null to connect directly. */
export function proxyFor(url: URL, addresses: string[] = []): URL | null {
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY'
  const text = variable(name)
  if (!text || isExempt(url)) return null
  const proxy = URL.parse(text.includes('://') ? text : `http://${text}`)
  const isUsable = proxy?.protocol === 'http:' || proxy?.protocol === 'https:'
  // To a proxy on another machine, loopback would mean that machine.
  if ([url.hostname, ...addresses].some(isLoopback) && !(isUsable && isLoopback(proxy.hostname))) return null
  if (isUsable) return proxy
  // The value is not repeated, as it may hold a password.
  throw new AppError(
    'invalid-environment',
    {
      en: `${name} must look like http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, with any of / ? # @ in the password percent-encoded. SOCKS is not supported.`,
      zh: `${name} 须形如 http://主机:端口 或 http://用户名:密码@主机:端口，密码中的 / ? # @ 须作百分号编码。不支持 SOCKS。`,
    },
    { kind: 'unavailable' },
  )
}

function variable(name: string): string {
  return process.env[name.toLowerCase()]?.trim() || process.env[name]?.trim() || ''
}

/** A name stands for itself and every name below it, with or without a leading dot. */
function isExempt(url: URL): boolean {
  const entries = variable('NO_PROXY').split(/[\s,]+/)
  const hosts = entries.map((entry) => entry.replace(/^\*?\./, ''))
  return entries.includes('*') || matchesHost([...hosts, ...hosts.map((host) => `*.${host}`)], url)
}

function isLoopback(host: string): boolean {
  const range = parseAddress(host)?.range()
  return range === 'loopback' || range === 'unspecified' || /(^|\.)localhost\.?$/.test(host)
}
