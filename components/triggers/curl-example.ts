import { isObject } from '@/lib/base/json'
import type { Webhook } from '@/lib/library/trigger-settings'
import { headerOf, requestPathParts } from '@/lib/library/webhook-request'
import type { DeclaredInput } from '@/lib/workflow/definition'

const LONGEST_LIST = 20

/** Commands for a POSIX shell that send this webhook a body which its workflow takes. */
export function curlExample({
  url,
  webhook,
  inputs,
  key = 'YOUR_KEY',
}: {
  url: string
  webhook: Webhook
  inputs: DeclaredInput[]
  key?: string
}): string {
  const signed = webhook.auth === 'hmac'
  return [
    `KEY=${quoted(key)}`,
    `BODY=${quoted(JSON.stringify(sampleBody(webhook, inputs)))}`,
    ...(signed ? [`SIG=$(printf %s "$BODY" | openssl dgst -sha256 -hmac "$KEY" | sed 's/.* //')`] : []),
    `curl ${quoted(url)} \\`,
    `  -H "${headerOf(webhook)}: ${signed ? 'sha256=$SIG' : '$KEY'}" \\`,
    `  -H 'content-type: application/json' --data-binary "$BODY"`,
  ].join('\n')
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}

function sampleBody({ mapping, input }: Webhook, inputs: DeclaredInput[]): unknown {
  const sampleOf = (name: string): unknown => {
    const type = inputs.find(({ key }) => key === name)?.type
    return type === 'number' ? 1 : type === 'flag' ? true : 'example'
  }
  const mapped = Object.entries(mapping)
  if (mapped.length === 0) {
    const open = inputs.filter(({ key }) => !Object.hasOwn(input, key))
    return Object.fromEntries(open.map(({ key }) => [key, sampleOf(key)]))
  }
  return mapped.reduce<unknown>((body, [name, path]) => {
    const [first, ...rest] = requestPathParts(path.replace(/^(\$\.)?event\./, ''))
    return (first === 'body' || first === 'payload') && rest.length > 0
      ? withValue(body, rest, sampleOf(name))
      : body
  }, {})
}

function withValue(holder: unknown, [part, ...rest]: string[], value: unknown): unknown {
  if (part === undefined) return holder ?? value
  if (/^\d+$/.test(part) && Number(part) < LONGEST_LIST) {
    const list = Array.isArray(holder) ? [...holder] : []
    list[Number(part)] = withValue(list[Number(part)], rest, value)
    return list
  }
  const fields = isObject(holder) ? holder : {}
  return { ...fields, [part]: withValue(Object.hasOwn(fields, part) ? fields[part] : undefined, rest, value) }
}
