import type { RequestListener } from 'node:http'
import { trustedProxies } from '@/lib/platform/accounts/client-address'
import type { Environment } from '@/lib/platform/config/environment'
import { packageRoot } from '@/lib/platform/config/package-root'
import { withCountedActionBody } from './action-body'
import { appRoutes } from './app-routes'
import { withClientAddress } from './client-address'
import { withDecodablePath } from './decodable-path'
import { withPublicHost } from './public-host'
import { withRequestRecord } from './request-record'
import { routeMatcher } from './routes'
import { withSecurityHeaders } from './security-headers'

export type Front = (listener: RequestListener) => RequestListener

/** What every request passes through, whichever listener answers it. */
export function front({ url }: Environment, dev: boolean): Front {
  const proxies = trustedProxies()
  const routeOf = routeMatcher(appRoutes(packageRoot(), dev))
  return (listener) => {
    const secured = withSecurityHeaders(
      withDecodablePath(withPublicHost(withCountedActionBody(listener), url)),
      { url, dev },
    )
    return withClientAddress(withRequestRecord(secured, routeOf), proxies)
  }
}
