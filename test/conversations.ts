import { onTestFinished } from 'vitest'
import { previewOf } from '@/lib/assistant/conversation/propose'
import { getDraft } from '@/lib/engine/library/workflows'
import { COMMAND_LINE, type Role } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { addModel, chooseModels, deleteModel } from '@/lib/platform/models/manage'
import { ok } from './api-client'
import { startMockModel } from './mock-model'

/** The model is there until the test ends, when its turn is stopped. */
export async function conversationWithModel(as: Role): Promise<{ id: string }> {
  const mock = await startMockModel()
  mock.always({ hang: true })
  const given = {
    provider: 'openai-compatible',
    model: 'mock',
    baseUrl: mock.baseUrl,
    contextWindow: 100_000,
  }
  const model = await addModel(COMMAND_LINE, given)
  await chooseModels(COMMAND_LINE, { large: model.id })
  const { id } = await ok('POST /conversations', { as })
  onTestFinished(async () => {
    await ok(`POST /conversations/${id}/stop`, { as })
    await deleteModel(COMMAND_LINE, model.id)
    await mock.close()
  })
  return { id }
}

export async function proposalFor(as: Role, workflowId: string): Promise<{ id: string }> {
  const { id: conversationId } = await ok('POST /conversations', { as })
  const ops = [{ op: 'update_workflow', set: { name: 'Proposed' } }]
  const preview = await previewOf((await getDraft(workflowId)).definition, ops)
  const [opsJson, previewJson] = [JSON.stringify(ops), JSON.stringify(preview)]
  return db().editProposal.create({
    data: { conversationId, workflowId, baseRevision: 1, opsJson, previewJson },
  })
}
