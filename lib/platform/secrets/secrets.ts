import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { parseWith, rule } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Secret } from '@/lib/platform/db/generated/client'
import { hostListSchema } from '@/lib/platform/outbound/host-pattern'
import { seal, unseal } from './seal'

const secretNameSchema = z.string().regex(
  /^[A-Za-z_]\w{0,63}$/,
  rule({
    en: 'must be up to 64 letters, digits and underscores, and not start with a digit',
    zh: '须由字母、数字和下划线组成，不以数字开头，最多 64 个字符',
  }),
)

/** What is left out stays as it is. */
export const secretChangeSchema = z.strictObject({
  value: z
    .string()
    // Masking a shorter one would blot out ordinary text.
    .min(6, rule({ en: 'must have at least 6 characters', zh: '至少须有 6 个字符' }))
    .max(8192, rule({ en: 'must have at most 8192 characters', zh: '最多 8192 个字符' }))
    .refine(
      (value) => value === value.trim(),
      rule({ en: 'must not start or end with white space', zh: '首尾不能有空白字符' }),
    )
    .refine(
      (value) => !/\p{Cs}/u.test(value),
      rule({ en: 'must be valid Unicode', zh: '须为有效的 Unicode 文本' }),
    )
    .optional(),
  hosts: hostListSchema.optional(),
})

export interface SecretSummary {
  name: string
  /** The hosts that it may be sent to. Empty only if release 0.1.0 stored it so. */
  hosts: string[]
  updatedBy: string
  updatedAt: string
}

export interface OpenSecret {
  name: string
  value: string
  hosts: string[]
}

const SUMMARY = { name: true, hosts: true, updatedByName: true, updatedAt: true } as const

export async function listSecretNames(): Promise<string[]> {
  const rows = await db().secret.findMany({ select: { name: true }, orderBy: { name: 'asc' } })
  return rows.map(({ name }) => name)
}

export async function listSecrets(actor: Actor): Promise<SecretSummary[]> {
  requireRole(actor, 'editor')
  return (await db().secret.findMany({ select: SUMMARY, orderBy: { name: 'asc' } })).map(summaryOf)
}

export async function setSecret(actor: Actor, givenName: unknown, input: unknown): Promise<SecretSummary> {
  requireRole(actor, 'admin')
  const { name } = parseWith(z.object({ name: secretNameSchema }), { name: givenName })
  const { value, hosts } = parseWith(secretChangeSchema, input)
  const sealed = value === undefined ? undefined : seal(value, ownerOf(name))
  const change = { sealed, hosts, updatedByName: actor.name }
  return db().$transaction(async (tx) => {
    const create = sealed && { ...change, name, sealed, hosts: hosts ?? [] }
    const [row] = create
      ? [await tx.secret.upsert({ where: { name }, create, update: change, select: SUMMARY })]
      : await tx.secret.updateManyAndReturn({ where: { name }, data: change, select: SUMMARY })
    if (!row) throw notFound(name)
    if (row.hosts.length === 0) throw needsHosts(name)
    await audit(tx, actor, 'secret.set', name, { hosts: row.hosts, newValue: value !== undefined })
    return summaryOf(row)
  })
}

export async function deleteSecret(actor: Actor, name: string): Promise<void> {
  requireRole(actor, 'admin')
  await db().$transaction(async (tx) => {
    const { count } = await tx.secret.deleteMany({ where: { name: lookupKey(name) } })
    if (count === 0) throw notFound(name)
    await audit(tx, actor, 'secret.deleted', name)
  })
}

/** For the code that sends them. Whatever comes back from the other side must go through a `Mask`. */
export async function openSecrets(names: readonly string[]): Promise<OpenSecret[]> {
  if (names.length === 0) return []
  const { rows } = await readAll(db())
  return names.map((name) => {
    const row = rows.find((each) => each.name === name)
    if (!row) throw notFound(name)
    return opened(row)
  })
}

/** For hiding them. One that no longer decrypts cannot be looked for, and should not stop every run. */
export async function openAllSecrets(tx: Transaction = db()): Promise<OpenSecret[]> {
  return (await readAll(tx)).secrets
}

/** As this process last read them, which spares a step the query. */
export async function secretsLastOpened(): Promise<OpenSecret[]> {
  return latest?.secrets ?? openAllSecrets()
}

let reads = 0
let latest: { serial: number; secrets: OpenSecret[] } | undefined

async function readAll(tx: Transaction): Promise<{ rows: Secret[]; secrets: OpenSecret[] }> {
  const serial = ++reads
  const rows = await tx.secret.findMany({ orderBy: { name: 'asc' } })
  const secrets = rows.flatMap((row) => {
    try {
      return opened(row)
    } catch {
      return []
    }
  })
  if (serial > (latest?.serial ?? 0)) latest = { serial, secrets }
  return { rows, secrets }
}

function opened({ name, sealed, hosts }: Secret): OpenSecret {
  return { name, value: unseal(sealed, ownerOf(name)), hosts }
}

function ownerOf(name: string): string {
  return `secrets.${name}`
}

function summaryOf(row: {
  name: string
  hosts: string[]
  updatedByName: string
  updatedAt: Date
}): SecretSummary {
  return {
    name: row.name,
    hosts: row.hosts,
    updatedBy: row.updatedByName,
    updatedAt: row.updatedAt.toISOString(),
  }
}

function needsHosts(name: string): AppError {
  return new AppError('invalid-input', {
    en: `The secret ${name} was not saved. List the hosts that it may be sent to, such as siem.example.com.`,
    zh: `密钥 ${name} 未保存。请列出允许发往的主机，如 siem.example.com。`,
  })
}

function notFound(name: string): AppError {
  return new AppError('secret-not-found', {
    en: `There is no secret named “${name}”. An admin can add it, with a value, under Settings → Secrets.`,
    zh: `不存在名为“${name}”的密钥。管理员可在“设置 → 密钥”中添加并填写其值。`,
  })
}
