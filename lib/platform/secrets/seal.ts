import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto'
import type pg from 'pg'
import { AppError } from '@/lib/base/errors'
import { installationSecret } from '@/lib/platform/config/secret'

const [NONCE_BYTES, TAG_BYTES] = [12, 16]

function key(secret: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, '', 'paicha sealed values 1', 32))
}

/** AES-256-GCM. `owner` names the row, so that a value copied into another row does not open. */
export function seal(text: string, owner: string): string {
  const nonce = randomBytes(NONCE_BYTES)
  const cipher = createCipheriv('aes-256-gcm', key(installationSecret()), nonce).setAAD(Buffer.from(owner))
  const body = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()])
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64')
}

export function unseal(sealed: string, owner: string, secret: string = installationSecret()): string {
  const [bytes, secretKey] = [Buffer.from(sealed, 'base64'), key(secret)]
  try {
    const decipher = createDecipheriv('aes-256-gcm', secretKey, bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    })
    decipher.setAAD(Buffer.from(owner)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES))
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)),
      decipher.final(),
    ]).toString('utf8')
  } catch (cause) {
    const message = {
      en: `The stored value of ${owner} cannot be decrypted. Every process needs the PAICHA_SECRET or data folder that it was saved with; or save it again.`,
      zh: `无法解密 ${owner} 的存储值。所有进程须使用保存时的 PAICHA_SECRET 或数据目录，或重新保存该值。`,
    }
    throw new AppError('cannot-decrypt', message, { cause })
  }
}

/** Each table that holds sealed values. `owner` is part of the stored format: see the callers of `seal`. */
export const SEALED_PLACES = {
  Secret: { value: 'sealed', owner: `'secrets.' || name`, label: `'secret ' || name` },
  LanguageModel: {
    value: '"sealedKey"',
    owner: `'the key of model ' || id || ' at ' || "baseUrl"`,
    label: `'key of the model ' || model`,
  },
  Channel: { value: 'sealed', owner: `'channel ' || id`, label: `kind || ' notification channel'` },
  Trigger: { value: '"sealedKey"', owner: `'webhook ' || id`, label: `'key of the webhook ' || name` },
  McpServer: { value: '"sealedConnection"', owner: `'MCP server ' || name`, label: `'MCP server ' || name` },
  Setting: {
    value: `substring("valueJson" from '"sealedKey":"([^"]+)"')`,
    owner: 'key',
    label: `CASE WHEN key LIKE 'detection-tool:%' THEN 'credentials of the ' ELSE 'key of the source ' END || key`,
  },
}

export interface SealedValue {
  value: string
  owner: string
  /** What a person would call it. */
  label: string
}

/** Those in `tables`, since a database of an earlier release lacks some. */
export async function listSealedValues(client: pg.Client, tables: string[]): Promise<SealedValue[]> {
  const found: SealedValue[] = []
  for (const [table, { value, owner, label }] of Object.entries(SEALED_PLACES)) {
    if (!tables.includes(table)) continue
    const { rows } = await client.query<SealedValue>(
      `SELECT ${value} AS value, ${owner} AS owner, ${label} AS label FROM "${table}" WHERE ${value} IS NOT NULL ORDER BY 3`,
    )
    found.push(...rows)
  }
  return found
}

/** The labels of those that `secret` does not open. */
export function lockedAmong(values: SealedValue[], secret: string | null): string[] {
  return values.filter((each) => secret === null || !opens(each, secret)).map(({ label }) => label)
}

function opens({ value, owner }: SealedValue, secret: string): boolean {
  try {
    unseal(value, owner, secret)
    return true
  } catch {
    return false
  }
}
