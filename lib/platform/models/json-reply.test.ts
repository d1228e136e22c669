import { expect, test } from 'vitest'
import { jsonReader } from './json-reply'

test('a reply is held to its schema’s formats, and a mistyped one lets nothing pass', () => {
  const read = jsonReader({ type: 'string', format: 'ipv4' })
  expect(read('"192.0.2.7"')).toBe('192.0.2.7')
  expect(() => read('"none found"')).toThrow('must match format "ipv4"')
  expect(() => jsonReader({ type: 'string', format: 'ip4' })).toThrow('not a valid JSON Schema')
})
