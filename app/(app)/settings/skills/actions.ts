'use server'

import { refresh } from 'next/cache'
import { changeAs, perform } from '@/app/_shared/action'
import { RULES_AND_SKILLS } from '@/app/api/_operations/rules-and-skills'
import type { Outcome } from '@/components/ui/outcome'
import { saveSkill } from '@/lib/assistant/skills/change-skills'

export async function saveSkillAction(request: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => saveSkill(actor, request))
}

export async function deleteSkillAction(name: unknown): Promise<Outcome> {
  return perform(RULES_AND_SKILLS.deleteSkill, { name }, refresh)
}
