import { AppError } from '@/lib/base/errors'
import { matchesHost } from '@/lib/outbound/host-pattern'
import type { Hop } from '@/lib/outbound/request'
import type { Mask } from './mask'
import type { OpenSecret } from './secrets'

/** For `sendGuarded`'s `inspect`: secrets go only to their own hosts, and never on to another origin. */
export function confineSecrets(secrets: OpenSecret[], mask: Mask): (hop: Hop) => void {
  let origin: string | undefined
  return ({ url, headers, body }) => {
    origin ??= url.origin
    if (url.origin === origin) {
      const stray = secrets.find(({ hosts }) => hosts.length > 0 && !matchesHost(hosts, url))
      if (stray) throw wrongHost(stray, url)
    } else if ([url.href, ...headers.values(), body ?? ''].some((text) => mask.finds(text))) {
      throw new AppError('forbidden', 'secret-redirected', {
        en: `The redirect to ${url.origin} was not followed, because it would take a secret to another origin.`,
        zh: `未跟随指向 ${url.origin} 的重定向，因为这会把密钥发往其他来源。`,
      })
    }
  }
}

function wrongHost({ name, hosts }: OpenSecret, { host }: URL): AppError {
  return new AppError('forbidden', 'secret-host-not-allowed', {
    en: `The secret ${name} may be sent only to ${hosts.join(', ')}, not to ${host}.`,
    zh: `密钥 ${name} 只能发往 ${hosts.join('、')}，不能发往 ${host}。`,
  })
}
