import { randomUUID } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { LanguageModel } from '@/lib/platform/db/generated/client'
import { seal } from '@/lib/platform/secrets/seal'
import { findEntry } from './catalog/catalog'
import { currentCatalog } from './catalog/current'
import { choicesSchema, modelChangeSchema, newModelSchema } from './model-input'
import { allModels, choicesSetting, keyOwner, type ModelChoices, storedCatalogEntry } from './models'
import type { ModelInfo } from './types'

type Figures = Pick<LanguageModel, 'model' | 'catalogJson'> &
  Partial<Pick<LanguageModel, 'contextWindow' | 'inputPrice' | 'outputPrice'>>

export async function listModels(actor: Actor): Promise<ModelInfo[]> {
  requireRole(actor, 'admin')
  return allModels()
}

export async function getModel(actor: Actor, id: string): Promise<ModelInfo> {
  const found = (await listModels(actor)).find((model) => model.id === id)
  if (found) return found
  throw notFound()
}

/** Contacts nothing. */
export async function addModel(actor: Actor, input: unknown): Promise<ModelInfo> {
  requireRole(actor, 'admin')
  const { apiKey, contextWindowSource, ...given } = parseWith(newModelSchema, input)
  const id = randomUUID()
  const data = {
    ...given,
    id,
    sealedKey: apiKey ? seal(apiKey, keyOwner({ id, ...given })) : null,
    catalogJson: await entryJson(given),
    windowAsked: contextWindowSource === 'provider',
  }
  checkFigures(data)
  await db().$transaction(async (tx) => {
    await tx.languageModel.create({ data })
    await audit(tx, actor, 'model.added', id, { ...given, newKey: Boolean(apiKey) })
  })
  return getModel(actor, id)
}

export async function changeModel(actor: Actor, id: string, input: unknown): Promise<ModelInfo> {
  requireRole(actor, 'admin')
  const { apiKey, contextWindowSource, ...given } = parseWith(modelChangeSchema, input)
  const before = await db().languageModel.findUnique({ where: { id: lookupKey(id) } })
  if (!before) throw notFound()
  const defined = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined))
  const data: LanguageModel = { ...before, ...defined }
  const moved = data.baseUrl !== before.baseUrl
  if (apiKey !== undefined) data.sealedKey = apiKey ? seal(apiKey, keyOwner(data)) : null
  else if (moved && before.sealedKey) throw keyNeededAgain()
  if (moved || data.model !== before.model) {
    data.catalogJson = await entryJson(data)
    // What one server reported for one model says nothing of another.
    if (before.windowAsked && given.contextWindow === undefined) data.contextWindow = null
  }
  if (given.contextWindow !== undefined) data.windowAsked = contextWindowSource === 'provider'
  checkFigures(data)
  await db().$transaction(async (tx) => {
    if ((await tx.languageModel.updateMany({ where: { id }, data })).count === 0) throw notFound()
    await audit(tx, actor, 'model.changed', id, { ...given, newKey: apiKey !== undefined })
  })
  return getModel(actor, id)
}

export async function deleteModel(actor: Actor, id: string): Promise<void> {
  const { model, baseUrl } = await getModel(actor, id)
  await db().$transaction(async (tx) => {
    if ((await tx.languageModel.deleteMany({ where: { id } })).count === 0) throw notFound()
    await audit(tx, actor, 'model.deleted', id, { model, baseUrl })
  })
}

/** What is left out stays; `null` goes back to the usual model. */
export async function chooseModels(actor: Actor, input: unknown): Promise<ModelChoices> {
  requireRole(actor, 'admin')
  const given = parseWith(choicesSchema, input)
  for (const id of [given.large, given.small]) if (id != null) await getModel(actor, id)
  await choicesSetting.change(actor, { ...(await choicesSetting.get()), ...given })
  return choicesSetting.get()
}

export function keyNeededAgain(): AppError {
  return new AppError('key-needed-again', {
    en: 'The base URL has changed, and a stored key is never sent to a new address. Type the key again, or remove it.',
    zh: '接口地址已更改，已保存的密钥不会发往新地址。请重新输入密钥，或将其移除。',
  })
}

async function entryJson({ model, baseUrl }: { model: string; baseUrl: string }): Promise<string | null> {
  return storedCatalogEntry.write(findEntry(await currentCatalog(), model, baseUrl))
}

function checkFigures({ model, catalogJson, contextWindow, inputPrice, outputPrice }: Figures): void {
  if (!catalogJson && !contextWindow) {
    throw new AppError('context-window-needed', {
      en: `The catalog does not know “${model}”, and there is no default. Give its context window (contextWindow).`,
      zh: `模型目录中没有“${model}”，且不设默认值。请填写其上下文窗口（contextWindow）。`,
    })
  }
  if ((inputPrice == null) !== (outputPrice == null)) {
    throw new AppError('invalid-input', {
      en: 'Give both inputPrice and outputPrice, or neither.',
      zh: '输入价格和输出价格须同时填写，或都不填。',
    })
  }
}

function notFound(): AppError {
  return new AppError('model-not-found', { en: 'There is no such model.', zh: '该模型不存在。' })
}
