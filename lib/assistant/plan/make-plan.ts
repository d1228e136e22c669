import { z } from 'zod'
import { LANGUAGES } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { inPool, SHORT_TEXT } from '@/lib/platform/pool/pool'
import type { Plan } from '../planner/model'
import type { ModelPlan } from './with-model'

export const planRequestSchema = z.object({
  text: z.string(),
  useModel: z.boolean().nullish(),
  /** The language of the note on a model that failed. */
  lang: z.enum(LANGUAGES).nullish(),
})

export async function makePlan(actor: Actor, request: unknown): Promise<Plan & Partial<ModelPlan>> {
  requireRole(actor, 'analyst')
  const { text, useModel, lang } = parseWith(planRequestSchema, request)
  if (useModel) return (await import('./with-model')).planWithModel(actor, text, lang ?? 'en')
  if (text.length > SHORT_TEXT) return inPool('planText', [text])
  return (await import('../planner/plan')).planText(text)
}
