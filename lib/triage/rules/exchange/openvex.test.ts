import { expect, it } from 'vitest'
import { verbatim } from '@/lib/base/language'
import { host, manyHosts, RULED_OUT, triageCase } from '@/test/triage-cases'
import { openVex } from './openvex'

const statements = (replies, hosts) =>
  openVex(triageCase(replies, { hosts }), { author: 'A', at: '2026-04-23T09:00:00Z' }).statements
const byProduct = (all) =>
  Object.fromEntries(
    all.flatMap((each) =>
      each.products.map((product) => [product['@id'].split(':')[3] ?? 'all', each.status]),
    ),
  )

it('calls unknown under investigation, and a stopgap affected', () => {
  const all = statements({}, manyHosts(5))
  expect(byProduct(all)).toEqual({
    all: 'affected',
    'shop-001': 'not_affected',
    'shop-002': 'fixed',
    'shop-003': 'affected',
    'shop-004': 'under_investigation',
    'shop-005': 'affected',
  })
  expect(all.map((each) => each.action_statement).join()).toContain('A stopgap is in place')
})

it('clears the whole only on a confirmed no', () => {
  expect(byProduct(statements({}, [host('not_affected')])).all).toBe('under_investigation')
  expect(byProduct(statements(RULED_OUT, []))).toEqual({ all: 'not_affected' })
})

it('gives a host with two rows the worse, and never lists a vulnerable package as fixed', () => {
  const match = {
    status: 'affected',
    version: '3.5.6',
    reason: verbatim('In range.'),
    purls: ['pkg:npm/shop@3.5.6'],
  }
  const all = statements({}, [
    host('fixed', { host: 'a' }),
    host('affected', { host: 'a', match }),
    host('fixed', { host: 'b', match }),
  ])
  expect(byProduct(all)).toEqual({ all: 'affected', a: 'affected', b: 'fixed' })
  expect(all.filter((each) => JSON.stringify(each).includes('pkg:npm')).map(({ status }) => status)).toEqual([
    'affected',
  ])
})
