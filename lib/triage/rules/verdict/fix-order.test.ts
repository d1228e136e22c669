import { expect, it } from 'vitest'
import { host, triageCase } from '@/test/triage-cases'
import { dueDate, fixOrder } from './fix-order'

const HOSTS = [
  host('not_affected', { host: 'clear', criticality: 'critical' }),
  host('fixed', { host: 'fixed', exposure: 'yes' }),
  host('mitigated', { host: 'stopgap' }),
  host('affected', { host: 'inner-normal', criticality: 'normal' }),
  host('affected', { host: 'inner-unstated' }),
  host('affected', { host: 'inner-critical', criticality: 'critical' }),
  host('unknown', { host: 'doubt', exposure: 'unknown', criticality: 'critical' }),
  host('affected', { host: 'edge', exposure: 'yes', criticality: 'low' }),
]

const order = (replies) =>
  fixOrder(triageCase(replies, { hosts: HOSTS })).map(
    ({ host, risk }) => `${host.host} ${risk?.level ?? '-'}`,
  )

it('orders by each host’s own level, then by criticality', () => {
  expect(order({ traces: 'no', compromise: 'no' })).toEqual([
    'edge high',
    'doubt high',
    'inner-critical medium',
    'inner-unstated medium',
    'inner-normal medium',
    'stopgap low',
    'fixed -',
    'clear -',
  ])
})

it('rates every open host high while a compromise is not ruled out, the certain ones first', () => {
  expect(order({}).slice(0, 6)).toEqual(
    ['edge', 'inner-critical', 'inner-unstated', 'inner-normal', 'doubt', 'stopgap'].map(
      (name) => `${name} high`,
    ),
  )
})

it('puts a compromised host first, also when it is fixed', () => {
  expect(order({ compromise: { finding: 'yes', hosts: ['fixed'] } })[0]).toBe('fixed high')
})

it('counts a due date from the start, by level', () => {
  const days = { high: 0, medium: 14, low: null }
  const due = (level) => dueDate({ risk: level && { level } }, '2026-12-25', days)
  expect(['high', 'medium', 'low', null].map(due)).toEqual(['2026-12-25', '2027-01-08', null, null])
})
