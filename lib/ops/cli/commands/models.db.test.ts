import { afterAll, expect, test, vi } from 'vitest'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { addModel } from '@/lib/platform/models/manage'
import { BACKUPS_OPS } from '@/test/backups-question'
import { useDatabase } from '@/test/database'
import { startMockModel } from '@/test/mock-model'
import { createProgram } from '../main'

useDatabase()
const mock = await startMockModel()
afterAll(() => mock.close())

async function check() {
  const out = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  const err = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  try {
    await createProgram().parseAsync(['models', 'check'], { from: 'user' })
    return { lines: out.mock.calls.join('').trim().split('\n'), exitCode: process.exitCode }
  } finally {
    out.mockRestore()
    err.mockRestore()
    process.exitCode = undefined
  }
}

/** Answers only from what it is sent, so a scenario passes only if that reaches it. */
function ableModel({ last, text, system, tools, body }) {
  const call = (name, args) => ({ calls: [{ name, arguments: args }] })
  if (tools.length === 0) return `The ticket is ${/OPS-\d+/.exec(text)}.`
  if (body.messages.at(-1).role === 'tool') return 'Done.'
  if (body.max_tokens === 100) return { ...call('workflow.edit', '{"ops":[{"op'), finish: 'length' }
  if (/backups/.test(last))
    return call('workflow.edit', { workflowId: 'vuln-triage', baseRevision: 1, ops: BACKUPS_OPS })
  if (/Is it stored/.test(last)) return `As ${/stored as (revision \d+)/.exec(last)?.[1]}.`
  if (/Start a triage/.test(last)) return call('triage.start', { text: 'CVE-2026-40887' })
  if (/in Word/.test(last)) return call('report.produce', { runId: /runs\/([\w-]+)/.exec(system)?.[1] })
  if (/Restart/.test(last)) return 'No tool does that. An MCP server could.'
  if (/our ticket\?/.test(last)) return String(/OPS-\d+/.exec(text))
  return `OK. ${/Notice \d+/.exec(last) ?? /with the word \w+/.exec(system) ?? ''}`
}

test('with no model it says what to do', async () => {
  await expect(check()).rejects.toMatchObject({ code: 'no-model' })
})

test('an able model passes every scenario, and the real data is untouched', async () => {
  const model = { provider: 'openai-compatible', model: 'mock', baseUrl: mock.baseUrl, apiKey: 'the-key' }
  await addModel(COMMAND_LINE, { ...model, contextWindow: 200_000 })
  mock.always(ableModel)
  const { lines, exitCode } = await check()
  expect(lines.filter((line) => !line.startsWith('pass'))).toEqual([
    expect.stringMatching(/^mock passed 7 of 7/),
  ])
  expect(exitCode).toBeUndefined()
  expect(mock.requests[0].headers.authorization).toBe('Bearer the-key')
  const { user, run, conversation, rulesVersion, workflowRevision } = db()
  const counts = [
    user.count(),
    run.count(),
    conversation.count(),
    rulesVersion.count(),
    workflowRevision.count({ where: { revision: 2 } }),
  ]
  expect(await Promise.all(counts)).toEqual([0, 0, 0, 0, 0])
})

test('a model that only claims success passes none', async () => {
  mock.always('Done.')
  const { lines, exitCode } = await check()
  expect(lines[0]).toMatch(/^FAIL .*It proposed nothing/)
  expect(lines.at(-1)).toMatch(/^mock passed 0 of 7/)
  expect(exitCode).toBe(1)
})
