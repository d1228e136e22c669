import fc from 'fast-check'
import { NextIntlClientProvider } from 'next-intl'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { beforeAll, expect, it } from 'vitest'
import { VerdictCard } from '@/components/triage/case/verdict-card'
import { isAppError } from '@/lib/base/errors'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { createTokenFor } from '@/lib/platform/accounts/tokens'
import { snapshotTriage } from '@/lib/report/compose/snapshot'
import { blockText } from '@/lib/report/document/model'
import { composeCurrent } from '@/lib/report/files/reports'
import { STORY_GATE } from '@/lib/report/gates/story-gate'
import { compareInventories, decideProposals } from '@/lib/triage/cases/compare'
import { hostRows } from '@/lib/triage/cases/host-view'
import { loadCase } from '@/lib/triage/cases/load-case'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { TOPICS } from '@/lib/triage/rules/case'
import { listParts } from '@/lib/triage/rules/units'
import { listRuns } from '@/lib/triage/runs/list-runs'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { runGate } from '@/lib/workflow/gate-result'
import { messagesIn } from '@/messages'
import { ok } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { publishFlaw, uploadAssets } from '@/test/evidence'
import { ANALYST, drive, openTriage } from '@/test/runs'
import { returnForm, returnSheet, tell } from '@/test/story'

// Random answers, corrections, forms, sheets and inventories are played against a real triage. Beside it
// a model keeps what was accepted, by rules of its own.

useDatabase()

const ID = 'CVE-2099-0001'
const [IN_RANGE, SAFE] = ['2.9.0', '2.10.0']
const NOTE_ONLY = 'a note, and no finding'
const inventories = new Map()
let [unitId, api] = []

beforeAll(async () => {
  await installBuiltIns()
  await publishFlaw(ID)
  await addUnits(ANALYST, { text: 'East' })
  unitId = (await listUnits())[0].id
  const { token } = await createTokenFor(COMMAND_LINE, { email: 'analyst@example.com', role: 'analyst' })
  api = { as: null, headers: { authorization: `Bearer ${token}` } }
})

const often = (usual, ...others) => fc.constantFrom(usual, usual, ...others)
const finding = often('no', 'yes', 'unknown')
const version = often(SAFE, IN_RANGE)
const part = fc.constantFrom('own', 'unit')
const reason = fc.boolean()
const step = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      kind: fc.constant('answer'),
      part,
      topic: often('asset', 'asset', ...TOPICS),
      finding,
      version: often(null, SAFE, IN_RANGE),
      reason,
    }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constant('form'),
      findings: fc.record({
        asset: often('no', 'yes', '', NOTE_ONLY),
        exposure: often('', 'yes', 'no', NOTE_ONLY),
        remediation: often('', 'yes', 'no', NOTE_ONLY),
      }),
      row: fc.option(fc.tuple(version, fc.constantFrom('not affected', 'affected', 'fixed', '')), {
        freq: 2,
      }),
      reason,
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      kind: fc.constant('sheet'),
      part,
      version,
      status: fc.constantFrom('fixed', 'not affected', 'affected', 'mitigated'),
    }),
  },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('inventory'), version, accept: fc.boolean() }) },
)

/** What chance seldom gets to: a form over an answer, then a stopgap and a fix after “not all fixed”. */
const RARE = [
  { kind: 'answer', part: 'unit', topic: 'asset', finding: 'yes', version: IN_RANGE },
  { kind: 'form', findings: { asset: NOTE_ONLY, remediation: 'no' }, reason: true },
  { kind: 'sheet', part: 'unit', version: IN_RANGE, status: 'mitigated' },
  { kind: 'sheet', part: 'unit', version: SAFE, status: 'fixed' },
]

/** Each part has one host, named after it. `vulnerable`: its last version is in the range, and nobody said why not. */
const blankPart = () => ({ findings: {}, checked: {}, vulnerable: false, hasHost: false })

