import { z } from 'zod'
import { refreshSchema } from '@/lib/platform/models/catalog/refresh'
import {
  choicesSchema,
  endpointSchema,
  modelChangeSchema,
  newModelSchema,
} from '@/lib/platform/models/model-input'
import { PROVIDERS } from '@/lib/platform/models/types'
import { pageNumber, wholeNumber } from '../query'
import type { Operations } from './operation'
import { anyObject } from './replies'

export const usageQuery = z.object({
  days: wholeNumber.pipe(z.int().min(1).max(3650)).default(30),
  page: pageNumber,
})

const modelReply = z.object({
  id: z.string(),
  provider: z.enum(PROVIDERS),
  model: z.string(),
  baseUrl: z.string(),
  hasKey: z.boolean(),
  contextWindow: z.int(),
  contextWindowSource: z.enum(['catalog', 'provider', 'admin']),
  outputLimit: z.int().nullable(),
  compactAt: z.int(),
  price: anyObject.nullable(),
  catalog: anyObject.nullable(),
  overrides: anyObject,
  usedAs: z.array(z.enum(['large', 'small'])),
  warnings: z.array(anyObject),
})
const refreshReply = z.object({ models: z.int(), skipped: z.int(), changed: z.array(anyObject) })
const totals = z.array(anyObject)
const SERVER = { provider: 'openai-compatible', model: 'qwen3.6-plus', baseUrl: 'https://llm.example.com/v1' }

export const MODELS: Operations = {
  'GET /api/v1/models': {
    id: 'listModels',
    summary: 'List the models, without their keys',
    access: 'admin',
    reply: z.object({ models: z.array(modelReply) }),
  },
  'POST /api/v1/models': {
    id: 'addModel',
    summary: 'Add a model, without contacting it',
    access: 'admin',
    json: { schema: newModelSchema, example: { ...SERVER, apiKey: 'an-api-key' } },
    reply: modelReply,
  },
  'GET /api/v1/models/{id}': { id: 'getModel', summary: 'Get a model', access: 'admin', reply: modelReply },
  'PATCH /api/v1/models/{id}': {
    id: 'changeModel',
    summary: 'Change a model; what is left out stays, and null clears',
    access: 'admin',
    json: { schema: modelChangeSchema, example: { contextWindow: 262144 } },
    reply: modelReply,
  },
  'DELETE /api/v1/models/{id}': {
    id: 'deleteModel',
    summary: 'Delete a model',
    access: 'admin',
    reply: z.object({ id: z.string(), deleted: z.literal(true) }),
  },
  'POST /api/v1/models/{id}/test': {
    id: 'testModel',
    summary: 'Have a model call a tool and answer its result',
    access: 'admin',
    reply: z.object({
      latencyMs: z.int(),
      usage: z.object({ input: z.int(), output: z.int() }),
      calledTool: z.boolean(),
    }),
  },
  'PATCH /api/v1/models/choices': {
    id: 'chooseModels',
    summary: 'Choose the large and the small model, and whether triages get a model-written summary',
    access: 'admin',
    json: { schema: choicesSchema, example: { summary: true } },
    reply: z.object({ large: z.string().nullable(), small: z.string().nullable(), summary: z.boolean() }),
  },
  'POST /api/v1/models/window': {
    id: 'askModelWindow',
    summary: 'Ask a provider for a model’s context window',
    access: 'admin',
    json: { schema: endpointSchema, example: SERVER },
    reply: z.object({ contextWindow: z.int(), outputLimit: z.int().nullable() }),
  },
  'POST /api/v1/models/catalog/refresh': {
    id: 'refreshModelCatalog',
    summary: 'Refresh the model catalog from an address',
    access: 'admin',
    json: { schema: refreshSchema, example: { url: 'https://mirror.example.com/api.json' }, optional: true },
    reply: refreshReply,
  },
  'POST /api/v1/models/catalog/import': {
    id: 'importModelCatalog',
    summary: 'Refresh the model catalog from a file in models.dev’s format',
    access: 'admin',
    raw: 'upload',
    reply: refreshReply,
  },
  'GET /api/v1/models/usage': {
    id: 'getModelUsage',
    summary: 'Read the ledger of model calls',
    access: 'admin',
    query: usageQuery,
    reply: z.object({ total: anyObject, byModel: totals, byPurpose: totals, byUser: totals, calls: totals }),
  },
}
