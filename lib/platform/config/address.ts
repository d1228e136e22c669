import { isIPv6 } from 'node:net'
import type { Environment } from './environment'

/** The address to print. A wildcard host is not one that a browser can open. */
export function addressOf({ url, host, port }: Pick<Environment, 'url' | 'host' | 'port'>): string {
  if (url) return url.origin
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`
}
