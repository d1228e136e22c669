import { z } from 'zod'
import { LANGUAGES } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { inPool, SHORT_TEXT } from '@/lib/platform/pool/pool'
import type { Plan } from '../planner/model'
import { planText } from '../planner/plan'
import { type ModelPlan, planWithModel } from './with-model'

export const planRequestSchema = z.object({
  text: z.string(),
  useModel: z.boolean().nullish(),
  /** The language of the note on a model that failed. */
  lang: z.enum(LANGUAGES).nullish(),
})

export async function makePlan(actor: Actor, request: unknown): Promise<Plan & Partial<ModelPlan>> {
  requireRole(actor, 'analyst')
  const { text, useModel, lang } = parseWith(planRequestSchema, request)
  if (useModel) return planWithModel(actor, text, lang ?? 'en')
  return text.length > SHORT_TEXT ? inPool('planText', [text]) : planText(text)
}
