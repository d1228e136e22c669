import type { Dispatcher, RequestInit as UndiciInit } from 'undici'

export interface TrustedInit extends RequestInit {
  /** Sees the origin of each request, a redirect's too, and refuses it by throwing. */
  inspect?(origin: URL): void
}

/**
 * `fetch` for an address that an admin set, which may be internal. It waits for as long as `signal`
 * lets it, and follows no redirect unless told to. `whyFailed` explains what it throws.
 */
export async function fetchTrusted(
  url: string | URL,
  { inspect, ...init }: TrustedInit = {},
): Promise<Response> {
  const [undici, { connectionTo }] = await Promise.all([import('undici'), import('./connection')])
  const dispatch: Dispatcher['dispatch'] = (request, handler) => {
    const origin = new URL(String(request.origin))
    inspect?.(origin)
    const connection = connectionTo(origin)
    const hasRoom = connection.dispatch(request, handler)
    // Takes effect once the reply has ended.
    connection.close().catch(() => {})
    return hasRoom
  }
  const dispatcher = Object.assign(new undici.Dispatcher(), { dispatch })
  const response = await undici.fetch(url, {
    ...(init as UndiciInit),
    redirect: init.redirect ?? 'manual',
    dispatcher,
  })
  return response as unknown as Response
}
