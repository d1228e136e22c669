import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { renderText } from './render'
import { replaceSpans } from './source-text'
import { scanTags } from './tags'

const [OPEN, CLOSE] = ['\uFDD0', '\uFDD1']
const MARKS = /[\uFDD0\uFDD1]/g
const MARKED = /\uFDD0([^\uFDD1]*)\uFDD1/g

/**
 * Fills in a URL, or a form's body. A value that would reach out of its parameter or its segment is refused,
 * since the service would answer another question. It is not escaped, because it may have been already.
 */
export function renderUrl(template: string, inputs: JsonObject, isForm = false): string {
  const marked = scanTags(template)
    .tags.filter(({ opener, content }) => opener === '{{' && !/\|\s*(urlencode|safe)\s*$/.test(content))
    .map(({ start, end }) => ({ start, end, replacement: OPEN + template.slice(start, end) + CLOSE }))
  // The marks would upset whitespace control, so they go into a copy that is only looked at.
  const text = renderText(template, inputs)
  const shown = renderText(replaceSpans(template, marked), inputs)
  for (const { 1: value = '', index } of shown.matchAll(MARKED)) {
    if (!/[?#&+]|\.\./.test(value)) continue
    const before = shown.slice(0, index).replace(MARKS, '').trimEnd()
    const parameter = isForm || before.includes('?') ? before.split(/[?&]/).at(-1) : null
    const inPath = before.endsWith('/') && /[?#]|\.\.\//.exec(value)?.[0]
    const found = parameter == null ? inPath : parameter.includes('=') && /[&#+]/.exec(value)?.[0]
    if (!found) continue
    throw new AppError('value-not-escaped', {
      en: `A value in the request holds “${found}”, which would change what is asked. Add “| urlencode” to it, or “| safe” if it is meant as written.`,
      zh: `请求中的某个值含有“${found}”，会改变请求的含义。请为它加上“| urlencode”；如确需原样发送，请加上“| safe”。`,
    })
  }
  return text
}
