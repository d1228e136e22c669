import { AppError } from '@/lib/base/errors'
import { allowedHosts } from '@/lib/platform/outbound/allowed-hosts'
import { matchesHost } from '@/lib/platform/outbound/host-pattern'
import type { Hop } from '@/lib/platform/outbound/request'
import { Mask } from './mask'
import type { OpenSecret } from './secrets'

type MayGo = (secret: OpenSecret, url: URL) => boolean

/**
 * Where each of `secrets` may go. One that release 0.1.0 stored with no hosts goes only where an admin has pointed:
 * to the address that it is itself, or to a host that the network settings name. A range there may hold an editor's machine.
 */
export async function reachOf(secrets: OpenSecret[]): Promise<MayGo> {
  const allowed = secrets.some(({ hosts }) => hosts.length === 0) ? await allowedHosts() : []
  const named = allowed.filter((pattern) => !/[*/]/.test(pattern))
  return ({ hosts, value }, url) =>
    hosts.length > 0
      ? matchesHost(hosts, url)
      : URL.parse(value)?.origin === url.origin || matchesHost(named, url)
}

/** For `sendGuarded`'s `inspect`: secrets go only to their own hosts, and never on to another origin. */
export async function confineSecrets(secrets: OpenSecret[]): Promise<(hop: Hop) => void> {
  const mayGo = await reachOf(secrets)
  let origin: string | undefined
  return ({ url, headers, body }) => {
    origin ??= url.origin
    if (url.origin === origin) {
      const stray = secrets.find((secret) => !mayGo(secret, url))
      if (stray) throw wrongHost(stray, url)
    } else if (new Mask(secrets).finds([url.href, ...headers.values(), body].join('\n'))) {
      throw new AppError('secret-redirected', {
        en: `The redirect to ${url.origin} was not followed, because it would take a secret to another origin.`,
        zh: `未跟随指向 ${url.origin} 的重定向，因为这会把密钥发往其他来源。`,
      })
    }
  }
}

function wrongHost({ name, hosts }: OpenSecret, { host }: URL): AppError {
  if (hosts.length === 0) {
    return new AppError('secret-host-not-allowed', {
      en: `The secret ${name} lists no hosts, so it was not sent to ${host}. An admin can list them under Settings → Secrets.`,
      zh: `密钥 ${name} 未列出主机，因此未发往 ${host}。管理员可在“设置 → 密钥”中填写。`,
    })
  }
  return new AppError('secret-host-not-allowed', {
    en: `The secret ${name} may be sent only to ${hosts.join(', ')}, not to ${host}.`,
    zh: `密钥 ${name} 只能发往 ${hosts.join('、')}，不能发往 ${host}。`,
  })
}
