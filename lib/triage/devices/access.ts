import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { Connected } from '@/lib/evidence/connectors/operations'
import { db, type Transaction } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { seal, unseal } from '@/lib/platform/secrets/seal'
import { getDetectionTools, type ListedTool } from '@/lib/triage/settings'

export type Connection = NonNullable<ListedTool['connection']>
export type ConnectedTool = ListedTool & { connection: Connection }
export type Credentials = Record<string, string>

const storedRow = jsonColumn('Setting.valueJson of detection-tool:*', z.object({ sealedKey: z.string() }))
const sealedSchema = z.object({ address: z.string(), credentials: z.record(z.string(), z.string()) })

const settingOf = (id: string): string => `detection-tool:${id}`

export async function listConnectedTools(): Promise<ConnectedTool[]> {
  return (await getDetectionTools()).flatMap(({ connection, ...tool }) =>
    connection ? { ...tool, connection } : [],
  )
}

/** They are sealed with the address that they were typed for. `null` removes them. */
export async function putCredentials(
  tx: Transaction,
  id: string,
  value: { address: string; credentials: Credentials } | null,
): Promise<void> {
  const key = settingOf(id)
  await tx.setting.deleteMany({ where: { key } })
  const valueJson = value && storedRow.write({ sealedKey: seal(JSON.stringify(value), key) })
  if (valueJson) await tx.setting.create({ data: { key, valueJson } })
}

/** With its credentials in the clear, for `lib/evidence/connectors` alone. */
export async function openTool({ id, name, connection }: ConnectedTool): Promise<Connected> {
  const key = settingOf(id)
  const row = storedRow.read((await db().setting.findUnique({ where: { key } }))?.valueJson)
  const sealed = row && sealedSchema.parse(JSON.parse(unseal(row.sealedKey, key)))
  const { type, address, certificate, options } = connection
  // The tool was read a moment before its credentials, and an admin may have moved it in between.
  if (sealed?.address === address)
    return { id, name, type, address, certificate, options, credentials: sealed.credentials }
  throw new AppError('device-failed', {
    en: 'The saved credentials are not for this address. An admin can enter them again.',
    zh: '已保存的凭据不属于该地址，请管理员重新填写。',
  })
}
