import ipaddr from 'ipaddr.js'
import { AppError } from '@/lib/base/errors'

/** The launcher sets it on every request, over whatever the client sent. */
export const CLIENT_HEADER = 'x-paicha-client'

type Address = ipaddr.IPv4 | ipaddr.IPv6
export type Range = [Address, number]

/** The addresses and ranges in `PAICHA_TRUSTED_PROXIES`. */
export function trustedProxies(text = process.env.PAICHA_TRUSTED_PROXIES ?? ''): Range[] {
  return (text.match(/[^\s,]+/g) ?? []).map((entry) => {
    const [host = '', bits] = entry.split('/')
    const address = parse(host)
    if (address && bits === undefined) return [address, address.kind() === 'ipv4' ? 32 : 128]
    if (address && ipaddr.isValidCIDR(entry)) return ipaddr.parseCIDR(entry)
    throw new AppError(
      'invalid-environment',
      `PAICHA_TRUSTED_PROXIES must list IP addresses or ranges such as 10.0.0.0/8, not "${entry}".`,
    )
  })
}

/** The nearest hop that is not a trusted proxy. Anything further left in X-Forwarded-For is the client's own word. */
export function clientAddress(peer: string, forwardedFor: string, proxies: Range[]): string {
  const hops = forwardedFor.split(',')
  let client = parse(peer.replace(/%.*/, ''))
  while (client && isIn(proxies, client)) {
    const next = parse(withoutPort(hops.pop()?.trim() ?? ''))
    if (!next) break
    client = next
  }
  if (!client) return 'unknown'
  // One IPv6 machine may use a whole /64.
  const isWide = client.kind() === 'ipv6' && client.range() !== 'loopback'
  return isWide ? `${ipaddr.IPv6.networkAddressFromCIDR(`${client}/64`)}/64` : client.toString()
}

export function clientOf(headers: Headers): string | null {
  return headers.get(CLIENT_HEADER)
}

function isIn(ranges: Range[], address: Address): boolean {
  return ranges.some((range) => range[0].kind() === address.kind() && address.match(range))
}

function withoutPort(hop: string): string {
  return hop.replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2')
}

function parse(text: string): Address | null {
  // The library alone would read "1" as 0.0.0.1.
  return ipaddr.IPv4.isValidFourPartDecimal(text) || ipaddr.IPv6.isValid(text) ? ipaddr.process(text) : null
}
