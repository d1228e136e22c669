import { randomUUID, X509Certificate } from 'node:crypto'
import { z } from 'zod'
import { AppError, isAppError } from '@/lib/base/errors'
import { optional, optionalText, plainLine } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { notFound } from '@/lib/base/not-found'
import { parseWith, rule } from '@/lib/base/parse-with'
import type { ConnectorField } from '@/lib/evidence/connectors/connector'
import { CONNECTOR_TYPES, CONNECTORS } from '@/lib/evidence/connectors/list'
import { testDevice } from '@/lib/evidence/connectors/operations'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import {
  DETECTION_TOOL_KINDS,
  getDetectionTools,
  type ListedTool,
  putDetectionTools,
} from '@/lib/triage/settings'
import { type ConnectedTool, type Connection, listConnectedTools, openTool, putCredentials } from './access'

const SETTING = 'detection-tools'

const addressSchema = z
  .string()
  .trim()
  .refine(
    (text) => /^https?:\/\/[^\s/?#@\\]+(\/[^\s?#]*)?$/i.test(text) && URL.canParse(text),
    rule({
      en: 'must be an http or https address with no user name, password or query',
      zh: '须为不含用户名、密码和查询参数的 http 或 https 地址',
    }),
  )
  .transform((text) => new URL(text).href.replace(/\/+$/, ''))

const certificateSchema = z
  .string()
  .max(50_000)
  .refine(
    isCertificate,
    rule({
      en: 'must be a certificate in PEM form, from -----BEGIN CERTIFICATE-----, with no private key',
      zh: '须为以 -----BEGIN CERTIFICATE----- 开头的 PEM 证书，且不含私钥',
    }),
  )

const toolSchema = z.object({
  name: plainLine,
  kind: z.enum(DETECTION_TOOL_KINDS),
  where: optionalText,
  connection: optional(
    z.object({
      type: z.enum(CONNECTOR_TYPES),
      address: addressSchema,
      certificate: optional(certificateSchema),
      unitId: optional(plainLine),
      syncHours: optional(z.int().min(1).max(720)),
      options: z.record(z.string(), z.unknown()).default({}),
      /** Left empty, the saved ones stay. */
      credentials: z.record(z.string(), z.unknown()).default({}),
    }),
  ),
})
type TypedConnection = NonNullable<z.output<typeof toolSchema>['connection']>

function isCertificate(text: string): boolean {
  try {
    return Boolean(new X509Certificate(text)) && !text.includes('PRIVATE KEY')
  } catch {
    return false
  }
}

/** Adds a tool to the admin's list, or with `id` changes one. Returns its id. */
export async function saveTool(actor: Actor, id: string | null, input: unknown): Promise<string> {
  requireRole(actor, 'admin')
  const { connection: typed, ...described } = parseWith(toolSchema, input)
  return changeTools(async (tools, tx) => {
    const before = id === null ? null : requireTool(tools, id)
    const toolId = before?.id ?? randomUUID()
    const connection = typed && (await connect(tx, toolId, typed, before?.connection ?? null))
    if (!connection) await putCredentials(tx, toolId, null)
    const tool = { id: toolId, ...described, connection }
    await putDetectionTools(
      before ? tools.map((each) => (each === before ? tool : each)) : [...tools, tool],
      tx,
    )
    const certificate = connection?.certificate && new X509Certificate(connection.certificate).fingerprint256
    await audit(tx, actor, 'setting.changed', SETTING, {
      ...tool,
      connection: connection && { ...connection, certificate },
    })
    return toolId
  })
}

/** Its searches and its inventory stay. */
export async function removeTool(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'admin')
  await changeTools(async (tools, tx) => {
    const { name } = requireTool(tools, id)
    await putCredentials(tx, id, null)
    await putDetectionTools(
      tools.filter((tool) => tool.id !== id),
      tx,
    )
    await audit(tx, actor, 'setting.changed', SETTING, { removed: { id, name } })
  })
}

function changeTools<Result>(
  change: (tools: ListedTool[], tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${SETTING}))`
    return change(await getDetectionTools(tx), tx)
  })
}

async function connect(
  tx: Transaction,
  id: string,
  typed: TypedConnection,
  before: Connection | null,
): Promise<Connection> {
  const { type, address, certificate, unitId } = typed
  const connector = CONNECTORS[type]
  const options = readFields(connector.options, typed.options)
  if (unitId !== null && (await tx.unit.count({ where: { id: unitId } })) === 0)
    throw notFound('unit-not-found', { en: 'unit', zh: '单位' }, unitId)
  const isTyped = connector.credentials.some(({ key }) => typed.credentials[key])
  const isKept = !isTyped && before?.type === type && before.address === address
  const needsAny = connector.credentials.some((field) => !field.optional)
  // Or they could be read by pointing the tool at one's own server.
  if (!isTyped && !isKept && before && needsAny) {
    throw new AppError('key-needed', {
      en: 'The saved credentials are not sent to a new address. Enter them again.',
      zh: '已保存的凭据不会发往新的地址，请重新填写。',
    })
  }
  if (!isKept)
    await putCredentials(tx, id, {
      address,
      credentials: readFields(connector.credentials, typed.credentials),
    })
  const syncHours = connector.listSoftware ? typed.syncHours : null
  return { type, address, certificate, options, unitId, syncHours, savedAt: new Date().toISOString() }
}

function readFields(fields: ConnectorField[], typed: Record<string, unknown>): Record<string, string> {
  const shape = fields.map(({ key, optional: isOptional, choices }) => {
    const value = choices ? z.enum(choices.map(([choice]) => choice)) : plainLine
    return [key, isOptional ? optional(value) : value] as const
  })
  const read = parseWith(z.object(Object.fromEntries(shape)), typed)
  return Object.fromEntries(Object.entries(read).flatMap(([key, value]) => (value ? [[key, value]] : [])))
}

export function requireTool<Tool extends ListedTool>(tools: Tool[], id: string): Tool {
  const tool = tools.find((each) => each.id === id)
  if (tool) return tool
  throw notFound('device-not-found', { en: 'detection tool', zh: '检测工具' }, id)
}

/** Asks the device now. Returns why it does not work, or `null`. */
export async function testTool(actor: Actor, id: string): Promise<Phrase | null> {
  requireRole(actor, 'admin')
  const tool: ConnectedTool = requireTool(await listConnectedTools(), id)
  const failure = await openTool(tool)
    .then(testDevice)
    .then(
      () => null,
      (error: unknown) => (isAppError(error) ? error.phrase : Promise.reject(error)),
    )
  await audit(db(), actor, 'device.tested', tool.name, { works: !failure })
  return failure
}
