import fc from 'fast-check'
import { expect, test } from 'vitest'
import { clientAddress, trustedProxies } from './client-address'

const PROXIES = trustedProxies('127.0.0.1, 10.1.0.0/16 ::1')

test.each([
  ['192.0.2.1', '198.51.100.1', '192.0.2.1'],
  ['::ffff:127.0.0.1', '198.51.100.1', '198.51.100.1'],
  ['::1', '203.0.113.9, 198.51.100.1:5021, 10.1.2.3', '198.51.100.1'],
  ['127.0.0.1', '[2001:db8:0:1::7]:443', '2001:db8:0:1::/64'],
  ['fe80::1%eth0', '', 'fe80::/64'],
  ['127.0.0.1', '198.51.100.1, unknown', '127.0.0.1'],
  ['127.0.0.1', '', '127.0.0.1'],
  ['', '198.51.100.1', 'unknown'],
])('a request from %s forwarded for “%s” counts against %s', (peer, forwardedFor, client) => {
  expect(clientAddress(peer, forwardedFor, PROXIES)).toBe(client)
})

test('nothing that a client writes changes its address', () => {
  const property = fc.property(fc.oneof(fc.string(), fc.ipV4(), fc.ipV6()), (written) => {
    expect(clientAddress('127.0.0.1', written, trustedProxies(''))).toBe('127.0.0.1')
    expect(clientAddress('127.0.0.1', `${written}, 192.0.2.1`, PROXIES)).toBe('192.0.2.1')
  })
  fc.assert(property, { seed: 7 })
})

test.each(['1', 'true', 'proxy.example.com', '10.0.0.0/33', '10.0.0.0/'])(
  '%s is not a proxy’s address',
  (entry) => {
    expect(() => trustedProxies(entry)).toThrow(`not "${entry}"`)
  },
)
