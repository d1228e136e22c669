'use server'

import { performAndRedraw } from '@/app/_shared/action'
import { RULES_AND_SKILLS } from '@/app/api/_operations/rules-and-skills'
import type { Outcome } from '@/components/ui/outcome'
import type { Rules } from '@/lib/assistant/rules/rules'

export async function saveRulesAction(body: unknown): Promise<Outcome<Rules>> {
  return performAndRedraw(RULES_AND_SKILLS.saveRules, { body })
}

export async function restoreRulesAction(body: unknown): Promise<Outcome<Rules>> {
  return performAndRedraw(RULES_AND_SKILLS.restoreRules, { body })
}
