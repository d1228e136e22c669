import { SkillList } from '@/components/assistant/rules/skill-list'
import { unresolvedLinks } from '@/lib/assistant/rules/unresolved-links'
import { skillSummaries } from '@/lib/assistant/skills/skills'
import { settingsPage, settingsTitle } from '../settings-page'
import { deleteSkillAction, saveSkillAction } from './actions'

export const generateMetadata = settingsTitle('skills')

export default settingsPage('skills', async (actor) => {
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
})
