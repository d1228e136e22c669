import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { parseWith } from '@/lib/base/parse-with'
import type { Actor } from '@/lib/platform/accounts/roles'
import { importModelCatalog, refreshCatalog, refreshSchema } from '@/lib/platform/models/catalog/refresh'
import { readUsage } from '@/lib/platform/models/ledger'
import {
  addModel,
  changeModel,
  chooseModels,
  deleteModel,
  getModel,
  listModels,
} from '@/lib/platform/models/manage'
import {
  choicesSchema,
  endpointSchema,
  modelChangeSchema,
  newModelSchema,
} from '@/lib/platform/models/model-input'
import { askWindow, testModel } from '@/lib/platform/models/probe'
import { passedJson, upload } from '../_shared/body'
import { operation } from '../_shared/operation'
import { pageNumber, wholeNumber } from '../_shared/query'

const ENDPOINT = {
  provider: 'openai-compatible',
  model: 'qwen3.6-plus',
  baseUrl: 'https://llm.example.com/v1',
}

const uniqueQuery = z.object({
  unique: z.stringbool().optional().describe('Refuses a second model of the same name and address.'),
})

export const MODELS = {
  listModels: operation('GET /models', {
    summary: 'List the models, without their keys',
    access: 'admin',
    run: async ({ actor }) => ({ models: await listModels(actor) }),
  }),
  addModel: operation('POST /models', {
    summary: 'Add a model, without contacting it',
    details: 'One that the catalog does not know needs a `contextWindow`.',
    access: 'admin',
    query: uniqueQuery,
    body: passedJson({ schema: newModelSchema, example: { ...ENDPOINT, apiKey: 'an-api-key' } }),
    errors: ['model-exists', 'context-window-needed'],
    async run({ actor, query, body }) {
      if (query.unique) await refuseTwin(actor, null, body)
      return addModel(actor, body)
    },
  }),
  getModel: operation('GET /models/{id}', {
    summary: 'Get a model',
    access: 'admin',
    run: ({ actor, params }) => getModel(actor, params.id),
  }),
  changeModel: operation('PATCH /models/{id}', {
    summary: 'Change a model; what is left out stays, and null clears',
    details: 'A new `baseUrl` needs the `apiKey` again.',
    access: 'admin',
    query: uniqueQuery,
    body: passedJson({ schema: modelChangeSchema, example: { contextWindow: 262144 } }),
    errors: ['model-exists', 'key-needed-again'],
    async run({ actor, params, query, body }) {
      if (query.unique) await refuseTwin(actor, params.id, body)
      return changeModel(actor, params.id, body)
    },
  }),
  deleteModel: operation('DELETE /models/{id}', {
    summary: 'Delete a model',
    access: 'admin',
    run: ({ actor, params }) => deleteModel(actor, params.id).then(() => ({ ...params, deleted: true })),
  }),
  testModel: operation('POST /models/{id}/test', {
    summary: 'Have a model call a tool and answer its result',
    details: 'A failure is a 503 with the cause.',
    access: 'admin',
    run: ({ actor, params }) => testModel(actor, params.id),
  }),
  chooseModels: operation('PATCH /models/choices', {
    summary: 'Choose the large and the small model, and whether they write summaries and read notices',
    access: 'admin',
    body: passedJson({ schema: choicesSchema, example: { summary: true } }),
    run: ({ actor, body }) => chooseModels(actor, body),
  }),
  askModelWindow: operation('POST /models/window', {
    summary: 'Ask a provider for a model’s context window',
    details: 'Save the figures with `contextWindowSource: "provider"`.',
    access: 'admin',
    body: passedJson({ schema: endpointSchema, example: ENDPOINT }),
    errors: ['key-needed-again', 'window-not-reported'],
    run: ({ actor, body }) => askWindow(actor, body),
  }),
  refreshModelCatalog: operation('POST /models/catalog/refresh', {
    summary: 'Refresh the model catalog from an address',
    access: 'admin',
    body: passedJson({
      schema: refreshSchema,
      example: { url: 'https://mirror.example.com/api.json' },
      optional: true,
    }),
    errors: ['invalid-catalog'],
    run: ({ actor, body }) => refreshCatalog(actor, body),
  }),
  importModelCatalog: operation('POST /models/catalog/import', {
    summary: 'Refresh the model catalog from a file in models.dev’s format',
    access: 'admin',
    body: upload(LIMITS.uploadBytes),
    errors: ['invalid-catalog'],
    run: ({ actor, body }) => importModelCatalog(actor, body.name, body.bytes),
  }),
  getModelUsage: operation('GET /models/usage', {
    summary: 'Read the ledger of model calls',
    details: 'An unknown `cost` is `null`.',
    access: 'admin',
    query: z.object({ days: wholeNumber.pipe(z.int().min(1).max(3650)).default(30), page: pageNumber }),
    run: ({ actor, query }) => readUsage(actor, query),
  }),
}

/** Two rows of one name and address cannot be told apart on the page. A script goes by id, and may want both. */
async function refuseTwin(actor: Actor, id: string | null, input: unknown): Promise<void> {
  const { model, baseUrl } = parseWith(modelChangeSchema, input)
  const alike = (await listModels(actor)).filter(
    (each) => each.baseUrl === baseUrl && each.model.toLowerCase() === model?.toLowerCase(),
  )
  const [twin] = alike
  if (!twin || alike.some((each) => each.id === id)) return
  throw new AppError('model-exists', {
    en: `“${twin.model}” at this address is already in the list. Edit it there.`,
    zh: `列表中已有该地址的“${twin.model}”，请直接编辑。`,
  })
}
