import { isAppError } from '@/lib/base/errors'

interface Signs {
  /** Names of models that are known to need it. */
  models?: RegExp
  /** What a provider says when it needs it. Behind a gateway a model may have any name. */
  refusal: RegExp
}

/** Where providers part from the common protocol. The more exact refusal comes first. */
const QUIRKS = {
  /** Chat Completions takes tools from OpenAI's newer models only with `reasoning_effort: none`. */
  'tools-without-effort': { models: /gpt-5\.6/i, refusal: /reasoning_effort/ },
  /** DeepSeek wants reasoning on every past reply, and Kimi on each with a call, even one that had none. */
  'reasoning-required': {
    models: /deepseek|kimi/i,
    refusal: /(reasoning_content|thinking).*(passed back|is missing|required)|missing .?reasoning_content/i,
  },
  /** Gemini 3 wants a signature on the first call of every past reply. */
  'signature-required': { models: /gemini-[3-9]/i, refusal: /thought[_ ]signature/i },
  /** From Claude 5.1 on, a thinking block holds only while nothing before it has changed. */
  'reasoning-bound': {
    models: /claude-[a-z]+-(5[.-][1-9]|[6-9])\b/i,
    refusal: /bound to a different conversation/i,
  },
  /** The server gives reasoning and does not take it back, or can no longer read its signature. */
  'reasoning-refused': {
    refusal: /reasoning_(content|details)|['"`.]reasoning\b|signature|thinking.{0,40}block/i,
  },
  'no-stream-options': { refusal: /stream_options/ },
  /** OpenAI streams some models only to verified organisations. */
  'no-stream': { refusal: /verified to stream|stream\w*\W+(is )?not supported|not support\W+stream/i },
} satisfies Record<string, Signs>

export type Quirk = keyof typeof QUIRKS

function quirksWhere(holds: (signs: Signs) => boolean | undefined): Quirk[] {
  return (Object.keys(QUIRKS) as Quirk[]).filter((quirk) => holds(QUIRKS[quirk]))
}

export function knownQuirks(model: string): Quirk[] {
  return quirksWhere(({ models }) => models?.test(model))
}

export function quirksBehind(error: unknown): Quirk[] {
  if (!isAppError(error) || error.code !== 'model-request-refused') return []
  return quirksWhere(({ refusal }) => refusal.test(error.message))
}