const PLAYS = {
  async answer({ part, topic, finding, version, reason }, id, model, turn) {
    const isJustified = reason && topic === 'asset' && finding === 'no'
    const values = {
      finding,
      checked: 'Everything',
      ...(version && { hosts: [{ host: part, version }] }),
      ...(reason && { [isJustified ? 'justification' : 'notes']: `Reason ${turn}` }),
    }
    if (!(await tell(id, part === 'own' ? null : unitId, topic, values))) return
    const known = model[part]
    if (topic !== 'remediation' && known.findings[topic] === 'yes' && finding !== 'yes')
      expect(reason).toBe(true)
    known.findings[topic] = finding
    known.checked[topic] = values.checked
    if (version) Object.assign(known, { hasHost: true, vulnerable: version === IN_RANGE && !known.justified })
    if (isJustified && known.vulnerable) Object.assign(known, { vulnerable: false, justified: true })
  },
  async form({ findings, row, reason }, id, model, turn) {
    const filled = Object.entries(findings).filter(([, finding]) => finding)
    // The notes make each form a new one.
    const answers = Object.fromEntries(
      filled.map(([topic, finding]) => [
        topic,
        { ...(finding !== NOTE_ONLY && { finding }), notes: `Form ${turn}` },
      ]),
    )
    const rows = row && findings.asset ? [['unit', '', '', ...row]] : []
    await returnForm(id, unitId, answers, rows, reason ? { reason: 'Checked by telephone' } : {})
    const known = model.unit
    for (const [topic, cell] of filled) {
      const was = known.findings[topic]
      const listsRisk = topic === 'asset' && was === 'no' && row && row[1] !== 'not affected'
      const finding = cell !== NOTE_ONLY ? cell : listsRisk ? 'unknown' : (was ?? 'unknown')
      if (finding !== was) delete known.checked[topic]
      if (topic !== 'remediation' && known.findings[topic] === 'yes' && finding !== 'yes')
        expect(reason).toBe(true)
      known.findings[topic] = finding
    }
    if (filled.length > 0) known.findings.asset ??= 'unknown'
    if (rows.length > 0)
      Object.assign(known, { hasHost: true, vulnerable: row[0] === IN_RANGE && !known.justified })
  },
  async sheet({ part, version, status }, id, model) {
    if (!model[part].hasHost) return
    const { updated } = await returnSheet(id, { [part]: { Version: version, Status: status } })
    if (updated > 0) model[part].vulnerable = version === IN_RANGE && !model[part].justified
  },
  async inventory({ version, accept }, id, model) {
    if (!inventories.has(version))
      inventories.set(version, await uploadAssets([`own,gatekeeper,${version},,`]))
    await compareInventories(ANALYST, id, [inventories.get(version)])
    const { at, proposals } = (await loadCase(id)).comparison
    if (accept) await decideProposals(ANALYST, id, { at, accepted: proposals.map((_, position) => position) })
    model.own.hasHost = true
    if (version === IN_RANGE) model.own.vulnerable = !model.own.justified
    else if (accept && proposals.length > 0) model.own.vulnerable = false
  },
}

const tellsOfRisk = ({ findings: { exposure, compromise, remediation } }) =>
  exposure === 'yes' || compromise === 'yes' || remediation === 'no'

const PRINTED = {
  affected: 'Affected',
  fixed: 'Fixed',
  not_affected: 'Not affected',
  under_investigation: 'Not verified',
}
const HOST_VEX = { unknown: 'under_investigation', mitigated: 'affected' }

function renderCard(triage) {
  const props = { locale: 'en', timeZone: 'UTC', messages: messagesIn('en') }
  return renderToStaticMarkup(
    createElement(NextIntlClientProvider, props, createElement(VerdictCard, { triage, final: false })),
  )
}

