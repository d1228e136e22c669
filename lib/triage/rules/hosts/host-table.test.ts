import { describe, expect, it } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { refusalOf } from '@/test/errors'
import { host } from '@/test/triage-cases'
import { readHosts } from '../host-input/read-hosts'
import { applyAnswer as applyWith, BLANK_HOST, mergeHosts } from './host-table'

const applyAnswer = (table, given) => applyWith(table, given, () => null)
const web = (status, changes) => host(status, { host: 'web', ...changes })
const answer = (topic, finding, rows = [], mitigated = false) => ({ topic, finding, rows, mitigated })
const brief = (hosts) => hosts.map(({ version, status }) => `${version} ${status}`)

describe('merging rows', () => {
  it('leaves unknown what a new row does not say', () => {
    expect(mergeHosts([], [{ host: 'web' }, { host: 'web' }])).toEqual([{ ...BLANK_HOST, host: 'web' }])
  })

  it('updates a row by name in any case, keeps the rest of it, and leaves the old table alone', () => {
    const table = [web('affected')]
    expect(mergeHosts(table, [{ host: 'WEB', version: '3.5.7', owner: null }])).toEqual([
      web('affected', { version: '3.5.7' }),
    ])
    expect(table).toEqual([web('affected')])
  })

  it.each([{ ip: '192.0.2.99' }, { product: 'Other' }])('keeps a namesake with %j apart', (differs) => {
    const merged = mergeHosts([web('affected')], [{ host: 'web', status: 'fixed', ...differs }])
    expect(merged.map(({ status }) => status)).toEqual(['affected', 'fixed'])
  })

  it('keeps each version’s status with it, in whichever order two versions are pasted', () => {
    const rows = ['1', '2'].map((version) => ({ host: 'web', version }))
    for (const pasted of [rows, rows.toReversed()]) {
      expect(brief(mergeHosts([web('fixed', { version: '1' })], pasted))).toEqual(['1 fixed', '2 unknown'])
    }
  })

  it('does not carry "not affected" over to another version', () => {
    const table = [web('not_affected', { version: '2' })]
    const rows = [{ host: 'web', version: '1' }]
    expect(brief(mergeHosts(table, rows))).toEqual(['1 unknown'])
    expect(brief(mergeHosts(table, [{ host: 'web', version: '2' }]))).toEqual(['2 not_affected'])
    expect(brief(applyAnswer(table, answer('asset', 'no', rows)))).toEqual(['1 not_affected'])
    expect(refusalOf(() => applyAnswer(table, answer('remediation', 'yes', rows))).message).toContain('web')
  })

  it('applies a bare name to every row of that host', () => {
    const table = ['1', '2'].map((version) => web('affected', { version }))
    expect(brief(mergeHosts(table, [{ host: 'web', status: 'fixed' }]))).toEqual(['null fixed', 'null fixed'])
  })

  it('takes hosts up to the limit, and names it past that', () => {
    const rows = Array.from({ length: LIMITS.hostsPerTriage }, (_, index) => ({ host: `h${index}` }))
    const full = mergeHosts([], rows)
    expect(full).toHaveLength(LIMITS.hostsPerTriage)
    expect(refusalOf(() => mergeHosts(full, [{ host: 'more' }])).message).toContain('the limit is 20000')
  })
})

describe('an answer', () => {
  it.each([
    ['asset', 'yes', false, 'unknown', 'affected'],
    ['asset', 'yes', false, 'not_affected', 'affected'],
    ['asset', 'yes', false, 'fixed', 'fixed'],
    ['asset', 'no', false, 'unknown', 'not_affected'],
    ['asset', 'unknown', false, 'unknown', 'unknown'],
    ['remediation', 'yes', false, 'affected', 'fixed'],
    ['remediation', 'yes', false, 'not_affected', 'not_affected'],
    ['remediation', 'no', true, 'affected', 'mitigated'],
    ['remediation', 'no', true, 'fixed', 'fixed'],
    ['remediation', 'no', false, 'affected', 'affected'],
    ['remediation', 'unknown', true, 'affected', 'affected'],
    [null, 'yes', false, 'unknown', 'unknown'],
  ])('on %s of %s (stopgap: %s) turns a named %s host %s', (topic, finding, mitigated, before, after) => {
    expect(applyAnswer([web(before)], answer(topic, finding, [{ host: 'web' }], mitigated))).toEqual([
      web(after, after === 'fixed' && before !== 'fixed' ? { version: null } : {}),
    ])
  })

  it('yields to a status that the row itself gives', () => {
    const [row] = applyAnswer([], answer('asset', 'yes', [{ host: 'web', status: 'not_affected' }]))
    expect(row.status).toBe('not_affected')
  })

  it('does not clear a host whose version it gives as unknown', () => {
    // The page reads the text, and sends the rows to be read again.
    const rows = readHosts(readHosts('主机,版本\nnew,3.6.2\nold,待确认'))
    expect(refusalOf(() => applyAnswer([], answer('asset', 'no', rows))).message).toContain('hold for old.')
    expect(brief(applyAnswer([], answer('asset', 'yes', rows)))).toEqual(['3.6.2 affected', 'null affected'])
    const stated = readHosts('host,version,status\nold,unknown,not affected')
    expect(brief(applyAnswer([], answer('asset', 'no', stated)))).toEqual(['null not_affected'])
  })

  it('marks the named hosts exposed after "yes", and all at risk unexposed after "no"', () => {
    const table = [web('affected', { exposure: 'unknown' }), host('not_affected', { exposure: 'yes' })]
    const exposures = (given) => applyAnswer(table, given).map(({ exposure }) => exposure)
    expect(exposures(answer('exposure', 'yes', [{ host: 'web' }]))).toEqual(['yes', 'yes'])
    expect(exposures(answer('exposure', 'no'))).toEqual(['no', 'yes'])
  })

  it.each([
    [answer('asset', 'no'), web('unknown')],
    [answer('asset', 'no', [{ host: 'web' }]), web('fixed')],
    [answer('exposure', 'no'), web('fixed', { exposure: 'yes' })],
    [answer('exposure', 'no', [{ host: 'web', exposure: 'unknown' }]), web('affected')],
    [answer('remediation', 'yes'), web('affected')],
    [answer('remediation', 'yes'), web('unknown')],
    [answer('remediation', 'yes'), web('mitigated')],
    [answer('remediation', 'no', [], true), web('unknown')],
  ])('cannot be better than its rows (%#)', (given, row) => {
    expect(refusalOf(() => applyAnswer([row], given))).toMatchObject({
      code: 'answer-contradicts-hosts',
      message: expect.stringContaining('does not hold for web.'),
    })
  })

  it('names the first hosts in its way, and counts the rest', () => {
    const table = [...'abcdefg'].map((name) => host('affected', { host: name }))
    const { phrase } = refusalOf(() => applyAnswer(table, answer('remediation', 'yes')))
    expect(phrase.en).toContain('a, b, c, d, e and 2 more')
    expect(phrase.zh).toContain('等 7 台主机')
  })
})
