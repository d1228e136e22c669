import { readFileSync } from 'node:fs'
import Ajv from 'ajv/dist/2020'
import addFormats from 'ajv-formats'
import { expect, it } from 'vitest'
import { verbatim } from '@/lib/base/language'
import { ALL_ANSWERED, host, manyHosts, RULED_OUT, triageCase } from '@/test/triage-cases'
import { openVex } from './openvex'

const ajv = addFormats(new Ajv({ strict: false }))
// Every IRI written here is also a URI, which is the stricter check.
ajv.addFormat('iri', addFormats.get('uri'))
const validate = ajv.compile(JSON.parse(readFileSync('../shared/data/schemas/openvex.schema.json', 'utf8')))

const match = {
  status: 'affected',
  version: '3.5.6',
  reason: verbatim('In range.'),
  purls: ['pkg:npm/shop@3.5.6'],
}
const AWKWARD = ['网站 <1> "a"', 'a/b#c', '\ud800', 'twin', 'twin'].map((name) =>
  host('affected', { host: name, ip: '::1', match }),
)

it.each([
  ['nothing answered', {}, []],
  ['ruled out', RULED_OUT, []],
  ['every status', ALL_ANSWERED, [...manyHosts(10), ...AWKWARD]],
])('validates against the OpenVEX schema: %s', (_, replies, hosts) => {
  const document = openVex(triageCase(replies, { hosts }), {
    author: '示例市数据局',
    at: '2026-04-23T09:00:00.000Z',
  })
  validate(document)
  expect(validate.errors).toBeNull()
  expect(validate({ ...document, statements: [] })).toBe(false)
})
