import type pg from 'pg'
import { unseal } from './seal'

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
    label: `'key of the source ' || key`,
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
