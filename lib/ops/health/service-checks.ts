import type { Phrase } from '@/lib/base/language'
import { endpointOf } from '@/lib/engine/tools/mcp/servers'
import { db } from '@/lib/platform/db/client'
import { askModel } from '@/lib/platform/models/gateway'
import { allModels } from '@/lib/platform/models/models'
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
  needsDatabase: true,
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
  needsDatabase: true,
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

export const MODELS_CHECK: Check = {
  id: 'models',
  title: { en: 'Models answer', zh: '模型可应答' },
  group: 'services',
  needsDatabase: true,
  async prove() {
    const models = await allModels()
    if (models.length === 0) return { absent: { en: 'No model is set up.', zh: '尚未配置模型。' } }
    const messages = [{ role: 'user' as const, text: 'Reply with the one word: OK' }]
    const outcomes = models.map(({ id, model }) =>
      failureOf(model, () =>
        askModel({ purpose: 'test', model: id, messages, timeoutSeconds: PATIENCE_SECONDS }),
      ),
    )
    return tally(await Promise.all(outcomes))
  },
}

export const MCP_CHECK: Check = {
  id: 'mcp',
  title: { en: 'MCP servers list their tools', zh: 'MCP 服务可列出工具' },
  group: 'services',
  needsDatabase: true,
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
