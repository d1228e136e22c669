import { z } from 'zod'
import type { Phrase } from '@/lib/base/language'
import { jsonObjectSchema } from '@/lib/base/schemas'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { DeclaredInput, Definition } from '@/lib/workflow/definition'
import { isOptional } from '@/lib/workflow/path'
import { inputFault } from '@/lib/workflow/run-input'
import { type Problem, warning } from '@/lib/workflow/validate/problem'
import { loadRevision } from './revisions'
import { findWorkflow, requireRevision } from './store'
import { storedTrigger } from './trigger-rows'

/** What a trigger of either type gives to its runs. */
const supplySchema = z.object({
  input: jsonObjectSchema.optional(),
  mapping: z.record(z.string(), z.string()).optional(),
})

/** A warning for each enabled trigger whose runs `revision` would refuse, or may refuse where the published one does not. */
export async function brokenTriggers(
  id: string,
  revision: number,
  tx: Transaction = db(),
): Promise<Problem[]> {
  const workflow = await findWorkflow(id, tx)
  requireRevision(workflow, revision)
  const triggers = await tx.trigger.findMany({
    where: { workflowId: id, enabled: true },
    orderBy: { createdAt: 'asc' },
  })
  if (triggers.length === 0) return []
  const inputsAt = async (at: number | null): Promise<Definition['inputs']> =>
    at === null ? undefined : ((await loadRevision(id, at, tx)).definition.inputs ?? [])
  const [inputs = [], published] = [await inputsAt(revision), await inputsAt(workflow.publishedRevision)]
  return triggers.flatMap(({ name, type, settingsJson }) => {
    const supply = supplySchema.parse(storedTrigger.settings.read(settingsJson))
    const faults = inputs.flatMap((field) => {
      const before = published
        ? (published.find(({ key }) => key === field.key) ?? { key: field.key })
        : field
      return faultOf(field, before, type === 'webhook', supply) ?? []
    })
    if (faults.length === 0) return []
    return warning('breaks-trigger', undefined, {
      en: `This breaks the enabled trigger “${name}”. ${faults.map(({ en }) => en).join(' ')}`,
      zh: `这会使已启用的触发器“${name}”无法正常发起运行。${faults.map(({ zh }) => zh).join('')}`,
    })
  })
}

function faultOf(
  field: DeclaredInput,
  before: DeclaredInput,
  isWebhook: boolean,
  { input = {}, mapping = {} }: z.infer<typeof supplySchema>,
): Phrase | null {
  const { key } = field
  const path = Object.hasOwn(mapping, key) ? mapping[key] : undefined
  const fromBody = isWebhook && Object.keys(mapping).length === 0 && !Object.hasOwn(input, key)
  if (path === undefined && !fromBody) return inputFault(field, input)
  // What a sender gives is not known, so only a stricter demand can be told.
  if (field.required && !before.required && (path === undefined || isOptional(path))) {
    return { en: `Requests without “${key}” will be refused.`, zh: `不含“${key}”的请求将被拒绝。` }
  }
  const retyped = before.type !== undefined && field.type !== before.type && (field.type ?? 'json') !== 'json'
  return retyped
    ? {
        en: `“${key}” has another type now, so requests that send it as before may be refused.`,
        zh: `“${key}”的类型已改变，仍按原类型发送的请求可能被拒绝。`,
      }
    : null
}
