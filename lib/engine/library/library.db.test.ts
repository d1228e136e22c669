import { expect, it } from 'vitest'
import { startRun } from '@/lib/engine/runs/start-run'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, answerAll, drive, person, storeRevision } from '@/test/runs'
import { workflow } from '@/test/workflows'
import { installBuiltIns } from './built-ins'
import { createWorkflow, getPublished, getWorkflow, publishWorkflow } from './workflows'

useDatabase()

const EDITOR = person('editor')
const edition = (number) => workflow({ ask: ASK, end: { values: { edition: number } } }, ['ask>end'])

it('stores a draft with errors as it was written, but neither publishes nor runs it', async () => {
  const file = workflow({ a: { note: 'a\0b\ud800' } }, ['a>gone'], { mine: { z: 1, a: 2 } })
  const { id, problems } = await createWorkflow(EDITOR, file)
  expect(JSON.stringify((await getWorkflow(id)).definition)).toBe(JSON.stringify(file))
  await expect(publishWorkflow(EDITOR, id)).rejects.toMatchObject({
    code: 'unknown-node',
    details: { problems },
  })
  await expect(startRun(ANALYST, id, {})).rejects.toMatchObject({ code: 'not-published' })
})

it('lets only an editor store and publish, and only what exists', async () => {
  const { id } = await createWorkflow(EDITOR, edition(1))
  await expect(createWorkflow(ANALYST, edition(1))).rejects.toMatchObject({ code: 'forbidden' })
  await expect(publishWorkflow(ANALYST, id)).rejects.toMatchObject({ code: 'forbidden' })
  await expect(publishWorkflow(EDITOR, 'a\0b')).rejects.toMatchObject({ code: 'workflow-not-found' })
})

it('starts a run on the published revision, which it keeps to its end', async () => {
  const { id } = await createWorkflow(EDITOR, edition(1))
  await publishWorkflow(EDITOR, id)
  await storeRevision(id, edition(2))
  const early = await drive(await startRun(ANALYST, id, {}))
  await publishWorkflow(EDITOR, id)
  const late = await drive(await startRun(ANALYST, id, {}))
  const outputOf = async (run) => (await answerAll(run.id, { ask: { finding: 'yes' } })).output
  expect([await outputOf(early), await outputOf(late)]).toEqual([{ edition: 1 }, { edition: 2 }])
})

it('installs a built-in once, with no problems, also when processes start together', async () => {
  await Promise.all([installBuiltIns(), installBuiltIns(), installBuiltIns()])
  expect(await getWorkflow(VULN_TRIAGE)).toMatchObject({ revision: 1, publishedRevision: 1, problems: [] })
})

it('updates a built-in only if it is unedited', async () => {
  await installBuiltIns([
    { id: 'untouched', definition: edition(1) },
    { id: 'edited', definition: edition(1) },
  ])
  await storeRevision('edited', edition('ours'))
  await installBuiltIns([
    { id: 'untouched', definition: edition(2) },
    { id: 'edited', definition: edition(2) },
  ])
  expect(await getPublished('untouched')).toEqual({ revision: 2, definition: edition(2) })
  expect(await getWorkflow('edited')).toMatchObject({ publishedRevision: 1, definition: edition('ours') })
})
