import type { Component } from '@/lib/evidence/model/component'

// A regulator's letter may name the reader's own site or address, and no product.

const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)$/
const WRITTEN = /^([a-z]{2,8}:\/\/)?((?:[a-z\d-]{1,63}\.){1,8}[a-z\d-]{1,63})(?::\d{1,5})?([/?#]\S*)?$/
/** Without a scheme, Node.js and ASP.NET must not pass for sites. */
const SITE = /^(?:.+\.){2}(?:com|net|org|edu|gov|mil|int|local|lan|internal|corp|[a-z]{2})$|.\.(?:cn|com)$/

/** The host name or IP address of a URL, a domain or an address. `null` for anything else. */
export function readAddress(text: string): string | null {
  const [, scheme, host = ''] = (text.length < 2000 && WRITTEN.exec(text.trim().toLowerCase())) || []
  const isSite = scheme ? /[a-z]$/.test(host) : SITE.test(host) && !/\.js$|^(?:org|com|io|net)\./.test(host)
  return IPV4.test(host) || isSite ? host.replace(/^www\./, '') : null
}

/** A line of a flaw's products that is an asset. A Go module's path is a product, so a path needs a scheme. */
export function readAsset(line: string): string | null {
  return line.includes('/') && !line.includes('://') ? null : readAddress(line)
}

export function listAddresses({ host, ip, details = {} }: Component): string[] {
  return [host, ip ?? '', ...Object.values(details)]
    .filter((cell) => cell.includes('.'))
    .flatMap((cell) => cell.split(/[\s,，;；、（）()]+/))
    .flatMap((each) => readAddress(each) ?? [])
}

export function addressKey(address: string): string {
  return `at:${address}`
}