async function checkStory(id, model, seen) {
  const [triage, run, vex] = await Promise.all([
    loadCase(id),
    ok(`GET /runs/${id}`, api),
    ok(`GET /runs/${id}/openvex`, api),
  ])
  const stated = (urn) =>
    vex.statements.find(({ products }) => products.some((each) => each['@id'] === urn))?.status
  const { model: report } = await composeCurrent(triage, 'en')
  const opening = blockText(report.body[0])
  const { status, level } = run.verdict
  const label = (each) => `>${messagesIn('en').triageStatus[each]}<`

  expect(stated('urn:paicha:organisation')).toBe(status)
  expect(renderCard(triage)).toContain(label(status))
  expect((await listRuns()).items.find((each) => each.id === id).verdict).toEqual(run.verdict)
  expect(/(confirmed|are) not affected/.test(opening)).toBe(status === 'not_affected')
  // Fixed hosts are counted beside whatever is still open, so only those words alone say that all is fixed.
  const saysFixed = /affected, (all )?fixed|all are fixed/.test(opening)
  const saysMore =
    /further|unknown|not (yet|been)|had not|no unit|in part|provisionally|conflict|contradict/.test(opening)
  if (status === 'fixed') expect(saysFixed, opening).toBe(true)
  else expect(saysFixed && !saysMore, opening).toBe(false)
  // A nil report names no level.
  expect(/risk level is (?:provisionally )?(\w+)/.exec(opening)?.[1] ?? 'none').toBe(level)
  const conflicts = run.warnings.filter(({ code }) => code === 'conflict').map(({ message }) => message)
  const gate = await runGate(STORY_GATE, () => ({ ...snapshotTriage(triage), model: report }))
  expect(gate.failures.map(({ en }) => en)).toEqual(conflicts)

  for (const [at, name] of ['own', 'unit'].entries()) {
    const [known, { triage: own }] = [model[name], listParts(triage)[at]]
    // A nil report has no table, and clears every part.
    const printed = report.attachments[0]?.rows[at][3] ?? PRINTED.not_affected
    const partStatus = Object.keys(PRINTED).find((each) => PRINTED[each] === printed)
    const answers = own.questions.flatMap(({ topic, answer }) => (answer ? [[topic, answer.finding]] : []))
    expect(Object.fromEntries(answers)).toEqual(known.findings)
    const checked = own.questions.flatMap(({ topic, answer }) =>
      answer?.checked ? [[topic, answer.checked]] : [],
    )
    expect(Object.fromEntries(checked)).toEqual(known.checked)
    if (known.findings.compromise === 'yes') expect(printed).toBe('Compromised')
    else {
      expect(renderCard(own)).toContain(label(partStatus))
      if (name === 'unit') expect(stated('urn:paicha:unit:East')).toBe(partStatus)
    }

    const mayBeClear = known.findings.asset === 'no' && !tellsOfRisk(known) && !known.vulnerable
    if (partStatus === 'not_affected') expect(mayBeClear).toBe(true)
    else expect(status).not.toBe('not_affected')
    if (partStatus && (known.findings.asset === 'yes' || known.vulnerable))
      expect(['affected', ...(known.vulnerable ? [] : ['fixed'])]).toContain(partStatus)
    if (mayBeClear && !known.hasHost) expect(partStatus).toBe('not_affected')
    if (known.findings.asset === 'no' && tellsOfRisk(known)) expect(conflicts).not.toEqual([])

    const { hosts } = await ok(`GET /runs/${id}${name === 'own' ? '' : `/units/${unitId}`}/hosts`, api)
    expect((await hostRows(own, 'en')).map(({ host }) => host.status)).toEqual(
      hosts.map((host) => host.status),
    )
    const isAllFixed = hosts.every((host) => ['fixed', 'not_affected'].includes(host.status))
    const isRepaired = hosts.some((host) => host.status === 'fixed')
    if (partStatus === 'fixed') {
      expect(isAllFixed).toBe(true)
      expect(isRepaired ? ['yes', 'no', 'unknown'] : ['yes']).toContain(known.findings.remediation)
    } else if (partStatus && known.findings.asset === 'yes' && known.findings.remediation) {
      if (isAllFixed && isRepaired && conflicts.length === 0)
        expect(known.findings.remediation).toBe('unknown')
    }
    for (const host of hosts) {
      seen.add(`${host.status} host`)
      const urn = name === 'own' ? 'urn:paicha:host:own' : 'urn:paicha:unit:East:host:unit'
      expect(stated(urn)).toBe(HOST_VEX[host.status] ?? host.status)
      if (host.status !== 'not_affected') expect(partStatus).not.toBe('not_affected')
      if (host.version === IN_RANGE && !host.justification)
        expect(['affected', 'mitigated']).toContain(host.status)
    }
    seen.add(partStatus)
  }
  seen.add(conflicts.length > 0 ? 'conflict' : status === 'not_affected' && 'all clear')
}

it('no part is “not affected” while anything on record says otherwise, and every output tells one story', async () => {
  const seen = new Set()
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 10 }), async (steps) => {
    const { id } = await openTriage(ID)
    await sendToUnits(ANALYST, id, { unitIds: [unitId], due: '2099-01-01' })
    const model = { own: blankPart(), unit: blankPart() }
    for (const [turn, each] of steps.entries()) {
      await PLAYS[each.kind](each, id, model, turn).catch((error) => {
        if (!isAppError(error) || error.kind !== 'invalid') throw error
        seen.add(error.code)
      })
      await drive(id)
      await checkStory(id, model, seen)
    }
  })
  await fc.assert(property, { seed: 12, numRuns: 20, examples: [[RARE]], endOnFailure: true })
  const outcomes = [...Object.keys(PRINTED), 'conflict', 'all clear', 'mitigated host', 'unknown host']
  const refusals = ['justification-needed', 'reason-needed', 'form-withdraws-risk', 'invalid-form']
  expect([...seen]).toEqual(expect.arrayContaining([...outcomes, ...refusals]))
})
