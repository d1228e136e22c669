import { randomUUID } from 'node:crypto'
import { messageOf } from '@/lib/base/errors'
import { startWorker } from '@/lib/engine/runs/worker'
import { actorOf } from '@/lib/platform/accounts/users'
import { db } from '@/lib/platform/db/client'
import type { LanguageModel, Setting } from '@/lib/platform/db/generated/client'
import { pickModel } from '@/lib/platform/models/models'
import type { Usage } from '@/lib/platform/models/types'
import { SCENARIOS } from './scenarios'

export interface ScenarioResult {
  name: string
  passed: boolean
  cause?: string
}

/** All that is taken from the real database. Keys stay sealed. */
export interface ModelSetup {
  model: string
  models: LanguageModel[]
  settings: Setting[]
}

export async function readModelSetup(): Promise<ModelSetup> {
  const { model } = await pickModel('assistant')
  return { model, models: await db().languageModel.findMany(), settings: await db().setting.findMany() }
}

/** The open database must be a scratch one. */
export async function runScenarios(
  { models, settings }: ModelSetup,
  onResult: (result: ScenarioResult) => void,
): Promise<{ scenarios: ScenarioResult[]; tokens: Usage }> {
  await db().languageModel.createMany({ data: models })
  await db().setting.createMany({ data: settings, skipDuplicates: true })
  const editor = await db().user.create({
    data: { id: randomUUID(), name: 'Model check', email: 'check@paicha.invalid', role: 'editor' },
  })
  const worker = await startWorker()
  const scenarios: ScenarioResult[] = []
  try {
    for (const [name, scenario] of Object.entries(SCENARIOS)) {
      const result = await scenario(actorOf(editor)).then(
        () => ({ name, passed: true }),
        (error: unknown) => ({ name, passed: false, cause: messageOf(error) }),
      )
      scenarios.push(result)
      onResult(result)
    }
  } finally {
    await worker.stop()
  }
  const { _sum: sum } = await db().modelCall.aggregate({ _sum: { inputTokens: true, outputTokens: true } })
  return { scenarios, tokens: { input: sum.inputTokens ?? 0, output: sum.outputTokens ?? 0 } }
}
