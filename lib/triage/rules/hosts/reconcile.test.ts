import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { verbatim } from '@/lib/base/language'
import { MATCH_STATUSES } from '@/lib/evidence/model/component'
import { HOST_STATUSES, wasAffected } from '../case'
import { matchedHosts } from './matched-hosts'
import { applyProposals, reconcile } from './reconcile'

const OLD = { name: 'March', stamp: 'a:1', day: '2026-03-01' }
const NEW = { name: 'April', stamp: 'a:2', day: '2026-04-01' }

function part(host, version, status, inventory = OLD, rest = {}) {
  const blank = { ip: null, purl: null, exposure: 'unknown', criticality: null, owner: null, place: '#1' }
  return {
    ...blank,
    host,
    product: 'gate',
    version,
    status,
    reason: verbatim(`${version} ${status}.`),
    inventory,
    ...rest,
  }
}

const into = (table, parts, listed = []) => reconcile(table, { matched: matchedHosts(parts), listed })
const statuses = (hosts) => hosts.map(({ host, status }) => `${host} ${status}`)
const kinds = ({ proposals }) => proposals.map(({ kind, before }) => `${before.host} ${kind}`)

describe('rows from components', () => {
  it('gives a host one row, as bad as its worst component', () => {
    const hosts = matchedHosts([
      part('web', '2.17', 'not_affected', OLD, { exposure: 'yes', criticality: 'low' }),
      part('WEB', '2.14', 'affected', OLD, { criticality: 'high' }),
      part('web', null, 'unknown'),
    ])
    expect(hosts).toMatchObject([
      { status: 'affected', version: '2.14', exposure: 'yes', criticality: 'high' },
    ])
  })

  it('joins a scanner’s address to the named host, and keeps namesakes at other addresses apart', () => {
    const hosts = matchedHosts([
      part('10.0.0.1', '1', 'affected', OLD, { ip: '10.0.0.1' }),
      part('web', '2', 'not_affected', OLD, { ip: '10.0.0.1' }),
      part('web', '2', 'not_affected', OLD, { ip: '10.0.0.2' }),
    ])
    expect(statuses(hosts)).toEqual(['web affected', 'web not_affected'])
  })
})

describe('a newer inventory', () => {
  const { hosts: table } = into(
    [],
    ['patched', 'same', 'missing', 'stripped'].map((name) => part(name, '1', 'affected')),
  )

  it('only proposes what is fixed, and leaves a host that it lacks affected', () => {
    const listed = ['patched', 'same', 'stripped'].map((host) => ({ host, ip: null, inventory: NEW }))
    const result = into(
      table,
      [part('patched', '2', 'not_affected', NEW), part('same', '1', 'affected', NEW)],
      listed,
    )
    expect(result.hosts).toEqual(table)
    expect(kinds(result)).toEqual(['patched fixed', 'stripped gone'])
    expect(applyProposals(table, result.proposals, [0], null)).toMatchObject([
      {
        status: 'fixed',
        version: '2',
        date: NEW.day,
        match: { status: 'affected', version: '1', since: { version: '2' } },
      },
      ...Array(3).fill({ status: 'affected' }),
    ])
  })

  it('drops a proposal whose row has been edited since', () => {
    const { proposals } = into(table, [part('patched', '2', 'not_affected', NEW)])
    const edited = table.map((row) => ({ ...row, version: '1.5' }))
    expect(applyProposals(edited, proposals, [0], null)).toEqual(edited)
  })

  it('questions a fix that it does not show, which the first inventory cannot', () => {
    const fixed = table.map((row) => ({ ...row, status: 'fixed' }))
    expect(kinds(into(fixed, [part('same', '1', 'affected', OLD)]))).toEqual([])
    expect(kinds(into(fixed, [part('same', '1', 'affected', NEW)]))).toEqual(['same regressed'])
  })

  it('respects a justification for the same version only', () => {
    const cleared = [{ ...table[0], status: 'not_affected', justification: 'The module is off.' }]
    expect(into(cleared, [part('patched', '1', 'affected', NEW)]).raised).toEqual([])
    expect(into(cleared, [part('patched', '1.1', 'affected', NEW)]).hosts).toMatchObject([
      { status: 'affected', justification: null },
    ])
  })

  it('takes a clearance back when the version can no longer be read', () => {
    const { hosts } = into([], [part('web', '2', 'not_affected')])
    expect(statuses(into(hosts, [part('web', null, 'unknown', NEW)]).raised)).toEqual(['web unknown'])
  })
})

it('never clears or drops a host that was affected, and is settled after one pass', () => {
  const parts = (inventory) =>
    fc.array(
      fc
        .tuple(
          fc.constantFrom('a', 'b', 'c'),
          fc.constantFrom('1', '2', null),
          fc.constantFrom(...MATCH_STATUSES),
        )
        .map((cells) => part(...cells, inventory)),
    )
  const edits = fc.array(fc.option(fc.constantFrom(...HOST_STATUSES)), { minLength: 3 })
  fc.assert(
    fc.property(parts(OLD), edits, parts(NEW), (first, edited, second) => {
      const table = into([], first).hosts.map((row, at) => ({ ...row, status: edited[at] ?? row.status }))
      const { hosts } = into(table, second)
      for (const [at, row] of table.entries())
        if (wasAffected(row))
          expect([row.status, row.status === 'fixed' && 'affected']).toContain(hosts[at].status)
      expect(new Set(hosts.map(({ host }) => host)).size).toBe(hosts.length)
      expect(into(hosts, second).hosts).toEqual(hosts)
    }),
    { seed: 5, numRuns: 500 },
  )
})

it('keeps an affected version on record when a later one cannot be read', () => {
  const [row] = into([], [part('web', '2.14', 'affected')]).hosts
  const overruled = { ...row, status: 'not_affected', justification: 'Not loaded' }
  expect(into([overruled], [part('web', 'latest', 'unknown', NEW)]).hosts).toMatchObject([
    { status: 'unknown', match: { status: 'affected', version: '2.14', since: { version: 'latest' } } },
  ])
})
