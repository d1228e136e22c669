import ipaddr from 'ipaddr.js'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { type Address, matchesHost, parseAddress } from './host-pattern'

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3')
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96')
/** In public space, but every Azure machine finds its own host there. */
const AZURE_HOST = '168.63.129.16'

const PRIVATE: Phrase = { en: 'private', zh: '内网' }
const RANGE_NAMES: Record<string, Phrase> = {
  loopback: { en: 'loopback', zh: '环回' },
  linkLocal: { en: 'link-local', zh: '链路本地' },
  private: PRIVATE,
  uniqueLocal: PRIVATE,
}

/** Refuses unless every address that the URL's host stands for is public or allowed. */
export function checkAddresses(url: URL, addresses: readonly string[], allowed: readonly string[]): void {
  for (const text of addresses) {
    const address = parseAddress(text)
    if ((address && isPublic(address)) || matchesHost(allowed, url, address)) continue
    const { en, zh } = RANGE_NAMES[address?.range() ?? ''] ?? { en: 'non-public', zh: '非公网' }
    const named = !parseAddress(url.hostname)
    throw new AppError('address-not-allowed', {
      en: `${url.host} ${named ? `resolves to ${text},` : 'is'} a ${en} address. An admin can allow it under Settings → Network.`,
      zh: `${url.host} ${named ? `解析为 ${text}，` : ''}属于${zh}地址。管理员可在“设置 → 网络”中放行。`,
    })
  }
}

function isPublic(address: Address): boolean {
  if (address.kind() === 'ipv4') return address.range() === 'unicast' && address.toString() !== AZURE_HOST
  // An IPv6-only network reaches all of IPv4 through this prefix.
  if (address.match(NAT64)) return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)))
  return address.range() === 'unicast' && address.match(GLOBAL_UNICAST)
}
