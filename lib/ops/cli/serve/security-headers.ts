import { randomBytes } from 'node:crypto'
import type { RequestListener } from 'node:http'

const POLICY = 'content-security-policy'

/** For whatever the API returns, uploaded files included: opened as a page, it can do nothing. */
const DATA_POLICY = "default-src 'none'; frame-ancestors 'none'; sandbox"

const PAGE_POLICY = [
  "default-src 'self'",
  // React Flow places nodes with style attributes, and CodeMirror writes style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  // A report's PDF is fetched and then shown from memory.
  'frame-src blob:',
  "frame-ancestors 'self'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
].join('; ')

/** Set here and not in a Next.js proxy, which would hold every upload in memory. */
export function withSecurityHeaders(
  listener: RequestListener,
  { url, dev }: { url: URL | null; dev: boolean },
): RequestListener {
  const fixed = Object.entries({
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'SAMEORIGIN',
    'permissions-policy': 'camera=(), geolocation=(), microphone=(), payment=(), usb=()',
    ...(url?.protocol === 'https:' && { 'strict-transport-security': 'max-age=31536000' }),
  })
  return (request, response) => {
    const address = request.url ?? ''
    const policy = address.startsWith('/api/v1/') ? DATA_POLICY : pagePolicy(dev)
    // Next.js gives its scripts the nonce that it finds in the request, so the client must not choose it.
    request.headers[POLICY] = policy
    response.setHeader(POLICY, policy)
    // An answer link's address is its secret, and a run's should not reach the sites that a record cites.
    response.setHeader('referrer-policy', address.startsWith('/answer/') ? 'no-referrer' : 'same-origin')
    for (const [name, value] of fixed) response.setHeader(name, value)
    listener(request, response)
  }
}

function pagePolicy(dev: boolean): string {
  // Only in development does React use eval, to rebuild the server's stacks.
  const scripts = `'self' 'nonce-${randomBytes(16).toString('base64')}'${dev ? " 'unsafe-eval'" : ''}`
  return `script-src ${scripts}; ${PAGE_POLICY}`
}
