import { describe, expect, test } from 'vitest'
import { refusalOf } from '@/test/errors'
import { checkAddresses } from './address-rule'
import { isHostPattern } from './host-pattern'

// The rule is a pure function: nothing here looks up a name or opens a connection.

function verdict(url, addresses, allowed = []) {
  try {
    checkAddresses(new URL(url), addresses, allowed)
    return 'allowed'
  } catch (error) {
    return error.code
  }
}

describe('with nothing allowed', () => {
  test.each([
    ['loopback', '127.0.0.1 127.255.255.254 ::1 ::ffff:127.0.0.1 ::ffff:7f00:1 0x7f.1 2130706433 0177.0.0.1'],
    ['private', '10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 fc00::1 fd12::1 ::ffff:10.0.0.1'],
    ['link-local', '169.254.0.1 169.254.169.254 fe80::1'],
    ['non-public', '0.0.0.0 0.1.2.3 :: 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 168.63.129.16'],
    ['non-public', '::7f00:1 64:ff9b::a00:1 2002:7f00:1:: 2001::1 fec0::1 ff02::1 fe80::1%eth0 nonsense'],
  ])('a %s address is refused and called so: %s', (range, addresses) => {
    for (const address of addresses.split(' ')) {
      const { code, message } = refusalOf(() => checkAddresses(new URL('http://a.test'), [address], []))
      expect(code).toBe('address-not-allowed')
      expect(message).toContain(`a.test resolves to ${address}, a ${range} address`)
    }
  })

  test('public addresses pass, also those next to a private range', () => {
    const addresses = '11.0.0.1 172.15.255.255 172.32.0.0 169.255.0.1 2600::1 ::ffff:11.0.0.1 64:ff9b::b00:1'
    expect(verdict('http://a.test', addresses.split(' '))).toBe('allowed')
  })

  test('one private address among public ones is enough to refuse', () => {
    expect(verdict('http://a.test', ['11.0.0.1', '10.0.0.1'])).toBe('address-not-allowed')
  })

  test('the refusal says where to allow the host, in both languages', () => {
    expect(refusalOf(() => checkAddresses(new URL('http://10.0.0.1:81'), ['10.0.0.1'], [])).phrase).toEqual({
      en: '10.0.0.1:81 is a private address. An admin can allow it under Settings → Network.',
      zh: '10.0.0.1:81 属于内网地址。管理员可在“设置 → 网络”中放行。',
    })
  })
})

test.each([
  ['siem.test', 'https://SIEM.test.:8443', '10.0.0.1', true],
  ['siem.test', 'https://a.siem.test', '10.0.0.1', false],
  ['siem.test', 'https://siem.test@other.test', '10.0.0.1', false],
  ['siem.test:443', 'https://siem.test', '10.0.0.1', true],
  ['siem.test:443', 'http://siem.test', '10.0.0.1', false],
  ['*.corp.test', 'http://a.b.corp.test', '10.0.0.1', true],
  ['*.corp.test', 'http://corp.test', '10.0.0.1', false],
  ['*.corp.test', 'http://notcorp.test', '10.0.0.1', false],
  ['态势.test', 'http://态势.test', '10.0.0.1', true],
  ['10.2.0.0/16', 'http://a.test', '10.2.255.1', true],
  ['10.2.0.0/16', 'http://a.test', '::ffff:10.2.0.1', true],
  ['10.2.0.0/16', 'http://a.test', '10.3.0.1', false],
  ['10.0.0.1:81', 'http://a.test:81', '10.0.0.1', true],
  ['10.0.0.1:81', 'http://a.test:82', '10.0.0.1', false],
  ['fd00::/8', 'http://a.test', 'fd12::1', true],
  ['fd00::/8', 'http://a.test', '10.0.0.1', false],
  ['[::1]:81', 'http://[::1]:81', '::1', true],
  ['127.0.0.1', 'http://[::1]', '::1', false],
])('allowing %s, %s at %s passes: %s', (pattern, url, address, passes) => {
  expect(verdict(url, [address], [pattern])).toBe(passes ? 'allowed' : 'address-not-allowed')
})

test.each([
  '',
  '*',
  '*.',
  '*.10.0.0.1',
  'http://a.test',
  'a.test/x',
  'a..test',
  'a.test:0',
  'a.test:65536',
  '10.2',
  '010.0.0.1',
  '10.0.0.0/33',
  '10/8',
])('“%s” is no host pattern', (text) => expect(isHostPattern(text)).toBe(false))
