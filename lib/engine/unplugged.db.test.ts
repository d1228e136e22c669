import { beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { validate } from '@/lib/workflow/validate/validate'
import { useDatabase } from '@/test/database'
import { workflow } from '@/test/workflows'
import { createFromTemplate, listTemplates } from './library/built-ins'
import { publishWorkflow } from './library/workflows'
import { plugIn } from './plugins/plugin'
import { addAttachment } from './questions/attachments'
import { answerQuestion, closeQuestion } from './runs/answers'
import { driveToRest } from './runs/drive/drive-run'
import { findRuns } from './runs/read/find-runs'
import { readRun } from './runs/read/read-run'
import { removeFinishedRuns } from './runs/retention'
import { tryTool } from './runs/trials'
import { builtInSetup } from './tools/setup'
import { changeTrigger } from './triggers/manage'
import { listTriggers } from './triggers/store'
import { receiveWebhook } from './triggers/webhook'

// So that triage and report are not even loaded.
vi.mock('@/lib/ops/plugins', () => ({ installPlugins: () => {} }))
useDatabase()

/** Without them, any query of the engine's that reaches into a part above it fails. */
const TABLES_ABOVE = /^(Triage|FixedHost|Unit|Notice|Watch|Report|Edition|Intel|Inventory)/

let hook: { id: string; key?: string }
beforeAll(async () => {
  plugIn([])
  const tables = await db()
    .$queryRaw`SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public'`
  const above = tables.map(({ name }) => name).filter((name) => TABLES_ABOVE.test(name))
  expect(above).toEqual(expect.arrayContaining(['Triage', 'Report', 'Edition']))
  await db().$executeRawUnsafe(`DROP TABLE "${above.join('", "')}" CASCADE`)

  const { id, problems } = await createFromTemplate(
    COMMAND_LINE,
    { template: 'alert-triage' },
    builtInSetup(),
  )
  expect(problems).toEqual([])
  await publishWorkflow(COMMAND_LINE, id)
  hook = await changeTrigger(COMMAND_LINE, (await listTriggers(id))[0].id, { enabled: true })
})

function deliver(title: string) {
  const headers = { 'x-api-key': hook.key, 'idempotency-key': title }
  const body = JSON.stringify({ title, host: 'web-01' })
  return receiveWebhook(hook.id, new Request('http://localhost/', { method: 'POST', headers, body }))
}

async function driven(runId: string) {
  await driveToRest(runId)
  return (await readRun(runId)).run
}

test('the alert template runs from its webhook, through an answer, to its removal', async () => {
  const { id, status, questions } = await driven((await deliver('Webshell')).id)
  expect(status).toBe('waiting')
  await addAttachment(COMMAND_LINE, id, { name: 'access.log', bytes: new Uint8Array([1]) })
  await answerQuestion(COMMAND_LINE, questions[0].id, { finding: 'yes' })

  const run = await driven(id)
  expect(run).toMatchObject({ status: 'succeeded', output: { outcome: 'escalated' } })
  expect(run.steps.map((step) => step.status)).toContain('skipped')
  expect(await deliver('Webshell')).toMatchObject({ id, repeated: true, output: run.output })
  expect((await findRuns({ search: 'webshell' }, 0, 10, COMMAND_LINE)).ids).toEqual([id])

  await db().run.update({ where: { id }, data: { finishedAt: new Date(0) } })
  expect(await removeFinishedRuns(1, [])).toBe(1)
})

test('an alert whose question is closed stays unresolved', async () => {
  const { id, questions } = await driven((await deliver('Scan')).id)
  await closeQuestion(COMMAND_LINE, questions[0].id)
  expect((await driven(id)).output).toMatchObject({ outcome: 'unresolved' })
})

test('only the engine’s own templates and tools are offered', async () => {
  expect(listTemplates().map(({ id }) => id)).toEqual(['blank', 'alert-triage', 'ask-and-branch'])
  const [{ name }, ...others] = builtInSetup().tools
  expect(others).toEqual([])
  expect(await tryTool(COMMAND_LINE, { name, args: { key: 'k' } })).toMatchObject({ error: null })
})

test('a process that was never given its plugins stores no answer', async () => {
  const { id, questions } = await driven((await deliver('Forgotten')).id)
  delete globalThis.paichaPlugins
  onTestFinished(() => plugIn([]))
  await expect(answerQuestion(COMMAND_LINE, questions[0].id, { finding: 'yes' })).rejects.toThrow(/plugins/)
  expect((await readRun(id)).run.questions).toMatchObject([{ state: 'open' }])
})

test('the format has no report node and no hosts field', () => {
  const fields = [{ key: 'hosts', type: 'hosts' }]
  const definition = workflow({ q: { type: 'ask', prompt: 'Which?', fields }, r: { type: 'report' } }, [
    'q>r',
  ])
  expect(validate(definition).map(({ nodeId, field }) => `${nodeId}.${field}`)).toEqual([
    'q.fields',
    'r.type',
  ])
})
