import { onTestFinished } from 'vitest'

/** A mock device that ends with the test. */
export async function forTest(starting) {
  const device = await starting
  onTestFinished(device.close)
  return device
}

export function accessTo(type, { url }, credentials = {}, changes = {}) {
  return {
    id: 'd1',
    name: 'Device',
    type,
    address: url,
    certificate: null,
    options: {},
    credentials,
    ...changes,
  }
}

/** For December 2025 and two hosts. */
export function searchRequest(changes = {}) {
  return {
    ...{ ids: ['CVE-2099-1234'], names: [], indicators: [], patterns: [], timeZone: 'UTC' },
    period: { from: '2025-12-01T00:00:00.000Z', to: '2025-12-31T12:00:00.000Z' },
    hosts: [
      { name: 'shop-01', addresses: ['10.0.1.11'] },
      { name: 'shop-02', addresses: ['10.0.1.12'] },
    ],
    ...changes,
  }
}
