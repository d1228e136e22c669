import { createHash } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import type { Work } from '@/lib/engine/plugins/work'
import { sendGuarded } from '@/lib/platform/outbound/client'
import type { OutboundRequest } from '@/lib/platform/outbound/request'
import { responseValue } from '@/lib/platform/outbound/response-body'
import { confineSecrets } from '@/lib/platform/secrets/confine'
import { type OpenSecret, openSecrets } from '@/lib/platform/secrets/secrets'
import { replyMask } from '@/lib/platform/secrets/stored-mask'
import { hasUnfilledBody } from '@/lib/workflow/analysis/node-texts'
import { sendsBody } from '@/lib/workflow/nodes/work'
import { renderText, renderValue } from '@/lib/workflow/template/render'
import { renderUrl } from '@/lib/workflow/template/render-url'
import { type NodeOf, settingText } from '@/lib/workflow/vocabulary'
import { refusalOf } from './http-refusal'
import { Placeholders } from './secret-placeholders'

type HttpNode = NodeOf<'http_request'>

/** A rendered request, with stand-ins where its secrets go. */
interface Draft extends Required<OutboundRequest> {
  bodyFormat: 'json' | 'form' | 'text'
}

export function httpRequest(node: HttpNode, inputs: JsonObject): Work {
  return {
    kind: 'effect',
    async perform({ idempotencyKey, signal }) {
      const placeholders = new Placeholders()
      const draft = render(node, inputs, placeholders, idempotencyKey)
      const secrets = await openSecrets(placeholders.namesIn(JSON.stringify(draft)))
      const request = fill(draft, placeholders, secrets)
      const mask = await replyMask(URL.parse(request.url), secrets)
      try {
        const response = await sendGuarded(request, {
          signal,
          timeoutSeconds: node.timeout_s ?? undefined,
          followRedirects: node.follow_redirects === true,
          inspect: await confineSecrets(secrets),
        })
        const refusal =
          node.fail_on_status !== false && refusalOf(request, response, (text) => mask.text(text))
        if (refusal) throw refusal
        return {
          [settingText(node, 'response_key')]: mask.json(responseValue(response.text)),
          status_code: response.status,
        }
      } catch (error) {
        throw mask.error(error)
      }
    },
  }
}

function render(
  node: HttpNode,
  inputs: JsonObject,
  placeholders: Placeholders,
  idempotencyKey: string,
): Draft {
  const text = (template: string): string => renderText(placeholders.hide(template), inputs)
  const json = (part: unknown): unknown => {
    if (typeof part === 'string') return renderValue(placeholders.hide(part), inputs)
    if (Array.isArray(part)) return part.map(json)
    return isObject(part)
      ? Object.fromEntries(Object.entries(part).map(([key, each]) => [key, json(each)]))
      : part
  }
  const given = sendsBody(node.method) ? (node.body ?? null) : null
  const asJson = given !== null && typeof given !== 'string'
  const headers: Record<string, string> = {
    'idempotency-key': headerSafe(idempotencyKey),
    ...(asJson && { 'content-type': 'application/json' }),
    ...Object.fromEntries(
      Object.entries(node.headers ?? {})
        .filter(([, value]) => value !== null)
        .map(([name, value]) => [
          name.toLowerCase(),
          typeof value === 'string' ? text(value) : JSON.stringify(value),
        ]),
    ),
  }
  const request = { method: node.method, url: renderUrl(placeholders.hide(node.url), inputs), headers }
  if (asJson) {
    if (node.template_body == null && hasUnfilledBody(node)) {
      throw new AppError('template-not-filled', {
        en: 'The JSON body holds a template. Set template_body to true to fill it in, or to false to send it as written.',
        zh: 'JSON 请求体中含有模板。如需填入，请把 template_body 设为 true；如需原样发送，请设为 false。',
      })
    }
    return { ...request, body: JSON.stringify(node.template_body ? json(given) : given), bodyFormat: 'json' }
  }
  const type = headers['content-type'] ?? ''
  const bodyFormat = /json/i.test(type) ? 'json' : /x-www-form-urlencoded/i.test(type) ? 'form' : 'text'
  const body =
    given !== null && bodyFormat === 'form'
      ? renderUrl(placeholders.hide(given), inputs, true)
      : given && text(given)
  return { ...request, body, bodyFormat }
}

/** Each secret is escaped for its place, unless it opens the URL or the body and so is one itself. */
function fill(draft: Draft, placeholders: Placeholders, secrets: OpenSecret[]): OutboundRequest {
  const escaped = (text: string, encode: (value: string) => string): string =>
    placeholders.fill(text, secrets, (value, before) => (before.trim() === '' ? value : encode(value)))
  const encoders = {
    json: (value: string): string => JSON.stringify(value).slice(1, -1),
    form: encodeURIComponent,
    text: String,
  }
  return {
    method: draft.method,
    url: escaped(draft.url, encodeURIComponent),
    headers: Object.fromEntries(
      Object.entries(draft.headers).map(([name, value]) => [name, placeholders.fill(value, secrets)]),
    ),
    body: draft.body && escaped(draft.body, encoders[draft.bodyFormat]),
  }
}

/** The key holds a node id, which may be any text. Services take up to 255 ASCII characters. */
function headerSafe(key: string): string {
  return /^[!-~]{1,255}$/.test(key) ? key : createHash('sha256').update(key, 'utf16le').digest('hex')
}
