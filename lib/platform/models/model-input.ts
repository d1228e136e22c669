import { z } from 'zod'
import { plainLine } from '@/lib/base/fields'
import { rule } from '@/lib/base/parse-with'
import { PROVIDERS } from './types'

export const httpUrl = z
  .string()
  .trim()
  .max(2000)
  .refine(
    (text) => {
      const url = /^https?:\/\/[^\s\p{Cc}]+$/iu.test(text) ? URL.parse(text) : null
      return url !== null && !url.username && !url.password
    },
    {
      abort: true,
      error: rule({
        en: 'must be an http:// or https:// address with no user name or password',
        zh: '须为不含用户名和密码的 http:// 或 https:// 地址',
      }),
    },
  )

const baseUrl = httpUrl
  .refine(
    (text) => !/[?#]/.test(text),
    rule({ en: 'must have no query or fragment', zh: '不能带查询参数或片段' }),
  )
  .refine(
    (text) => !/\/(chat\/completions|messages)\/*$/.test(text),
    rule({
      en: 'must stop before /chat/completions or /messages',
      zh: '只填 /chat/completions 或 /messages 之前的部分',
    }),
  )
  .overwrite((text) => URL.parse(text)?.href.replace(/\/+$/, '') ?? text)

const TOKENS_RULE = rule({
  en: 'must be a whole number of tokens from 1 to 100,000,000',
  zh: '须为 1 至 100,000,000 的整数',
})
const tokens = z.int(TOKENS_RULE).min(1, TOKENS_RULE).max(100_000_000, TOKENS_RULE)
const price = z.number().min(0).max(100_000)

export const newModelSchema = z.strictObject({
  provider: z.enum(PROVIDERS),
  model: plainLine,
  baseUrl,
  apiKey: z
    .string()
    .trim()
    .max(8192)
    .regex(
      /^[!-~]*$/,
      rule({
        en: 'must be ASCII, with no spaces or line breaks',
        zh: '只能包含 ASCII 字符，且不能有空格或换行',
      }),
    )
    .nullish(),
  contextWindow: tokens.nullish(),
  /** `provider` when `contextWindow` is what the provider reported. */
  contextWindowSource: z.enum(['admin', 'provider']).optional(),
  outputLimit: tokens.nullish(),
  inputPrice: price.nullish(),
  outputPrice: price.nullish(),
})

/** What is left out stays; `null` clears. */
export const modelChangeSchema = newModelSchema.partial()

export const endpointSchema = newModelSchema
  .pick({ provider: true, model: true, baseUrl: true, apiKey: true })
  .extend({ id: z.string().nullish() })

export const choicesSchema = z.strictObject({
  large: z.string().nullish(),
  small: z.string().nullish(),
  summary: z.boolean().optional(),
  notices: z.boolean().optional(),
})
