import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { environment } from '@/lib/platform/config/environment'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { sendGuarded } from '@/lib/platform/outbound/client'
import { inPool } from '@/lib/platform/pool/pool'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { httpUrl } from '../model-input'
import { storedCatalogEntry } from '../models'
import { findEntry } from './catalog'
import { catalogSetting, overBundled } from './current'

const addressSetting = jsonSetting('model-catalog-address', z.object({ url: z.string() }), {
  url: 'https://models.dev/api.json',
})

export const refreshSchema = z.strictObject({ url: httpUrl.optional() })

export interface CatalogStatus {
  url: string
  models: number
  /** Null while there is only the bundled catalog. */
  refreshed: { origin: string; at: string } | null
}

export interface Refresh {
  models: number
  skipped: number
  /** The set-up models whose catalog window is now another. */
  changed: { model: string; from: number | null; to: number }[]
}

export async function catalogStatus(actor: Actor): Promise<CatalogStatus> {
  requireRole(actor, 'admin')
  const stored = await catalogSetting.get()
  const providers = Object.values(overBundled(stored?.catalog))
  return {
    url: (await addressSetting.get()).url,
    models: providers.reduce((sum, { models }) => sum + Object.keys(models).length, 0),
    refreshed: stored && { origin: stored.origin, at: stored.at },
  }
}

/** An address that works is kept for the next time. */
export async function refreshCatalog(actor: Actor, input: unknown): Promise<Refresh> {
  requireRole(actor, 'admin')
  const url = parseWith(refreshSchema, input).url ?? (await addressSetting.get()).url
  const { host, hostname } = new URL(url)
  const { offline } = environment()
  if (offline) refusePublicCatalog(hostname)
  const { status, text } = await sendGuarded(
    { method: 'GET', url },
    { allowed: [host], followRedirects: !offline, maxBytes: LIMITS.uploadBytes, timeoutSeconds: 60 },
  )
  if (status !== 200) {
    throw new AppError('http-status', {
      en: `${host} answered with status ${status}. The catalog is unchanged.`,
      zh: `${host} 返回状态码 ${status}，模型目录未作更改。`,
    })
  }
  const refresh = await store(actor, text, host)
  await addressSetting.change(actor, { url })
  return refresh
}

export function refusePublicCatalog(hostname: string): void {
  if (/(^|\.)models\.dev\.?$/.test(hostname)) {
    throw new AppError('offline', {
      en: 'PAICHA_OFFLINE is set, so models.dev is not contacted. Give the address of a copy on your network, or upload its api.json.',
      zh: '已设置 PAICHA_OFFLINE，不会访问 models.dev。请填写内网副本的地址，或上传其 api.json。',
    })
  }
}

export async function importModelCatalog(actor: Actor, name: string, bytes: Uint8Array): Promise<Refresh> {
  requireRole(actor, 'admin')
  return store(actor, bytes, name)
}

async function store(actor: Actor, content: string | Uint8Array, origin: string): Promise<Refresh> {
  const { catalog, ...counts } = await inPool('readCatalog', [content, origin])
  const merged = overBundled(catalog)
  return db().$transaction(async (tx) => {
    await catalogSetting.put({ origin, at: new Date().toISOString(), catalog }, tx)
    const changed: Refresh['changed'] = []
    for (const { id, model, baseUrl, catalogJson } of await tx.languageModel.findMany()) {
      // A model that is no longer listed keeps its last entry.
      const entry = findEntry(merged, model, baseUrl)
      if (!entry) continue
      const from = storedCatalogEntry.readOrSkip(catalogJson)?.contextWindow ?? null
      if (from !== entry.contextWindow) changed.push({ model, from, to: entry.contextWindow })
      await tx.languageModel.updateMany({
        where: { id },
        data: { catalogJson: storedCatalogEntry.write(entry) },
      })
    }
    await audit(tx, actor, 'model-catalog.refreshed', catalogSetting.key, { origin, ...counts, changed })
    return { ...counts, changed }
  })
}
