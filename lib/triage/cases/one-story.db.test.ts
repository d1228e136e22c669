import { beforeAll, describe, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { blockText } from '@/lib/report/document/model'
import { issueEdition } from '@/lib/report/editions/issue'
import { renderCurrent } from '@/lib/report/files/reports'
import { getRun } from '@/lib/report/runs/get-run'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { BLANK_HOST } from '@/lib/triage/rules/hosts/host-table'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { useDatabase } from '@/test/database'
import { editionIn, seen } from '@/test/editions'
import { publishFlaw, uploadAssets } from '@/test/evidence'
import { ANALYST, openQuestions, openTriage } from '@/test/runs'
import { returnForm, returnSheet, tell } from '@/test/story'
import { setFacts, setHosts } from './change-case'
import { compareInventories, decideProposals } from './compare'
import { loadCase } from './load-case'

useDatabase()

const ID = 'CVE-2099-0001'
const [YES, NO] = [{ finding: 'yes' }, { finding: 'no' }]
const QUIET = { ...NO, checked: 'Logs of December' }
let unit: string

beforeAll(async () => {
  await installBuiltIns()
  await publishFlaw(ID)
  await addUnits(ANALYST, { text: '东区' })
  unit = (await listUnits())[0].id
})

const start = async (rest = {}) => (await openTriage(ID, rest)).id
const verdict = async (id) => (await getRun(id)).verdict
const conflicts = async (id) =>
  (await getRun(id)).warnings.filter(({ code }) => code === 'conflict').map(({ message }) => message)
const statuses = async (id) =>
  Object.fromEntries((await loadCase(id)).hosts.map(({ host, status }) => [host, status]))
const report = async (id) => (await renderCurrent(id, 'zh')).model.body.map(blockText).join('\n')
const refusal = (promise, code) => expect(promise).rejects.toMatchObject({ code })
const edit = async (id, rows) =>
  setHosts(
    ANALYST,
    id,
    rows.map((row) => ({ ...BLANK_HOST, ...row })),
    (await loadCase(id)).hostsVersion,
  )

async function sentAndClear() {
  const id = await start()
  await sendToUnits(ANALYST, id, { unitIds: [unit], due: '2099-01-01' })
  await tell(id, null, 'asset', NO)
  return id
}

describe('a “no” on assets', () => {
  it.each([
    [{ exposure: YES }, 'exposed'],
    [{ remediation: NO }, 'not fixed'],
    [{ remediation: { ...NO, mitigated: 'yes' } }, 'not fixed'],
    [{ compromise: YES }, 'compromised'],
  ])('beside %j on a form is a conflict, rated at its worst and never issued', async (other, words) => {
    const id = await sentAndClear()
    await returnForm(id, unit, { asset: NO, ...other })
    expect(await verdict(id)).toMatchObject({ status: 'under_investigation', level: 'high' })
    expect(await conflicts(id)).toEqual([expect.stringMatching(new RegExp(`东区.*${words}.*Zhang`))])
    expect(await report(id)).toContain('相互矛盾的记录')
    await refusal(editionIn('in_review', id), 'gates-failed')
  })

  it('is one point in the report, however many answers contradict it', async () => {
    const id = await sentAndClear()
    await returnForm(id, unit, { asset: NO, exposure: YES, remediation: NO })
    expect(await report(id)).toContain(
      '一是东区相互矛盾的记录何者属实（既答复没有资产运行过受影响版本，又答复有受影响主机对外暴露、有受影响主机未修复）；二是',
    )
  })

  it('stands beside attempts, and beside “all fixed”', async () => {
    const id = await sentAndClear()
    await returnForm(id, unit, { asset: NO, traces: YES, remediation: YES })
    expect([(await verdict(id)).status, await conflicts(id)]).toEqual(['not_affected', []])
  })

  it('given as a correction clears nothing until the other answers are taken back too', async () => {
    const id = await start()
    await tell(id, null, 'asset', { ...YES, notes: 'See the ledger' })
    await tell(id, null, 'exposure', YES)
    await refusal(tell(id, null, 'asset', { ...NO, notes: 'See the ledger' }), 'reason-needed')
    await tell(id, null, 'asset', { ...NO, justification: 'It was another product' })
    expect((await verdict(id)).status).toBe('under_investigation')
    await refusal(tell(id, null, 'exposure', { finding: 'unknown', notes: 'N/A' }), 'reason-needed')
    await tell(id, null, 'exposure', { ...NO, notes: 'It was another product' })
    expect([(await verdict(id)).status, await conflicts(id)]).toEqual(['not_affected', []])
  })

  it('keeps an approved edition from being issued once a conflict has arisen', async () => {
    const id = await sentAndClear()
    await returnForm(id, unit, { asset: { finding: 'unknown' }, exposure: YES })
    const edition = await editionIn('approved', id)
    await tell(id, unit, 'asset', NO)
    await refusal(issueEdition(ANALYST, edition, await seen(edition, { serial: 1 })), 'report-outdated')
  })
})

describe('a typed host', () => {
  it.each([
    'host,product,version\nweb,Gatekeeper,2.9.0',
    'host,version\nweb,2.9.0',
    'host,product\nweb,Acme gatekeeper 2.9.0',
  ])('in the range needs a justification for a “no”: %j', async (hosts) => {
    const id = await start()
    await refusal(tell(id, null, 'asset', { ...NO, hosts }), 'justification-needed')
    await tell(id, null, 'asset', { ...NO, hosts, justification: 'The module is not loaded' })
    expect((await verdict(id)).status).toBe('not_affected')
    expect(await report(id)).toContain('1台经人工判定不受影响')
  })

  it('is called outside the range only if it was held against it', async () => {
    const id = await start()
    await tell(id, null, 'asset', {
      ...NO,
      hosts: 'host,product,version\na,gatekeeper,2.10.0\nb,,\nc,nginx,1.24.0',
    })
    expect(await report(id)).toContain('1台不在影响范围内；2台经人工排除')
  })

  it('is held against the range in the table and on a form too', async () => {
    const id = await sentAndClear()
    await refusal(
      edit(id, [{ host: 'web', version: '2.9.0', status: 'not_affected' }]),
      'justification-needed',
    )
    await refusal(
      returnForm(id, unit, { asset: NO }, [['web', '', 'gatekeeper', '2.9.0', 'not affected']]),
      'invalid-form',
    )
    await edit(id, [{ host: 'web', version: '2.9.0' }])
    expect(await statuses(id)).toEqual({ web: 'affected' })
  })

  it('loses its clearance when the range grows, and the skipped questions open', async () => {
    const id = await start()
    await tell(id, null, 'asset', { ...NO, hosts: 'host,product,version\nweb,gatekeeper,3.1.0' })
    await setFacts(ANALYST, id, { product: 'gatekeeper', versions: '< 3.2.0' })
    expect([await statuses(id), (await conflicts(id)).length]).toEqual([{ web: 'affected' }, 1])
    expect(openQuestions(await getRun(id))).toContain('ask_exposure')
  })

  it('that a correction no longer ticks is no longer affected, exposed or fixed', async () => {
    const id = await start()
    await tell(id, null, 'asset', { ...YES, hosts: ['a', 'b', 'c'] })
    await tell(id, null, 'exposure', { ...YES, hosts: ['a', 'b'] })
    await tell(id, null, 'asset', { ...YES, hosts: ['a', 'b'] })
    await tell(id, null, 'exposure', { ...YES, hosts: ['a'] })
    const rows = (await loadCase(id)).hosts.map(({ status, exposure }) => `${status} ${exposure}`)
    expect(rows).toEqual(['affected yes', 'affected unknown', 'unknown unknown'])
  })
})

describe('a pasted host', () => {
  it('that a correction leaves out loses the status that its row spelt out', async () => {
    const id = await start()
    const rows = ['a', 'b'].map((host) => ({ host, status: 'affected' }))
    for (const hosts of [rows, rows.slice(0, 1)]) await tell(id, null, 'asset', { ...YES, hosts })
    expect(await statuses(id)).toEqual({ a: 'affected', b: 'unknown' })
  })

  it('keeps a justification only for the status and version that it was given for', async () => {
    const id = await start()
    const hosts = 'host,version\nweb,2.9.0'
    await tell(id, null, 'asset', { ...NO, hosts, justification: 'The module is not loaded' })
    for (const cells of [{ Status: 'fixed' }, { Status: 'fixed', Version: '2.9.5' }]) {
      expect(await returnSheet(id, { web: cells })).toMatchObject({ updated: 0, problems: [{}] })
    }
    await tell(id, null, 'asset', { ...YES, hosts })
    await refusal(tell(id, null, 'remediation', { ...YES, hosts }), 'fixed-but-vulnerable')
  })
})

describe('a later form', () => {
  it('that says “not all fixed” beside a list of fixes is a conflict, unless it said so before', async () => {
    for (const [notes, status, count] of [
      [{ notes: 'A branch office is still to do' }, 'affected', 1],
      [{}, 'fixed', 0],
    ] as const) {
      const id = await sentAndClear()
      await returnForm(id, unit, { asset: YES, remediation: NO }, [['web', '', '', '2.9.0', 'affected']])
      await returnForm(id, unit, { remediation: { ...NO, ...notes } }, [['web', '', '', '2.10.0', 'fixed']])
      expect([(await verdict(id)).status, (await conflicts(id)).length]).toEqual([status, count])
    }
  })

  it('takes back a “yes” only with the analyst’s reason, which the report prints', async () => {
    const id = await sentAndClear()
    await returnForm(id, unit, { asset: YES })
    await refusal(returnForm(id, unit, { asset: { ...NO, notes: 'None here' } }), 'form-withdraws-risk')
    await refusal(returnForm(id, unit, { asset: { finding: 'unknown' } }), 'form-withdraws-risk')
    expect((await verdict(id)).status).toBe('affected')
    await returnForm(id, unit, { asset: NO }, [], { reason: '电话核实，首表填错' })
    expect((await verdict(id)).status).toBe('not_affected')
    expect(await report(id)).toContain('电话核实，首表填错')
  })

  it('clears an affected host only with a reason', async () => {
    const id = await sentAndClear()
    await returnForm(id, unit, { asset: YES }, [['web', '', '', '', 'affected']])
    await refusal(
      returnForm(id, unit, { asset: YES }, [['web', '', '', '', 'not affected']]),
      'form-withdraws-risk',
    )
  })

  it('erases no answer, note, host or status that it leaves blank', async () => {
    const id = await sentAndClear()
    const first = {
      asset: { ...YES, checked: 'All hosts' },
      traces: QUIET,
      compromise: { ...YES, hosts: 'web' },
      remediation: NO,
    }
    await returnForm(id, unit, first, [['web', '', '', '', 'affected', 'yes']])
    await returnForm(id, unit, { asset: { notes: 'One more' }, compromise: { ...YES, hosts: 'db' } }, [
      ['web'],
      ['db', '', '', '', 'affected'],
    ])
    const { questions, hosts } = (await loadCase(id)).units[0]
    expect(questions.map(({ answer }) => answer)).toMatchObject([
      { finding: 'yes', checked: 'All hosts', notes: 'One more' },
      null,
      QUIET,
      { finding: 'yes', hosts: ['web', 'db'] },
      NO,
    ])
    expect(hosts).toMatchObject([{ status: 'affected', exposure: 'yes' }, { status: 'affected' }])
  })
})

describe('a fix', () => {
  async function unfixed(remediation = NO) {
    const id = await start({
      inventoryId: await uploadAssets(['a,gatekeeper,2.9.0,,', 'b,gatekeeper,2.8.0,,']),
    })
    for (const [topic, values] of Object.entries({
      asset: YES,
      exposure: YES,
      traces: QUIET,
      compromise: QUIET,
      remediation,
    })) {
      if (values) await tell(id, null, topic, values)
    }
    return id
  }
  const FIXED = { Status: 'fixed', Version: '2.10.0' }

  it('of every host settles an earlier “not fixed”, and a later one is a conflict', async () => {
    const id = await unfixed()
    await returnSheet(id, { a: FIXED })
    expect(await verdict(id)).toMatchObject({ status: 'affected', level: 'high' })
    await returnSheet(id, { b: FIXED })
    expect(await verdict(id)).toMatchObject({ status: 'fixed', level: 'low', unconfirmed: [] })
    expect(await report(id)).toContain('据主机清单，受影响主机已全部修复')
    expect(await report(id)).not.toContain('尚未全部修复')
    await editionIn('in_review', id)
    await tell(id, null, 'remediation', { ...NO, notes: 'One more was found' })
    expect([(await verdict(id)).level, (await conflicts(id)).length]).toEqual(['high', 1])
    expect(await report(id)).toContain('此前已登记修复，二者不符')
    expect(await report(id)).not.toMatch(/均已修复。|不改变风险等级/)
  })

  it('of every host settles an earlier “unknown”, and is no answer to an open question', async () => {
    const [unsure, open] = [await unfixed({ finding: 'unknown' }), await unfixed(null)]
    for (const id of [unsure, open]) await returnSheet(id, { a: FIXED, b: FIXED })
    expect(await verdict(unsure)).toMatchObject({ status: 'fixed', level: 'low', unconfirmed: [] })
    expect(await report(unsure)).not.toContain('尚未核实')
    expect(await verdict(open)).toMatchObject({ status: 'affected', unconfirmed: ['ask_remediation'] })
    expect(await report(open)).toContain('2台主机均已修复。是否还有其他主机需要修复尚未核实。')
  })

  it('is refused on a version that is still affected, or with a date to come', async () => {
    const id = await unfixed()
    const fixed = { host: 'a', status: 'fixed' }
    const other = { host: 'b', version: '2.8.0', status: 'affected' }
    await refusal(edit(id, [{ ...fixed, version: '2.9.0' }, other]), 'fixed-but-vulnerable')
    await refusal(edit(id, [{ ...fixed, version: '2.9.5' }, other]), 'fixed-but-vulnerable')
    await refusal(edit(id, [{ ...fixed, product: '网关', version: '2.9.5' }, other]), 'fixed-but-vulnerable')
    await refusal(edit(id, [{ ...fixed, version: '2.10.0', date: '2999-01-01' }, other]), 'fixed-in-future')
    await refusal(
      tell(id, null, 'remediation', { ...YES, hosts: 'host,version\na,2.9.5\nb,2.10.0' }),
      'fixed-but-vulnerable',
    )
    await edit(id, [{ ...fixed, version: '2.9.0', justification: 'Hotfix 7' }, other])
    expect([(await statuses(id)).a, await report(id)]).toEqual(['fixed', expect.stringContaining('Hotfix 7')])
  })

  it('that names only the hosts claims no version, and a correction restores the old one', async () => {
    const id = await unfixed()
    await tell(id, null, 'remediation', { ...YES, hosts: ['a', 'b'] })
    const [table] = (await renderCurrent(id, 'en')).model.attachments
    expect(table.rows[0]).toEqual(
      expect.arrayContaining(['gatekeeper\nwas 2.9.0', expect.stringContaining('New version not recorded')]),
    )
    await tell(id, null, 'remediation', NO)
    expect((await loadCase(id)).hosts).toMatchObject([
      { status: 'affected', version: '2.9.0' },
      { version: '2.8.0' },
    ])
  })

  it('is in conflict with a newer inventory, until an analyst says why it stands', async () => {
    const id = await start()
    await tell(id, null, 'asset', { ...YES, hosts: 'host,version,status\nweb,2.10.0,fixed' })
    await tell(id, null, 'remediation', YES)
    const inventory = await uploadAssets(['web,gatekeeper,2.9.0,,'])
    for (const _ of [1, 2]) await compareInventories(ANALYST, id, [inventory])
    expect([await statuses(id), (await verdict(id)).status]).toEqual([{ web: 'affected' }, 'affected'])
    expect(await conflicts(id)).toContainEqual(expect.stringContaining('a later inventory'))
    const { at } = (await loadCase(id)).comparison
    await decideProposals(ANALYST, id, { at, accepted: [], reason: 'The ledger was not updated' })
    await compareInventories(ANALYST, id, [inventory])
    expect([await statuses(id), await conflicts(id)]).toEqual([{ web: 'fixed' }, []])

    await compareInventories(ANALYST, id, [await uploadAssets(['web,gatekeeper,2.9.1,,'])])
    await decideProposals(ANALYST, id, { at: (await loadCase(id)).comparison.at, accepted: [] })
    expect((await loadCase(id)).hosts).toMatchObject([
      { status: 'affected', version: '2.9.1', justification: null },
    ])
  })
})
