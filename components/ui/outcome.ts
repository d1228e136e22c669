import type { ErrorCode } from '@/lib/base/error-codes'
import { isAppError } from '@/lib/base/errors'
import type { FieldFault } from '@/lib/base/field-faults'
import type { Phrase } from '@/lib/base/language'

export interface Failure {
  ok: false
  code: ErrorCode
  message: Phrase
  fields?: FieldFault[]
}

/** What a server action returns. Next.js hides the message of a thrown error, so failures are values. */
export type Outcome<Value = unknown> = { ok: true; value: Value } | Failure

export const UNREACHABLE: Failure = {
  ok: false,
  code: 'unreachable',
  message: {
    en: 'The server did not answer. What you entered is still here; try again.',
    zh: '无法连接服务器。您填写的内容仍在，请重试。',
  },
}

/** For a form that was refused, and then drawn again with what is saved now. */
export const CHANGED_SINCE: Phrase = {
  en: 'Someone saved a change after you opened this, so yours was not saved. Both are shown now: check them and save again.',
  zh: '您打开之后，他人保存了修改，因此您的修改尚未保存。双方的修改现已一并显示，请核对后再次保存。',
}

/** Reads a reply of the HTTP API. */
export function outcomeOfReply<Value>(status: number, body: unknown): Outcome<Value> {
  if (status >= 200 && status < 300 && body !== null) return { ok: true, value: body as Value }
  const error = (
    body as {
      error?: { code: ErrorCode; message: string; messageI18n?: Phrase; fields?: FieldFault[] }
    } | null
  )?.error
  if (!error) return UNREACHABLE
  return {
    ok: false,
    code: error.code,
    message: error.messageI18n ?? { en: error.message, zh: error.message },
    fields: error.fields,
  }
}

/** Why a server action threw. One that was refused for its size carries the reply as its message. */
export function failureOfAction(error: unknown): Failure {
  try {
    return outcomeOfReply(413, JSON.parse((error as Error).message)) as Failure
  } catch {
    return UNREACHABLE
  }
}

/** For library code that runs in the browser: what it refuses becomes a failure. */
export function failureOfRefusal(error: unknown): Failure {
  if (isAppError(error)) return { ok: false, code: error.code, message: error.phrase }
  throw error
}

async function fetchJson<Value>(url: string, request: RequestInit): Promise<Outcome<Value>> {
  try {
    const response = await fetch(url, request)
    return outcomeOfReply(response.status, await response.json())
  } catch {
    return UNREACHABLE
  }
}

export function getJson<Value>(url: string, signal?: AbortSignal): Promise<Outcome<Value>> {
  return fetchJson(url, { signal })
}

export function sendJson<Value>(url: string, body: unknown = {}, method = 'POST'): Promise<Outcome<Value>> {
  const headers = { 'content-type': 'application/json' }
  return fetchJson(url, { method, headers, body: JSON.stringify(body) })
}

/** Uses XMLHttpRequest because `fetch` cannot report how much has been sent. */
export function upload<Value>(
  url: string,
  files: File | File[],
  onProgress: (percent: number) => void = () => {},
  fields: Record<string, string> = {},
): Promise<Outcome<Value>> {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest()
    const body = new FormData()
    for (const [name, value] of Object.entries(fields)) body.append(name, value)
    for (const file of [files].flat()) body.append('file', file)
    request.open('POST', url)
    request.responseType = 'json'
    request.upload.onprogress = ({ loaded, total }) => onProgress(Math.floor((100 * loaded) / (total || 1)))
    request.onload = () => resolve(outcomeOfReply(request.status, request.response))
    request.onerror = () => resolve(UNREACHABLE)
    onProgress(0)
    request.send(body)
  })
}
