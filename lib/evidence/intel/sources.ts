import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optional } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { parseWith, rule } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { environment } from '@/lib/platform/config/environment'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { seal, unseal } from '@/lib/platform/secrets/seal'
import { readSetting } from '@/lib/platform/settings/settings'
import { reasonOf, type Service } from './service'

export const LIVE_SOURCES = ['cve', 'kev', 'nvd', 'osv', 'epss', 'threatbook'] as const
export type LiveSource = (typeof LIVE_SOURCES)[number]
export type Services = Record<LiveSource, Service>

/** How a source is set up, as its admin may see it: never with the key. */
export interface SourceSetup {
  source: LiveSource
  baseUrl: string | null
  /** What is used while `baseUrl` is empty. `null` when offline. */
  fallbackUrl: string | null
  takesKey: boolean
  key: 'saved' | 'environment' | null
}

interface Saved {
  baseUrl: string | null
  sealedKey: string | null
}

const SOURCES: Record<LiveSource, { name: string; publicUrl: string; key?: 'optional' | 'required' }> = {
  cve: { name: 'CVE Services', publicUrl: 'https://cveawg.mitre.org' },
  kev: {
    name: 'CISA KEV',
    publicUrl: 'https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json',
  },
  nvd: { name: 'NVD', publicUrl: 'https://services.nvd.nist.gov', key: 'optional' },
  osv: { name: 'OSV', publicUrl: 'https://api.osv.dev' },
  epss: { name: 'EPSS', publicUrl: 'https://api.first.org' },
  threatbook: { name: 'ThreatBook', publicUrl: 'https://api.threatbook.io', key: 'required' },
}

const NOTHING_SAVED: Saved = { baseUrl: null, sealedKey: null }
const settingOf = (source: LiveSource): string => `intel-source:${source}`
const variableOf = (source: LiveSource, part: 'URL' | 'KEY'): string =>
  `PAICHA_${source.toUpperCase()}_${part}`
const fromEnvironment = (source: LiveSource, part: 'URL' | 'KEY'): string | null =>
  process.env[variableOf(source, part)]?.trim() || null

export const sourceSchema = z.enum(LIVE_SOURCES)

const changeSchema = z.object({
  baseUrl: optional(
    z
      .string()
      .trim()
      .refine(
        (text) => /^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/i.test(text) && URL.canParse(text),
        rule({
          en: 'must be an http or https address with no user name, password or query',
          zh: '须为不含用户名、密码和查询参数的 http 或 https 地址',
        }),
      ),
  ),
  /** Left empty, the saved key stays. */
  key: optional(
    z
      .string()
      .trim()
      .regex(
        /^[!-~]{1,500}$/,
        rule({ en: 'must be ASCII with no spaces', zh: '只能包含 ASCII 字符，且不含空格' }),
      ),
  ),
  removeKey: z.boolean().optional(),
})

async function loadSaved(): Promise<(source: LiveSource) => Saved> {
  const rows = await db().setting.findMany({ where: { key: { in: LIVE_SOURCES.map(settingOf) } } })
  const saved = new Map(rows.map((row) => [row.key, JSON.parse(row.valueJson) as Saved]))
  return (source) => saved.get(settingOf(source)) ?? NOTHING_SAVED
}

function fallbackOf(source: LiveSource): string | null {
  return fromEnvironment(source, 'URL') ?? (environment().offline ? null : SOURCES[source].publicUrl)
}

/** With `storedOnly` none has an address. */
export async function loadServices(storedOnly = false): Promise<Services> {
  const savedOf = storedOnly ? () => NOTHING_SAVED : await loadSaved()
  const entries = LIVE_SOURCES.map((source) => {
    const service = serviceOf(source, savedOf(source))
    return [source, storedOnly ? { ...service, address: null } : service]
  })
  return Object.fromEntries(entries) as Services
}

function serviceOf(source: LiveSource, { baseUrl, sealedKey }: Saved): Service {
  const { name, key: keyUse } = SOURCES[source]
  let key = keyUse ? fromEnvironment(source, 'KEY') : null
  let fault: Phrase | null = null
  try {
    if (sealedKey) key = unseal(sealedKey, settingOf(source))
  } catch (error) {
    fault = reasonOf(error)
  }
  const lacksKey = keyUse === 'required' && !key && !fault
  const address = lacksKey ? null : ((baseUrl ?? fallbackOf(source))?.replace(/\/+$/, '') ?? null)
  return { name, variable: variableOf(source, 'URL'), address, key, fault, isSlow: source === 'nvd' }
}

export async function listSourceSetups(actor: Actor): Promise<SourceSetup[]> {
  requireRole(actor, 'admin')
  const savedOf = await loadSaved()
  return LIVE_SOURCES.map((source) => {
    const { baseUrl, sealedKey } = savedOf(source)
    const takesKey = SOURCES[source].key !== undefined
    const key = sealedKey ? 'saved' : takesKey && fromEnvironment(source, 'KEY') ? 'environment' : null
    // A mirror's address may hold a key of its own.
    const fallbackUrl = fallbackOf(source)?.replace(/(?<=\/\/)[^/]*@|\?.*/g, '') ?? null
    return { source, baseUrl, fallbackUrl, takesKey, key }
  })
}

export async function setSource(actor: Actor, name: unknown, input: unknown): Promise<void> {
  requireRole(actor, 'admin')
  const source = parseWith(sourceSchema, name)
  const { baseUrl = null, key: typed, removeKey } = parseWith(changeSchema, input)
  if (typed && !SOURCES[source].key) {
    const { name } = SOURCES[source]
    throw new AppError('invalid-input', { en: `${name} takes no key.`, zh: `${name} 无需密钥。` })
  }
  const key = settingOf(source)
  const before = (await readSetting<Saved>(key)) ?? NOTHING_SAVED
  const kept = removeKey ? null : before.sealedKey
  // Or the key could be read by pointing the source at one's own server.
  if (kept && !typed && baseUrl && new URL(baseUrl).origin !== URL.parse(before.baseUrl ?? '')?.origin) {
    throw new AppError('key-needed', {
      en: 'The saved key is not sent to a new host. Enter it again, or remove it.',
      zh: '已保存的密钥不会发往新的主机，请重新填写或删除密钥。',
    })
  }
  const valueJson = JSON.stringify({ baseUrl, sealedKey: typed ? seal(typed, key) : kept } satisfies Saved)
  await db().$transaction(async (tx) => {
    await tx.setting.upsert({ where: { key }, create: { key, valueJson }, update: { valueJson } })
    await audit(tx, actor, 'setting.changed', key, { baseUrl, key: typed ? 'set' : kept ? 'kept' : 'none' })
  })
}
