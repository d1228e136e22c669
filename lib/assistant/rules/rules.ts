import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { checkText, textOfRulesFile } from '../skills/text-file'

export const RULES_FILE = 'AGENTS.md'

export interface Rules {
  version: number
  text: string
}

export interface RulesChange {
  version: number
  restoredFrom: number | null
  by: string
  at: string
}

/** The version that the writer started from; 0 while there are no rules. */
const baseVersion = z.int32().min(0)
export const rulesSchema = z.object({ text: z.string(), baseVersion })
export const restoreRulesSchema = z.object({ version: z.int32(), baseVersion })

const storedRulesText = jsonColumn('RulesVersion.textJson', z.string())

export async function currentRules(tx: Transaction = db()): Promise<Rules | null> {
  const row = await tx.rulesVersion.findFirst({ orderBy: { version: 'desc' } })
  return row && { version: row.version, text: storedRulesText.read(row.textJson) }
}

/** Without a version, the newest. */
export async function getRules(version?: number): Promise<Rules> {
  const row = await db().rulesVersion.findFirst({ where: { version }, orderBy: { version: 'desc' } })
  if (row) return { version: row.version, text: storedRulesText.read(row.textJson) }
  throw new AppError('rules-not-found', {
    en: version === undefined ? 'No rules have been saved.' : `The rules have no version ${version}.`,
    zh: version === undefined ? '尚未保存任何规则。' : `规则没有版本 ${version}。`,
  })
}

/** Newest first. */
export async function rulesHistory(): Promise<RulesChange[]> {
  const rows = await db().rulesVersion.findMany({ orderBy: { version: 'desc' }, omit: { textJson: true } })
  return rows.map(({ authorName, createdAt, ...row }) => ({
    ...row,
    by: authorName,
    at: createdAt.toISOString(),
  }))
}

/** Stores `{text, baseVersion}` as the next version. */
export async function saveRules(actor: Actor, request: unknown): Promise<Rules> {
  requireRole(actor, 'admin')
  const { text, baseVersion } = parseWith(rulesSchema, request)
  return append(actor, checkText(RULES_FILE, text, LIMITS.rulesBytes), baseVersion)
}

/** Stores an earlier text again, from `{version, baseVersion}`. */
export async function restoreRules(actor: Actor, request: unknown): Promise<Rules> {
  requireRole(actor, 'admin')
  const { version, baseVersion } = parseWith(restoreRulesSchema, request)
  return append(actor, (await getRules(version)).text, baseVersion, version)
}

/** Without `baseVersion` the file follows whichever version is the newest. */
export async function importRules(actor: Actor, bytes: Uint8Array, baseVersion?: number): Promise<Rules> {
  requireRole(actor, 'admin')
  return append(actor, textOfRulesFile(RULES_FILE, bytes), baseVersion)
}

function append(actor: Actor, text: string, base?: number, restoredFrom?: number): Promise<Rules> {
  return db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('paicha:rules'))`
    const current = await currentRules(tx)
    if (current?.text === text) return current
    const newest = current?.version ?? 0
    if (base !== undefined && base !== newest) {
      const message = {
        en: `The rules are at version ${newest}, and this change started from version ${base}. Nothing was saved.`,
        zh: `规则已是版本 ${newest}，而此修改基于版本 ${base}，未保存。`,
      }
      throw new AppError('rules-changed', message, { details: { current } })
    }
    const version = newest + 1
    await tx.rulesVersion.create({
      data: { version, textJson: storedRulesText.write(text), restoredFrom, authorName: actor.name },
    })
    await audit(tx, actor, 'rules.saved', RULES_FILE, { version, restoredFrom })
    return { version, text }
  })
}
