import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { SkillList } from '@/components/assistant/rules/skill-list'
import { unresolvedLinks } from '@/lib/assistant/rules/unresolved-links'
import { skillSummaries } from '@/lib/assistant/skills/skills'
import { titleOf } from '../title'
import { deleteSkillAction, saveSkillAction } from './actions'

export const generateMetadata = titleOf('skills')

export default async function SkillsPage(): Promise<ReactNode> {
  const actor = await requireActor('/settings/skills')
  const [skills, unresolved] = await Promise.all([skillSummaries(), unresolvedLinks()])
  return (
    <SkillList
      skills={skills.map(({ links: _all, ...skill }) => ({
        ...skill,
        missing: unresolved.filter((link) => link.skill === skill.name),
      }))}
      actions={actor.role === 'admin' ? { save: saveSkillAction, remove: deleteSkillAction } : null}
    />
  )
}
