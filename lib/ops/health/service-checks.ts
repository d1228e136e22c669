import type { Phrase } from '@/lib/base/language'
import { endpointOf } from '@/lib/engine/tools/mcp/servers'
import { db } from '@/lib/platform/db/client'
import { askModel } from '@/lib/platform/models/gateway'
import { channelTrouble } from '@/lib/platform/notify/channel-trouble'
import { listed, MAIL_ID } from '@/lib/platform/notify/channels'
import { causeOf, tally } from '@/lib/workflow/gate-result'
import type { Check } from './check'

/** Under the limit of a check, so that a silent service is named. */
const PATIENCE_SECONDS = 35

export const MAIL_CHECK: Check = {
  id: 'mail',
  title: { en: 'The mail server accepts a connection', zh: '邮件服务器可连接' },
  group: 'services',
  async prove() {
    const server = await db().channel.findUnique({ where: { id: MAIL_ID } })
    if (!server) return { absent: { en: 'No mail server is set up.', zh: '尚未配置邮件服务器。' } }
    return tally([await channelTrouble(server)])
  },
}

export const CHAT_CHECK: Check = {
  id: 'chat',
  title: { en: 'Chat robots and webhooks can be reached', zh: '群机器人和 Webhook 可连接' },
  group: 'services',
  async prove() {
    const hooks = await db().channel.findMany({ where: { id: { not: MAIL_ID } }, orderBy: { id: 'asc' } })
    if (hooks.length === 0) return { absent: { en: 'None is set up.', zh: '尚未配置。' } }
    const outcomes = hooks.map(async (hook) => {
      const [shown, trouble] = [listed(hook), await channelTrouble(hook)]
      return trouble && about('name' in shown ? shown.name : hook.id, trouble)
    })
    const note = {
      en: 'Nothing was sent, so a key is known to work only from its last message.',
      zh: '此项不发送消息，密钥是否有效以最近一次发送的结果为准。',
    }
    return { ...tally(await Promise.all(outcomes)), note }
  },
}

const REUSED_MINUTES = 15

// Each call is billed. By the model's whole row, so that a changed key or address is tried at once.
// On the global object, since a page and its action may be bundled apart.
const shared = globalThis as { paichaModelsAnsweredAt?: Map<string, number> }
shared.paichaModelsAnsweredAt ??= new Map()
const answeredAt = shared.paichaModelsAnsweredAt

export function forgetModelAnswers(): void {
  answeredAt.clear()
}

export const MODELS_CHECK: Check = {
  id: 'models',
  title: { en: 'Models answer', zh: '模型可应答' },
  group: 'services',
  async prove() {
    const models = await db().languageModel.findMany({ orderBy: { id: 'asc' } })
    if (models.length === 0) return { absent: { en: 'No model is set up.', zh: '尚未配置模型。' } }
    const messages = [{ role: 'user' as const, text: 'Reply with the one word: OK' }]
    const keyOf = (row: object): string => JSON.stringify(row)
    const isRecent = (row: object): boolean =>
      Date.now() - (answeredAt.get(keyOf(row)) ?? 0) < REUSED_MINUTES * 60_000
    const reused = models.filter(isRecent)
    const outcomes = models.map((row) =>
      failureOf(row.model, async () => {
        if (reused.includes(row)) return
        await askModel({ purpose: 'test', model: row.id, messages, timeoutSeconds: PATIENCE_SECONDS })
        answeredAt.set(keyOf(row), Date.now())
      }),
    )
    const note = {
      en: `A model that answered this check in the last ${REUSED_MINUTES} minutes was not called again. “Check again” calls it.`,
      zh: `近 ${REUSED_MINUTES} 分钟内已通过此项检查的模型未再次调用。点击“重新检查”可再次调用。`,
    }
    return { ...tally(await Promise.all(outcomes)), ...(reused.length > 0 && { note }) }
  },
}

export const MCP_CHECK: Check = {
  id: 'mcp',
  title: { en: 'MCP servers list their tools', zh: 'MCP 服务可列出工具' },
  group: 'services',
  async prove() {
    const servers = await db().mcpServer.findMany({ orderBy: { name: 'asc' } })
    if (servers.length === 0) return { absent: { en: 'None is set up.', zh: '尚未配置。' } }
    const { listRemoteTools } = await import('@/lib/engine/tools/mcp/client')
    const outcomes = servers.map((server) => {
      const timeoutSeconds = Math.min(server.timeoutSeconds, PATIENCE_SECONDS)
      return failureOf(server.name, () => listRemoteTools(endpointOf({ ...server, timeoutSeconds })))
    })
    return tally(await Promise.all(outcomes))
  },
}

async function failureOf(name: string, attempt: () => Promise<unknown>): Promise<Phrase | null> {
  try {
    await attempt()
    return null
  } catch (error) {
    return about(name, causeOf(error))
  }
}

function about(name: string, { en, zh }: Phrase): Phrase {
  return { en: `${name}: ${en}`, zh: `${name}：${zh}` }
}
