import { beforeAll, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { editWorkflow } from '@/lib/engine/library/edit-workflow'
import { publishWorkflow } from '@/lib/engine/library/workflows'
import { closeQuestions } from '@/lib/engine/runs/answers'
import { blockText } from '@/lib/report/document/model'
import { findStoredReport } from '@/lib/report/files/reports'
import { useDatabase } from '@/test/database'
import { ANALYST, answerAll, drive, openQuestions, openTriage, person } from '@/test/runs'
import { VULN_TRIAGE } from './built-in'

useDatabase()

const EDITOR = person('editor')
const SUBJECT = '备份是否完好'
const NO = { finding: 'no', checked: '3月24日至4月23日的访问日志' }
const FOUR = {
  ask_exposure: NO,
  ask_attack_traces: NO,
  ask_compromise: NO,
  ask_remediation: { finding: 'yes', hosts: ['web-1'] },
}

beforeAll(async () => {
  await installBuiltIns()
  const node = {
    id: 'ask_backups',
    type: 'ask',
    prompt: `${SUBJECT}？`,
    fields: [
      { key: 'finding', type: 'finding' },
      { key: 'notes', type: 'text' },
    ],
  }
  const ops = [
    { op: 'add_node', node },
    { op: 'add_edge', edge: { from: 'investigate', to: 'ask_backups' } },
    { op: 'add_edge', edge: { from: 'ask_backups', to: 'collect_results' } },
  ]
  expect(await editWorkflow(EDITOR, VULN_TRIAGE, { baseRevision: 1, ops })).toEqual({
    revision: 2,
    problems: [],
  })
  await publishWorkflow(EDITOR, VULN_TRIAGE, 2)
})

async function atSixthQuestion() {
  const { id } = await openTriage('CVE-2024-90001')
  const run = await answerAll(id, { ask_asset_check: { finding: 'yes', hosts: ['web-1'] }, ...FOUR })
  expect(openQuestions(run)).toEqual(['ask_backups'])
  expect(run.verdict.unconfirmed).toEqual(['ask_backups'])
  return id
}

/** The verdict, and the report's paragraphs about the added question. */
async function finish(id) {
  await closeQuestions(ANALYST, id)
  const { status, verdict } = await drive(id)
  expect(status).toBe('succeeded')
  const { body } = (await findStoredReport(id, 'zh')).model
  return { verdict, mentions: body.map(blockText).filter((text) => text.includes(SUBJECT)) }
}

it('names an unanswered added question in the verdict, the completeness notice and the results', async () => {
  const { verdict, mentions } = await finish(await atSixthQuestion())
  expect(verdict.unconfirmed).toEqual(['ask_backups'])
  expect(mentions).toEqual([
    expect.stringContaining(`以下1项尚未核实：${SUBJECT}。`),
    `（五）${SUBJECT}。本项尚未核实。`,
  ])
})

it('reports the answer to an added question', async () => {
  const id = await atSixthQuestion()
  await answerAll(id, { ask_backups: { finding: 'yes', notes: '已完成恢复演练' } })
  const { verdict, mentions } = await finish(id)
  expect(verdict.unconfirmed).toEqual([])
  expect(mentions).toEqual([expect.stringMatching(/答复为“是”.*已完成恢复演练/)])
})

it('does not chase an added question that a confirmed “no” skips', async () => {
  const { id } = await openTriage('CVE-2024-90001')
  await answerAll(id, { ask_asset_check: NO })
  const { verdict, mentions } = await finish(id)
  expect(verdict.unconfirmed).toEqual([])
  expect(mentions.join()).not.toContain('尚未核实')
})
