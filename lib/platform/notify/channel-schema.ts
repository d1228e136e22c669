import { z } from 'zod'
import { optional, plainLine } from '@/lib/base/fields'
import { LANGUAGES } from '@/lib/base/language'
import { rule } from '@/lib/base/parse-with'

const HOOK_KINDS = ['wecom', 'dingtalk', 'feishu', 'webhook'] as const
export type HookKind = (typeof HOOK_KINDS)[number]
const MAIL_SECURITY = ['starttls', 'tls', 'none'] as const

const language = z.enum(LANGUAGES)
const secret = z
  .string()
  .max(1000)
  .nullish()
  .transform((text) => text || null)

const HOST_RULE = rule({
  en: 'must be a host name or IP address, with no port',
  zh: '须为主机名或 IP 地址，不含端口',
})
const PORT_RULE = rule({ en: 'must be a port from 1 to 65535', zh: '须为 1 至 65535 的端口号' })

const mailSchema = z.object({
  kind: z.literal('email'),
  language,
  host: plainLine.pipe(z.union([z.hostname(HOST_RULE), z.ipv6(HOST_RULE)], HOST_RULE)),
  port: z.int(PORT_RULE).min(1, PORT_RULE).max(65535, PORT_RULE),
  security: z.enum(MAIL_SECURITY),
  from: plainLine.pipe(z.email({ pattern: z.regexes.html5Email })),
  user: optional(plainLine),
  password: secret,
})

const hookSchema = z.object({
  kind: z.enum(HOOK_KINDS),
  language,
  name: plainLine,
  url: optional(
    z.url({
      protocol: /^https?$/,
      error: rule({ en: 'must begin with https:// or http://', zh: '须以 https:// 或 http:// 开头' }),
    }),
  ),
  secret: optional(plainLine),
})

export const channelSchema = z.discriminatedUnion('kind', [mailSchema, hookSchema])
export const wholeChannelSchema = z.discriminatedUnion('kind', [
  mailSchema,
  hookSchema.extend({ url: z.string() }),
])

export type MailServer = z.output<typeof mailSchema>
export type Hook = z.output<typeof hookSchema> & { url: string }

/** A channel without its credentials. */
export const channelSettingsSchema = z.discriminatedUnion('kind', [
  mailSchema.omit({ password: true }),
  hookSchema.omit({ url: true, secret: true }).extend({ host: z.string(), signed: z.boolean() }),
])
export type ChannelSettings = z.infer<typeof channelSettingsSchema>

export type ListedChannel = ChannelSettings & { id: string }
