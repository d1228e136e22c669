import { inPool, SHORT_TEXT } from '@/lib/platform/pool/pool'
import { type Link, linksOf, resolves } from '../skills/links'
import { skillSummaries } from '../skills/skills'
import { currentRules, RULES_FILE } from './rules'

export interface UnresolvedLink extends Link {
  /** `null` for a link in the rules. */
  skill: string | null
}

/** Every link in the current rules and skills to a file that the assistant cannot load. */
export async function unresolvedLinks(): Promise<UnresolvedLink[]> {
  const [rules, skills] = await Promise.all([currentRules(), skillSummaries()])
  const file = { path: RULES_FILE, text: rules?.text ?? '' }
  const found = file.text.length > SHORT_TEXT ? await inPool('findLinks', [[file]]) : linksOf(file)
  const ofRules = { name: null, paths: [], links: found }
  return [ofRules, ...skills].flatMap(({ name, paths, links }) =>
    links.filter((link) => !resolves(link, paths, skills)).map((link) => ({ skill: name, ...link })),
  )
}
