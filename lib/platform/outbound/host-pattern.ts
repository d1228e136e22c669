import ipaddr from 'ipaddr.js'
import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { rule } from '@/lib/base/parse-with'

export type Address = ipaddr.IPv4 | ipaddr.IPv6

/** Without a port, a pattern stands for every port. */
type HostPattern = { port: number | null } & ({ name: string } | { network: Address; bits: number })

const HOST_AND_PORT = /^(\*\.)?(\[[\da-f:.]+\]|[\p{L}\p{N}_.-]+)(?::(\d{1,5}))?$/iu

const PATTERN_RULE = rule({
  en: 'must be a host, host:port, *.domain or CIDR range, such as siem.example.com:8443 or 10.2.0.0/16',
  zh: '须为主机、主机:端口、*.域名或 CIDR 网段，如 siem.example.com:8443 或 10.2.0.0/16',
})

/** Each is a host name, `*.domain` or an address, with or without `:port`; or a CIDR range. */
export const hostListSchema = z
  .array(z.string().trim().max(300))
  .max(1000)
  .superRefine((entries, context) => {
    // Named by its text: nobody counts the lines of a text box from 0.
    for (const entry of entries.filter((each) => !isHostPattern(each))) {
      context.addIssue({ code: 'custom', path: [`“${entry}”`], message: PATTERN_RULE })
    }
  })

export function isHostPattern(text: string): boolean {
  return parsePattern(text) !== null
}

/** Null for a name. An IPv4 address that is mapped into IPv6 comes back as the IPv4 address that it reaches. */
export function parseAddress(host: string): Address | null {
  const bracketed = host.includes(':') && !host.startsWith('[') ? `[${host}]` : host
  // The URL parser knows every spelling, such as 0x7f.1 and 2130706433.
  const canonical = URL.parse(`http://${bracketed}`)?.hostname.replace(/^\[|\]$/g, '') ?? ''
  return /^[\d.]+$|:/.test(canonical) && ipaddr.isValid(canonical) ? ipaddr.process(canonical) : null
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === 'https:' ? 443 : 80))
}

/** Whether a pattern covers the URL's host, or `address`, which that host resolved to. */
export function matchesHost(
  patterns: readonly string[],
  url: URL,
  address: Address | null = parseAddress(url.hostname),
): boolean {
  const port = portOf(url)
  const name = withoutRootDot(url.hostname)
  return patterns.map(parsePattern).some((pattern) => {
    if (!pattern || (pattern.port !== null && pattern.port !== port)) return false
    if ('name' in pattern) {
      return pattern.name.startsWith('*.') ? name.endsWith(pattern.name.slice(1)) : name === pattern.name
    }
    return address?.kind() === pattern.network.kind() && address.match(pattern.network, pattern.bits)
  })
}

function parsePattern(text: string): HostPattern | null {
  if (text.includes('/')) return parseRange(text)
  const [, wildcard = '', host, digits] =
    HOST_AND_PORT.exec(ipaddr.IPv6.isValid(text) ? `[${text}]` : text) ?? []
  const hostname = host && URL.parse(`http://${host}`)?.hostname
  const port = digits ? Number(digits) : null
  if (!hostname || port === 0 || (port ?? 0) > 65535) return null
  const network = parseAddress(hostname)
  if (!network) return /^\.|\.\./.test(hostname) ? null : { name: wildcard + withoutRootDot(hostname), port }
  // “10.2” would be read as 10.0.0.2, which is not what its author meant.
  if (wildcard || (!host.startsWith('[') && host !== hostname)) return null
  return { network, bits: network.kind() === 'ipv4' ? 32 : 128, port }
}

function parseRange(text: string): HostPattern | null {
  if (!ipaddr.IPv4.isValidCIDRFourPartDecimal(text) && !ipaddr.IPv6.isValidCIDR(text)) return null
  const [network, bits] = ipaddr.parseCIDR(text)
  return { network, bits, port: null }
}

function withoutRootDot(name: string): string {
  return name.replace(/\.$/, '')
}

export function hostsFromEnvironment(): string[] {
  const entries = (process.env.PAICHA_ALLOWED_HOSTS ?? '').split(/[\s,]+/).filter(Boolean)
  const wrong = entries.find((entry) => !isHostPattern(entry))
  if (wrong === undefined) return entries
  throw new AppError('invalid-environment', {
    en: `PAICHA_ALLOWED_HOSTS must list hosts, host:port pairs or CIDR ranges, not "${wrong}".`,
    zh: `PAICHA_ALLOWED_HOSTS 须为主机、主机:端口或 CIDR 网段的列表，“${wrong}”不符合要求。`,
  })
}
