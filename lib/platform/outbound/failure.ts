import { isAppError, messageOf } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { proxyFor } from './proxy'

const UNKNOWN_AUTHORITY =
  /self.signed certificate|unable to (verify the first|get( local)? issuer) certificate/i

/** Why a connection failed, as a clause. It quotes hosts at most, never a path or a password. */
export function explainConnectionError(error: unknown): Phrase {
  if (isAppError(error))
    return { en: error.phrase.en.replace(/\.$/, ''), zh: error.phrase.zh.replace(/。$/, '') }
  // `fetch` says only that it failed.
  if (error instanceof TypeError && error.cause) return explainConnectionError(error.cause)
  // With several addresses there is one error for each, and no message of its own.
  const said = (error instanceof AggregateError ? error.errors : [error]).map(messageOf).join('; ').trim()
  const proxyStatus = (error as { proxyStatus?: number } | null)?.proxyStatus
  if (proxyStatus === 407 || said === 'Proxy Authentication Required (407)') {
    return {
      en: 'the proxy wants a user name and password that it accepts (HTTP 407)',
      zh: '代理要求提供有效的用户名和密码（HTTP 407）',
    }
  }
  if (proxyStatus) return { en: `the proxy answered ${said}`, zh: `代理未建立连接（${said}）` }
  if (/wrong version number|packet length too long/.test(said)) {
    return { en: 'that port does not begin with TLS', zh: '该端口未使用 TLS 建立连接' }
  }
  if (!UNKNOWN_AUTHORITY.test(said)) return { en: said, zh: said }
  return {
    en: `${said}. If a private authority issued it, name that authority’s file in NODE_EXTRA_CA_CERTS`,
    zh: `${said}。如证书由内部 CA 签发，请在 NODE_EXTRA_CA_CERTS 中指定该 CA 的证书文件`,
  }
}

/** As `explainConnectionError`, and names the proxy if the request went through one. */
export function whyFailed(url: URL, error: unknown): Phrase {
  const { en, zh } = explainConnectionError(error)
  const isOurs = isAppError(error) || isAppError((error as Error | null)?.cause)
  const proxy = isOurs ? null : proxyFor(url)
  return proxy ? { en: `through ${proxy.host}, ${en}`, zh: `经代理 ${proxy.host}，${zh}` } : { en, zh }
}
