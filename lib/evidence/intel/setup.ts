import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optional } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { parseWith, rule } from '@/lib/base/parse-with'
import { SOURCE_IDS, type SourceName } from '@/lib/evidence/model/sources'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { environment } from '@/lib/platform/config/environment'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { seal, unseal } from '@/lib/platform/secrets/seal'
import { forgetFailure, impatient, reasonOf, type Service } from './service'
import { SOURCES } from './sources/list'

export type Services = Record<SourceName, Service>

/** How a source is set up, as its admin may see it: never with the key. */
export interface SourceSetup {
  source: SourceName
  baseUrl: string | null
  /** What is used while `baseUrl` is empty. `null` when offline. */
  fallbackUrl: string | null
  takesKey: boolean
  isUntested: boolean
  key: 'saved' | 'environment' | null
}

const savedSourceSchema = z.object({ baseUrl: z.string().nullable(), sealedKey: z.string().nullable() })
type Saved = z.infer<typeof savedSourceSchema>
const storedSource = jsonColumn('Setting.valueJson of intel-source:*', savedSourceSchema)

/** The sources that have a service to ask. */
const LIVE_SOURCES = SOURCE_IDS.filter((source) => SOURCES[source].service)

const NOTHING_SAVED: Saved = { baseUrl: null, sealedKey: null }
const settingOf = (source: SourceName): string => `intel-source:${source}`
export const variableOf = (source: SourceName, part: 'URL' | 'KEY'): string =>
  `PAICHA_${source.toUpperCase()}_${part}`
const fromEnvironment = (source: SourceName, part: 'URL' | 'KEY'): string | null =>
  process.env[variableOf(source, part)]?.trim() || null

const sourceSchema = z.enum(LIVE_SOURCES)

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

async function loadSaved(): Promise<(source: SourceName) => Saved> {
  const rows = await db().setting.findMany({ where: { key: { in: LIVE_SOURCES.map(settingOf) } } })
  const saved = new Map(rows.map((row) => [row.key, storedSource.read(row.valueJson)]))
  return (source) => saved.get(settingOf(source)) ?? NOTHING_SAVED
}

function takesKey(source: SourceName): boolean {
  return (SOURCES[source].service?.key ?? 'none') !== 'none'
}

function fallbackOf(source: SourceName): string | null {
  const { service } = SOURCES[source]
  return service && (fromEnvironment(source, 'URL') ?? (environment().offline ? null : service.publicUrl))
}

/** With `storedOnly` none has an address. */
export async function loadServices(storedOnly = false): Promise<Services> {
  const savedOf = storedOnly ? () => NOTHING_SAVED : await loadSaved()
  const entries = SOURCE_IDS.map((source) => {
    const service = resolveService(source, savedOf(source))
    return [source, storedOnly ? { ...service, address: null } : service]
  })
  return Object.fromEntries(entries) as Services
}

function resolveService(source: SourceName, { baseUrl, sealedKey }: Saved): Service {
  const { name = source, key: keyUse, freshForMs = 0, isSlow } = SOURCES[source].service ?? {}
  let key = takesKey(source) ? fromEnvironment(source, 'KEY') : null
  let fault: Phrase | null = null
  try {
    if (sealedKey) key = unseal(sealedKey, settingOf(source))
  } catch (error) {
    fault = reasonOf(error)
  }
  const lacksKey = keyUse === 'required' && !key && !fault
  const address = lacksKey ? null : ((baseUrl ?? fallbackOf(source))?.replace(/\/+$/, '') ?? null)
  return { name, variable: variableOf(source, 'URL'), address, key, fault, freshForMs, isSlow }
}

export async function listSourceSetups(actor: Actor): Promise<SourceSetup[]> {
  requireRole(actor, 'admin')
  const savedOf = await loadSaved()
  return LIVE_SOURCES.map((source) => {
    const { baseUrl, sealedKey } = savedOf(source)
    const key = sealedKey
      ? 'saved'
      : takesKey(source) && fromEnvironment(source, 'KEY')
        ? 'environment'
        : null
    // A mirror's address may hold a key of its own.
    const fallbackUrl = fallbackOf(source)?.replace(/(?<=\/\/)[^/]*@|\?.*/g, '') ?? null
    const isUntested = SOURCES[source].service?.isUntested ?? false
    return { source, baseUrl, fallbackUrl, takesKey: takesKey(source), isUntested, key }
  })
}

export async function setSource(actor: Actor, name: unknown, input: unknown): Promise<void> {
  requireRole(actor, 'admin')
  const source = parseWith(sourceSchema, name)
  const { baseUrl = null, key: typed, removeKey } = parseWith(changeSchema, input)
  if (typed && !takesKey(source)) {
    const name = SOURCES[source].service?.name
    throw new AppError('invalid-input', { en: `${name} takes no key.`, zh: `${name} 无需密钥。` })
  }
  const key = settingOf(source)
  const before = (await loadSaved())(source)
  const kept = removeKey ? null : before.sealedKey
  // Or the key could be read by pointing the source at one's own server.
  if (kept && !typed && baseUrl && new URL(baseUrl).origin !== URL.parse(before.baseUrl ?? '')?.origin) {
    throw new AppError('key-needed', {
      en: 'The saved key is not sent to a new host. Enter it again, or remove it.',
      zh: '已保存的密钥不会发往新的主机，请重新填写或删除密钥。',
    })
  }
  const valueJson = storedSource.write({ baseUrl, sealedKey: typed ? seal(typed, key) : kept })
  await db().$transaction(async (tx) => {
    await tx.setting.upsert({ where: { key }, create: { key, valueJson }, update: { valueJson } })
    await audit(tx, actor, 'setting.changed', key, { baseUrl, key: typed ? 'set' : kept ? 'kept' : 'none' })
  })
}

export interface SourceTest {
  works: boolean
  message: Phrase
}

const WELL_KNOWN_ID = 'CVE-2021-44228'

/** Asks the service now, whatever is cached and however lately it failed. */
export async function testSource(actor: Actor, name: unknown): Promise<SourceTest> {
  requireRole(actor, 'admin')
  const source = parseWith(sourceSchema, name)
  const service = (await loadServices())[source]
  const started = Date.now()
  const failure = await probeService(source, service)
  const ms = Date.now() - started
  await audit(db(), actor, 'intel.tested', source, { works: !failure })
  const answered = {
    en: `${service.name} answered in ${ms} ms.`,
    zh: `${service.name} 连接正常，用时 ${ms} 毫秒。`,
  }
  return { works: !failure, message: failure ?? answered }
}

async function probeService(source: SourceName, service: Service): Promise<Phrase | null> {
  const declared = SOURCES[source].service
  if (declared?.key === 'required' && !service.key && !service.fault) {
    return { en: 'Not tested: save a key first.', zh: '未测试：请先保存密钥。' }
  }
  if (!declared || service.address === null) {
    return {
      en: 'Not tested: Paicha is offline, and this source has no base URL.',
      zh: '未测试：当前为离线模式，且未配置服务地址。',
    }
  }
  forgetFailure(service)
  return declared.fetch(impatient(service), WELL_KNOWN_ID).then(() => null, reasonOf)
}
