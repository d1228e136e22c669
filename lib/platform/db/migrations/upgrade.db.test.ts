import { expect, inject, onTestFinished, test, vi } from 'vitest'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import { installPlugins } from '@/lib/ops/plugins'
import { loadCase } from '@/lib/triage/cases/load-case'
import { NO_NOTICE } from '@/lib/triage/rules/case'
import { buildForm } from '@/lib/workflow/form'
import { ANALYST, ASK, answerAll, drive, openQuestions } from '@/test/runs'
import { host } from '@/test/triage-cases'
import { closeDb } from '../client'
import { withConnection } from '../connect'
import { closeQueue } from '../queue'
import { scratchDatabase } from '../scratch'
import { readMigrations } from './files'
import { migrate } from './migrate'

/** The last migration before inventories, units and sign-off. */
const EARLIER = '20261225145117_question_expiry'

test('a triage that was waiting before units and inventories existed goes on after the upgrade', async () => {
  const { url, close } = await scratchDatabase(inject('postgres').serverUrl)
  onTestFinished(async () => {
    await closeQueue()
    await closeDb()
    await close()
  })
  await migrate(
    url,
    readMigrations().filter(({ name }) => name <= EARLIER),
  )
  const node = { ...ASK, id: 'ask', topic: 'asset' }
  const hosts = [host('unknown')]
  const rows = {
    User: { id: 'u', name: ANALYST.name, email: ANALYST.email, updatedAt: 'now' },
    Workflow: { id: 'w', revision: 1, publishedRevision: 1, updatedAt: 'now' },
    WorkflowRevision: {
      workflowId: 'w',
      revision: 1,
      authorName: 'A',
      definitionJson: { start: 'ask', nodes: [node], edges: [] },
    },
    Run: { id: 'r', workflowId: 'w', revision: 1, status: 'waiting', inputJson: {}, startedByName: 'A' },
    Step: { runId: 'r', nodeId: 'ask', pass: 1, position: 0, status: 'waiting', startedAt: 'now' },
    Question: { id: 'q', runId: 'r', nodeId: 'ask', pass: 1, formJson: buildForm(node, {}) },
    Triage: {
      runId: 'r',
      vulnerabilityId: 'CVE-2099-0001',
      noticeJson: NO_NOTICE,
      factsJson: NO_FACTS,
      hostsJson: hosts,
    },
  }
  await withConnection(url, async (client) => {
    for (const [table, row] of Object.entries(rows)) {
      const values = Object.values(row).map((value) =>
        typeof value === 'object' ? JSON.stringify(value) : value,
      )
      const [names, places] = [Object.keys(row).join('","'), values.map((_, at) => `$${at + 1}`)]
      await client.query(`insert into "${table}" ("${names}") values (${places})`, values)
    }
  })

  expect((await migrate(url)).length).toBeGreaterThan(0)
  vi.stubEnv('DATABASE_URL', url)
  installPlugins()
  expect(openQuestions(await drive('r'))).toEqual(['ask'])
  expect(await answerAll('r', { ask: { finding: 'yes' } })).toMatchObject({
    status: 'succeeded',
    verdict: { status: 'affected' },
  })
  expect((await loadCase('r')).hosts).toEqual(hosts)
})
