import { AppError } from '@/lib/base/errors'
import type { OutboundResponse } from '@/lib/platform/outbound/client'

const EXCERPT_LENGTH = 300
const SIGN_IN_PATH = /(^|[^a-z])(log[-_]?[io]n|sign[-_]?in|sso|saml2?|authori[sz]e)([^a-z]|$)/i
const PASSWORD_BOX = /\btype\s*=\s*["']?password\b/i

/** Why a reply is no answer to the request, or `null` if it is one. `hide` masks secrets. */
export function refusalOf(
  request: { url: string },
  response: OutboundResponse,
  hide: (text: string) => string,
): AppError | null {
  const { status, url, headers, text } = response
  if (status >= 200 && status < 300) {
    const asked = new URL(request.url)
    const redirected = asked.host !== url.host || asked.pathname !== url.pathname
    return redirected && isSignInPage(response) ? signIn(url) : null
  }
  const target = status >= 300 && status < 400 && headers.location && URL.parse(headers.location, url.href)
  if (target) return redirect(response, target)
  // Masked before it is cut: half a secret would not be recognised.
  const excerpt = excerptOf(hide(text))
  return new AppError('http-status', {
    en: `${url.host} answered with status ${status}${excerpt ? `: ${excerpt}` : '.'}`,
    zh: `${url.host} 返回状态码 ${status}${excerpt ? `：${excerpt}` : '。'}`,
  })
}

function isSignInPage({ url, headers, text }: OutboundResponse): boolean {
  const isPage = /html/i.test(headers['content-type'] ?? '') || /^\s*<(!doctype html|html|form)/i.test(text)
  return isPage && (SIGN_IN_PATH.test(url.pathname + url.hash) || PASSWORD_BOX.test(text))
}

// These name only hosts, since a path or a query may hold a token.

function signIn({ host }: URL): AppError {
  return new AppError('http-sign-in', {
    en: `The request was redirected to a sign-in page of ${host}. Check its credentials.`,
    zh: `请求被重定向到 ${host} 的登录页面，请检查凭据。`,
  })
}

function redirect({ status, url }: OutboundResponse, { host, pathname }: URL): AppError {
  const { en, zh } = SIGN_IN_PATH.test(pathname)
    ? { en: `a sign-in page of ${host}. Check the credentials`, zh: `${host} 的登录页面。请检查凭据` }
    : {
        en: `another address of ${host}. Check the URL and the credentials, or follow redirects`,
        zh: `${host} 的另一个地址。请检查 URL 和凭据，或启用“跟随重定向”`,
      }
  return new AppError('http-status', {
    en: `${url.host} answered with status ${status}, a redirect to ${en}.`,
    zh: `${url.host} 返回状态码 ${status}，重定向到 ${zh}。`,
  })
}

function excerptOf(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim()
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH).toWellFormed()}…` : line
}
