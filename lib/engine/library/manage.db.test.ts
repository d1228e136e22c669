import { beforeAll, expect, it } from 'vitest'
import { startRun } from '@/lib/engine/runs/start-run'
import { startTestRun } from '@/lib/engine/runs/trials'
import { currentSetup } from '@/lib/engine/tools/setup'
import { db } from '@/lib/platform/db/client'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { captureLog } from '@/test/captured-log'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, answerAll, drive, person } from '@/test/runs'
import { workflow } from '@/test/workflows'
import { createFromTemplate, installBuiltIns, listTemplates } from './built-ins'
import { editWorkflow } from './edit-workflow'
import { restoreRevision } from './history'
import { listWorkflows, WORKFLOWS_PER_PAGE } from './list'
import { createWorkflow, duplicateWorkflow, publishWorkflow, setArchived } from './workflows'

useDatabase()
beforeAll(() => installBuiltIns())

const EDITOR = person('editor')
const named = (name, rest = {}) => createWorkflow(EDITOR, workflow({ q: ASK }, [], { name, ...rest }))
const found = async (query) => (await listWorkflows(query)).items.map(({ id }) => id)

it.each(listTemplates())('creates $id under the typed name, with no problems', async ({ id: template }) => {
  const { id, problems } = await createFromTemplate(
    EDITOR,
    { template, name: ' Ours ' },
    await currentSetup(),
  )
  expect(problems).toEqual([])
  expect((await listWorkflows({ search: id })).items).toMatchObject([{ name: { en: 'Ours', zh: 'Ours' } }])
})

it('searches names and descriptions in both languages, literally, as they now stand', async () => {
  const { id } = await named('Phishing 100%\0', { nameI18n: { zh: '钓鱼邮件' }, description: 'Mail headers' })
  await named('Phishing 1000')
  for (const search of ['100%', '钓鱼', 'ＨＥＡＤＥＲＳ phish']) expect(await found({ search })).toEqual([id])
  await editWorkflow(EDITOR, id, {
    baseRevision: 1,
    ops: [{ op: 'update_workflow', set: { name: 'Lures' } }],
  })
  expect([await found({ search: 'lures' }), await found({ search: '100%' })]).toEqual([[id], []])
  await db().workflow.update({ where: { id }, data: { cardJson: null, searchText: '' } })
  expect(await found({ search: 'lures' })).toEqual([id])
})

it('lists the built-in first, then the newest, a page at a time', async () => {
  const ids = []
  for (let count = 0; count <= WORKFLOWS_PER_PAGE; count++) ids.unshift((await named('Paged')).id)
  expect((await found()).slice(0, 2)).toEqual([VULN_TRIAGE, ids[0]])
  expect([...(await found({ search: 'paged' })), ...(await found({ search: 'paged', page: 2 }))]).toEqual(ids)
})

it('duplicates into an unpublished draft that is no built-in', async () => {
  const { id } = await duplicateWorkflow(EDITOR, VULN_TRIAGE)
  expect((await listWorkflows({ search: id })).items).toMatchObject([
    {
      name: { en: 'Vulnerability triage (copy)', zh: '漏洞排查（副本）' },
      publishedRevision: null,
      builtIn: false,
    },
  ])
})

it('closes an archived workflow to changes and new runs, and lets a run under way finish', async () => {
  const { id } = await named('Old')
  await publishWorkflow(EDITOR, id)
  const run = await drive(await startRun(ANALYST, id, {}))
  await expect(setArchived(ANALYST, id, true)).rejects.toMatchObject({ code: 'forbidden' })
  await setArchived(EDITOR, id, true)
  const edit = () => editWorkflow(EDITOR, id, { baseRevision: 1, ops: [{ op: 'update_workflow', set: {} }] })
  for (const attempt of [
    edit,
    () => publishWorkflow(EDITOR, id),
    () => restoreRevision(EDITOR, id, 1, 1),
    () => startRun(ANALYST, id, {}),
    () => startTestRun(EDITOR, { workflowId: id }),
  ]) {
    await expect(attempt()).rejects.toMatchObject({ code: 'archived' })
  }
  expect([await found({ search: id }), await found({ archived: true })]).toEqual([[], [id]])
  expect((await answerAll(run.id, { q: { finding: 'no' } })).status).toBe('succeeded')
  await setArchived(EDITOR, id, false)
  expect((await edit()).revision).toBe(2)
})

it('does not archive the built-in, which the home page starts', async () => {
  await expect(setArchived(EDITOR, VULN_TRIAGE, true)).rejects.toMatchObject({ code: 'built-in' })
})

it('renews a card that other rules made, and lists past a damaged workflow', async () => {
  const [{ id }, { id: damaged }] = [await named('Renewed'), await named('Renewed too')]
  const card = JSON.parse((await db().workflow.findUnique({ where: { id } })).cardJson)
  const cardJson = JSON.stringify({ ...card, nodeCount: 99, rules: 'earlier' })
  await db().workflow.update({ where: { id }, data: { cardJson, searchText: '' } })
  await db().workflow.update({ where: { id: damaged }, data: { cardJson: '{' } })
  await db().workflowRevision.updateMany({ where: { workflowId: damaged }, data: { definitionJson: '[]' } })
  captureLog()
  expect((await listWorkflows({ search: 'renewed' })).items).toMatchObject([
    { id: damaged, name: { en: damaged } },
    { id, nodeCount: card.nodeCount },
  ])
})
