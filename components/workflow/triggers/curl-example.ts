import { isObject } from '@/lib/base/json'
import type { Webhook } from '@/lib/engine/library/trigger-settings'
import { headerOf, requestPathParts } from '@/lib/engine/library/webhook-request'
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
  const { commands, headers } = credentialsOf(webhook)
  return [
    `KEY=${quoted(key)}`,
    `BODY=${quoted(JSON.stringify(sampleBody(webhook, inputs)))}`,
    ...commands,
    `curl ${quoted(url)} \\`,
    ...headers.map((header) => `  -H "${header}" \\`),
    `  -H 'content-type: application/json' --data-binary "$BODY"`,
  ].join('\n')
}

function credentialsOf(webhook: Webhook): { commands: string[]; headers: string[] } {
  const header = headerOf(webhook)
  if (webhook.auth === 'key') return { commands: [], headers: [`${header}: $KEY`] }
  if (webhook.auth === 'hmac') {
    return {
      commands: [`SIG=$(printf %s "$BODY" | openssl dgst -sha256 -hmac "$KEY" | sed 's/.* //')`],
      headers: [`${header}: sha256=$SIG`],
    }
  }
  return {
    commands: [
      'ID=$(openssl rand -hex 16) NOW=$(date +%s)',
      `HEX=$(printf %s "$KEY" | cut -c7- | openssl base64 -d -A | od -An -v -tx1 | tr -d ' \\n')`,
      'SIG=$(printf %s "$ID.$NOW.$BODY" | openssl dgst -sha256 -mac HMAC -macopt "hexkey:$HEX" -binary | openssl base64)',
    ],
    headers: ['webhook-id: $ID', 'webhook-timestamp: $NOW', `${header}: v1,$SIG`],
  }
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
