import { createHmac } from 'node:crypto'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CHAT_BYTES, failureIn, requestFor } from './hook'

const NOW = 1_700_000_000_123
const URL_OF_RUN = 'http://paicha.test/runs/1'
const MESSAGE = {
  id: 'd1',
  event: 'due',
  subject: '到期',
  lines: ['一'],
  url: URL_OF_RUN,
  data: { runId: '1' },
}
const TEXT = `到期\n一\n${URL_OF_RUN}`

function sent(kind, secret = null, message = MESSAGE) {
  const request = requestFor({ kind, secret, url: 'https://chat.test/send?token=t' }, message, NOW)
  return { ...request, query: new URL(request.url).searchParams, json: JSON.parse(request.body) }
}

// The two signatures were worked out with `openssl dgst -sha256 -hmac`.
test('DingTalk is signed in the address, in milliseconds', () => {
  const { query, json } = sent('dingtalk', 'SECabc')
  expect(Object.fromEntries(query)).toEqual({
    token: 't',
    timestamp: String(NOW),
    sign: 'IqXBU/aLfwMA3S/tDcfRmHx5vWHw9Y1aOgFLBr1Ti9w=',
  })
  expect(json).toEqual({ msgtype: 'text', text: { content: TEXT } })
})

test('Feishu is signed in the body, in seconds', () => {
  const body = { msg_type: 'text', content: { text: TEXT } }
  expect(sent('feishu', 'SECabc').json).toEqual({
    timestamp: '1700000000',
    sign: 'XprR1de+0SSBnwWyU/4k6x2TL+Q2SJlM5NNEdAv7MWg=',
    ...body,
  })
  expect(sent('feishu').json).toEqual(body)
})

test('a plain webhook gets the data, a key for repeats and a signature of the body', () => {
  const { headers, body, json } = sent('webhook', 'key')
  expect(json).toMatchObject({ id: 'd1', event: 'due', runId: '1', url: URL_OF_RUN })
  expect(headers).toMatchObject({
    'idempotency-key': 'd1',
    'x-paicha-signature': createHmac('sha256', 'key').update(body).digest('hex'),
  })
})

test('any name stays one line of text in a chat message, which fits and keeps its link', () => {
  const marks = fc.constantFrom(
    '<at user_id="all">',
    '<@wang>',
    '@all',
    '[a](http://b)',
    '\r\n',
    '\ud800',
    '漏'.repeat(400),
  )
  const name = fc.array(fc.oneof(marks, fc.string({ unit: 'binary' }))).map((parts) => parts.join(''))
  const holds = fc.property(name, (line) => {
    const { content } = sent('wecom', null, { ...MESSAGE, lines: [line] }).json.text
    expect(content).not.toMatch(/[<>@[\]\r]/)
    expect(content.isWellFormed()).toBe(true)
    expect(content.split('\n')).toEqual(['到期', expect.any(String), URL_OF_RUN])
    expect(Buffer.byteLength(content)).toBeLessThanOrEqual(CHAT_BYTES)
  })
  fc.assert(holds, { seed: 7 })
})

test.each([
  ['wecom', 200, '{"errcode":0,"errmsg":"ok"}', undefined],
  ['wecom', 200, '{"errcode":93000,"errmsg":"invalid webhook url"}', 'refused'],
  ['wecom', 200, '{"errcode":45009,"errmsg":"api freq out of limit"}', 'passing'],
  ['wecom', 200, '<html>Sign in to the proxy</html>', 'refused'],
  ['dingtalk', 200, '{"errcode":310000,"errmsg":"sign not match"}', 'refused'],
  ['dingtalk', 200, '{"errcode":410100}', 'passing'],
  ['dingtalk', 200, '{"errcode":660026,"errmsg":"sending too many messages per minute"}', 'passing'],
  ['feishu', 400, '{"code":9499,"msg":"too many request","data":{}}', 'passing'],
  ['feishu', 400, '{"code":9499,"msg":"Bad Request","data":{}}', 'refused'],
  ['dingtalk', 502, '', 'passing'],
  ['feishu', 200, '{"code":0}', undefined],
  ['feishu', 200, '{"StatusCode":0}', undefined],
  ['feishu', 200, '{"code":19021,"msg":"sign match fail"}', 'refused'],
  ['feishu', 200, '{"code":11232}', 'passing'],
  ['feishu', 200, '{"errcode":0}', 'refused'],
  ['webhook', 204, '', undefined],
  ['webhook', 302, '', 'refused'],
  ['webhook', 429, '', 'passing'],
])('%s replying %i %s', (kind, status, text, expected) => {
  expect(failureIn(kind, status, text)?.kind).toBe(expected)
})
