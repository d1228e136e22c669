import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import { jsonObjectSchema } from '@/lib/base/schemas'

export const PROVIDERS = ['openai-compatible', 'anthropic'] as const
export type Provider = (typeof PROVIDERS)[number]

export type ModelSize = 'large' | 'small'

/** Why a model is asked. It picks the model, and heads the call's row in the ledger. */
export const SIZE_FOR = {
  assistant: 'large',
  // It reads a conversation that nearly fills the large model's window.
  compaction: 'large',
  plan: 'large',
  node: 'large',
  code: 'large',
  notice: 'large',
  summary: 'small',
  review: 'small',
  test: 'small',
} as const satisfies Record<string, ModelSize>
export type Purpose = keyof typeof SIZE_FOR

export const toolCallSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** As the model sent it: it may be cut off, or not JSON. */
  argumentsText: z.string(),
})
export type ToolCall = z.infer<typeof toolCallSchema>

/** One of Anthropic's thinking blocks, and how many characters and calls of the reply came before it. */
const thinkingBlockSchema = z.object({
  text: z.string(),
  signature: z.string().optional(),
  redactedData: z.string().optional(),
  textBefore: z.number(),
  callsBefore: z.number(),
})
export type ThinkingBlock = z.infer<typeof thinkingBlockSchema>

/** A reply's reasoning as its provider gave it. Several refuse a conversation that comes back without it. */
export const reasoningSchema = z.object({
  /** The protocol and the model. 0.1.0 did not keep them. */
  by: z.string().optional(),
  /** A digest of the prompt that it answered. */
  after: z.string().optional(),
  /** Members of a Chat Completions message, such as `reasoning_content`. */
  members: jsonObjectSchema.optional(),
  /** Gemini's, one place for each call. */
  signatures: z.array(z.string().nullable()).optional(),
  blocks: z.array(thinkingBlockSchema).optional(),
})
export type Reasoning = z.infer<typeof reasoningSchema>

export type Message =
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; calls?: ToolCall[]; reasoning?: Reasoning }
  | { role: 'tool'; callId: string; name: string; text: string; failed?: boolean }

export interface ToolOffer {
  name: string
  description: string
  schema: JsonObject
}

export interface Prompt {
  system?: string
  messages: readonly Message[]
  tools?: readonly ToolOffer[]
}

export interface ModelRequest extends Prompt {
  purpose: Purpose
  actor?: { id: string | null; name: string }
  runId?: string
  /** A model's name or id, instead of the one for the purpose. */
  model?: string
  temperature?: number
  /** For the whole call, waits after a 429 included. */
  timeoutSeconds?: number
  signal?: AbortSignal
  /** Told of each piece of the answer as it arrives. */
  onText?(delta: string): void
}

export interface Usage {
  input: number
  output: number
}

export interface Reply {
  text: string
  calls: ToolCall[]
  finish: 'stop' | 'calls' | 'length'
  usage: Usage
  reasoning?: Reasoning
  /** The window that an Ollama server runs the model with. */
  servedWindow?: number
}

/** US dollars for a million tokens. */
const rateSchema = z.object({ input: z.number(), output: z.number() })

const priceSchema = rateSchema.extend({
  /** Other rates for a call with more than `above` input tokens, in rising order. */
  tiers: z.array(rateSchema.extend({ above: z.number() })).optional(),
})
export type Price = z.infer<typeof priceSchema>

export const catalogEntrySchema = z.object({
  contextWindow: z.number(),
  outputLimit: z.number().nullable(),
  price: priceSchema.nullable(),
  /** The model refuses a temperature. */
  fixedTemperature: z.boolean(),
  /** The provider whose listing this is. */
  listedBy: z.string(),
  /** False for the maker's entry, used at an address that the catalog does not list it at. */
  sameProvider: z.boolean(),
})
export type CatalogEntry = z.infer<typeof catalogEntrySchema>

const catalogListingSchema = z.object({
  window: z.number(),
  output: z.number().optional(),
  price: priceSchema.optional(),
  fixedTemperature: z.literal(true).optional(),
})
export type Listing = z.infer<typeof catalogListingSchema>

const catalogProviderSchema = z.object({
  name: z.string(),
  api: z.string().optional(),
  /** By name, in lower case. */
  models: z.record(z.string(), catalogListingSchema),
})
export type CatalogProvider = z.infer<typeof catalogProviderSchema>

/** By models.dev's provider id. */
export const catalogSchema = z.record(z.string(), catalogProviderSchema)
export type Catalog = z.infer<typeof catalogSchema>

export interface ReportedLimits {
  contextWindow: number
  outputLimit: number | null
}

export type WindowSource = 'catalog' | 'provider' | 'admin'

export interface ModelInfo {
  id: string
  provider: Provider
  model: string
  baseUrl: string
  hasKey: boolean
  contextWindow: number
  contextWindowSource: WindowSource
  outputLimit: number | null
  compactAt: number
  price: Price | null
  catalog: CatalogEntry | null
  /** What the admin gave in place of the catalog's figures. */
  overrides: { outputLimit: number | null; inputPrice: number | null; outputPrice: number | null }
  usedAs: ModelSize[]
  warnings: { code: string; message: string }[]
}
