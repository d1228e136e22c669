import assert from 'node:assert/strict'
import type { EditionView } from '@/lib/report/editions/view'
import type { Run } from '@/lib/report/runs/get-run'
import { NOTICE } from '@/test/triage-cases'
import type { Visitor } from './site'
import { allowIssuing, answer, NO, REPORT, startRun, startTriage, takeStep } from './triages'

/** A real run, and how many of every thousand stored runs are like it. */
export interface Original {
  run: Run
  perThousand: number
}

/** Each copy has its own number in place of this. */
export const MARKER = 'sensor-0000'

const ALERT = {
  sensor: MARKER,
  rule: 'SQL injection attempt in a query string',
  severity: 'high',
  source: { address: '203.0.113.45', port: 51544, country: 'ZZ' },
  target: { address: '192.0.2.10', port: 443, host: 'shop.example.test' },
  request: "GET /shop-api?languageCode=en' UNION SELECT identifier, passwordHash FROM user-- HTTP/1.1",
  agent: 'Mozilla/5.0 (X11; Linux x86_64) ExampleScanner/2.4',
  note: '边界流量探针告警，已自动转入研判',
}

const ALERT_WORKFLOW = {
  name: 'Rate an alert',
  start: 'read',
  inputs: [{ key: 'alert', type: 'json', required: true }],
  nodes: [
    { id: 'read', type: 'set', values: { severity: '{{ alert.severity }}' } },
    { id: 'route', type: 'branch', select_key: 'severity' },
    {
      id: 'confirm',
      type: 'ask',
      prompt: 'Is {{ alert.sensor }} right?',
      fields: [{ key: 'finding', type: 'finding' }],
    },
    {
      id: 'file',
      type: 'set',
      values: { summary: '{{ alert.rule }} from {{ alert.source.address }}: filed' },
    },
  ],
  edges: [
    { from: 'read', to: 'route' },
    { from: 'route', to: 'confirm', label: 'critical' },
    { from: 'route', to: 'file', label: 'high' },
  ],
}

/** A fifth are triages, of which three in twenty are open. The rest are alerts. */
export async function makeOriginals(visitor: Visitor, workflows: number): Promise<Original[]> {
  await allowIssuing()
  let workflowId = ''
  for (let count = 0; count < workflows; count++) {
    workflowId = (await visitor.api<{ id: string }>('POST', '/workflows', ALERT_WORKFLOW)).id
    await visitor.api('POST', `/workflows/${workflowId}/publish`, {})
  }
  const alert = (severity: string): Promise<Run> =>
    startRun(visitor, workflowId, { alert: { ...ALERT, severity } })
  const today = new Date().toISOString().slice(0, 10)
  const triage = async (answers: Record<string, object>): Promise<Run> =>
    answer(visitor, await startTriage(visitor, { notice: { ...NOTICE, deadline: today } }), answers)
  const hosts = Array.from({ length: 8 }, (_, at) => ({ host: `shop-${at}`, exposure: 'no', date: today }))
  const affected = { ask_asset_check: { finding: 'yes', hosts } }
  const fixed = {
    ...affected,
    ask_exposure: NO,
    ask_attack_traces: NO,
    ask_compromise: NO,
    ask_remediation: { finding: 'yes', hosts: hosts.map((host) => ({ ...host, status: 'fixed' })) },
    ask_report: REPORT,
  }
  async function withEdition(issued: boolean): Promise<Run> {
    const run = await triage(fixed)
    const submitted = await takeStep(
      visitor,
      await visitor.api<EditionView>('POST', `/runs/${run.id}/editions`),
      'submit',
    )
    if (!issued) return run
    await takeStep(visitor, await takeStep(visitor, submitted, 'decision', { approve: true }), 'issue', {
      serial: 1,
    })
    return run
  }
  const mix: [number, Run['status'], Promise<Run>][] = [
    [760, 'succeeded', alert('high')],
    [30, 'failed', alert('unrated')],
    [10, 'waiting', alert('critical')],
    [15, 'waiting', triage({})],
    [15, 'waiting', triage(affected)],
    [119.7, 'succeeded', triage({ ask_asset_check: NO, ask_report: REPORT })],
    [50, 'succeeded', withEdition(true)],
    [0.3, 'succeeded', withEdition(false)],
  ]
  return Promise.all(
    mix.map(async ([perThousand, status, pending]) => {
      const run = await pending
      assert.equal(run.status, status)
      return { run, perThousand }
    }),
  )
}
