import { expect, test } from 'vitest'
import { webhookSchema } from '@/lib/engine/library/trigger-settings'
import { curlExample } from './curl-example'

const inputs = [
  { key: 'ip', type: 'text' },
  { key: 'port', type: 'number' },
]
const example = (settings, key?) =>
  curlExample({ url: 'http://127.0.0.1/hook', webhook: webhookSchema.parse(settings), inputs, key })

test('the body has the declared inputs that are not fixed, or the shape that the mapping reads', () => {
  expect(example({ input: { ip: 'fixed' } })).toContain(`BODY='{"port":1}'`)
  const mapping = { ip: '$.body.hosts[0].ip', port: 'event.payload.hosts[0].port', from: 'headers.x-sensor' }
  expect(example({ mapping })).toContain(`BODY='{"hosts":[{"ip":"example","port":1}]}'`)
})

test('a key is quoted for the shell', () => {
  expect(example({}, "it's-$HOME")).toContain(`KEY='it'\\''s-$HOME'\n`)
})
