import { z } from 'zod'
import { isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { notFound } from '@/lib/base/not-found'
import { isIp } from '@/lib/base/tables/cells'
import { instantOf } from '@/lib/base/time'
import { type CallContext, invalidArguments, parts, type Tool } from '@/lib/engine/plugins/tool'
import { CONNECTORS } from '@/lib/evidence/connectors/list'
import { listSoftware, topicsOf } from '@/lib/evidence/connectors/operations'
import type { SearchRequest, SearchTopic } from '@/lib/evidence/searches/model'
import { db } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { type ConnectedTool, type Connection, listConnectedTools, openTool } from './access'
import { askTool } from './ask'

/** It needs no run, so agents use it too. */
export interface DeviceTool extends Tool {
  isOfferedBy(type: Connection['type']): boolean
  run(args: Record<string, unknown>, context: CallContext): Promise<DeviceResult>
}

export interface DeviceResult {
  /** Never `no`: a device that has seen nothing has ruled nothing out. */
  found: 'yes' | 'unknown'
  /** Some device was asked, and each read all that it has. */
  whole: boolean
  total: number
  note: string
  devices: DeviceAnswer[]
}

interface DeviceAnswer {
  device: string
  /** The unit that it covers. `null` for the organisation itself. */
  unit: string | null
  whole: boolean
  reason: string | null
  total: number
  rows: object[]
}

type Answer = Omit<DeviceAnswer, 'device' | 'unit'>

const texts = z.array(z.string().trim().min(1).max(500)).max(50).nullish()
const hostList = z.array(z.string().trim().min(1)).max(LIMITS.hostsPerTriage).describe('Addresses or names')
const time = z.union([z.iso.date(), z.iso.datetime({ offset: true })]).nullish()
const device = z.string().nullish().describe('A detection tool’s name. By default, all that can tell')
const searchArgs = z.object({
  device,
  vulnerability_id: z.string().trim().max(100).nullish(),
  patterns: texts.describe('Literal texts, such as paths'),
  hosts: hostList.nullish(),
  from: time,
  to: time,
})

function defineDeviceTool<Args extends z.ZodObject<{ device: typeof device }>>(
  declared: { name: string; description: Phrase; args: Args } & Pick<DeviceTool, 'isOfferedBy'>,
  ask: (tool: ConnectedTool, args: z.output<Args>, signal: AbortSignal) => Promise<Answer>,
): DeviceTool {
  return {
    ...declared,
    role: 'analyst',
    outputs: { found: ['yes', 'unknown'], whole: ['true', 'false'], ...parts('total', 'note', 'devices') },
    async run(args: z.output<Args>, { signal }) {
      const able = (await listConnectedTools()).filter(({ connection }) =>
        declared.isOfferedBy(connection.type),
      )
      const tools = able.filter(({ name }) => !args.device || name === args.device)
      if (args.device && tools.length === 0)
        throw notFound(
          'device-not-found',
          { en: 'connected tool that can tell this, called', zh: '可提供该信息的检测工具' },
          args.device,
        )
      const units = new Map((await db().unit.findMany()).map(({ id, name }) => [id, name]))
      const devices = await Promise.all(
        tools.map(async (tool) => ({
          device: tool.name,
          unit: units.get(tool.connection.unitId ?? '') ?? null,
          ...(await ask(tool, args, signal)),
        })),
      )
      const total = devices.reduce((sum, each) => sum + each.total, 0)
      return {
        found: total > 0 ? 'yes' : 'unknown',
        whole: devices.length > 0 && devices.every(({ whole }) => whole),
        total,
        note:
          devices.length === 0
            ? 'No detection tool that can tell this is connected, so it is unknown.'
            : 'Each device speaks only for its unit, and for the hosts and the period that it covered. Finding nothing rules nothing else out.',
        devices,
      }
    },
  }
}

function defineSearchTool(topic: SearchTopic, name: string, description: Phrase): DeviceTool {
  const args = topic === 'exposure' ? z.object({ device, hosts: hostList.min(1) }) : searchArgs
  const isOfferedBy: DeviceTool['isOfferedBy'] = (type) => topicsOf(type).includes(topic)
  return defineDeviceTool({ name, description, args, isOfferedBy }, async (tool, given, signal) => {
    const request = await requestOf(name, given)
    const {
      outcome,
      reason,
      total,
      hits,
      sought,
      notRun,
      covered,
      silences = [],
      hosts,
    } = await askTool(tool, topic, request, signal)
    return {
      whole: outcome === 'whole' && notRun.length === 0 && sought.length > 0,
      reason: reason?.en ?? (sought.length > 0 ? null : 'nothing was searched for'),
      total,
      notSearched: notRun.map((each) => ({ text: each.text, reason: each.reason.en })),
      periodCovered: covered,
      periodsWithoutRecords: silences,
      hostsCovered: hosts.map((host) => host.name),
      rows: hits,
    }
  })
}

async function requestOf(tool: string, args: z.output<typeof searchArgs>): Promise<SearchRequest> {
  const timeZone = await getTimeZone()
  const from = args.from
    ? instantOf(args.from.includes('T') ? args.from : `${args.from}T00:00:00`, timeZone)
    : null
  const to = new Date(Math.min(Date.now(), args.to ? instantOf(args.to, timeZone).getTime() : Infinity))
  if (from && from > to) throw invalidArguments(tool, 'from: it is after “to”, or in the future.')
  return {
    ids: args.vulnerability_id ? [args.vulnerability_id.toUpperCase()] : [],
    ...{ names: [], indicators: [], patterns: args.patterns ?? [] },
    period: { from: from?.toISOString() ?? null, to: to.toISOString() },
    hosts: (args.hosts ?? []).map((name) => ({ name, addresses: isIp(name) ? [name] : [] })),
    timeZone,
  }
}

async function findSoftware(tool: ConnectedTool, product: string, signal: AbortSignal): Promise<Answer> {
  try {
    const { components, warnings, unreadCount } = await listSoftware(
      await openTool(tool),
      { signal },
      product,
    )
    const found = components.filter((each) => each.product?.toLowerCase().includes(product.toLowerCase()))
    const rows = found
      .slice(0, LIMITS.searchRows)
      .map(({ host, ip, product, version }) => ({ host, ip, product, version }))
    const caveats = { caveats: warnings.map(({ en }) => en) }
    return { whole: unreadCount === 0, reason: null, total: found.length, ...caveats, rows }
  } catch (error) {
    signal.throwIfAborted()
    if (!isAppError(error)) throw error
    return { whole: false, reason: error.message, total: 0, rows: [] }
  }
}

export const DEVICE_TOOLS: DeviceTool[] = [
  defineSearchTool('traces', 'device.search_attempts', {
    en: 'Searches the connected detection tools for attempts on a vulnerability, by its id or by patterns.',
    zh: '按漏洞编号或特征，在已接入的检测工具中检索攻击尝试。',
  }),
  defineSearchTool('compromise', 'device.search_successes', {
    en: 'Searches the connected detection tools for attacks that they mark as successful, on a vulnerability or on hosts.',
    zh: '在已接入的检测工具中，检索针对某漏洞或主机且判定为成功的攻击。',
  }),
  defineSearchTool('exposure', 'device.search_exposure', {
    en: 'Asks the connected detection tools which of the hosts have a service that is open to the outside.',
    zh: '向已接入的检测工具查询哪些主机有对外开放的服务。',
  }),
  defineDeviceTool(
    {
      name: 'device.find_software',
      description: {
        en: 'Asks the connected detection tools which hosts run software with this text in its name.',
        zh: '向已接入的检测工具查询哪些主机装有名称含该文字的软件。',
      },
      args: z.object({ device, product: z.string().trim().min(1).max(200) }),
      isOfferedBy: (type) => CONNECTORS[type].listSoftware !== undefined,
    },
    (tool, { product }, signal) => findSoftware(tool, product, signal),
  ),
]
