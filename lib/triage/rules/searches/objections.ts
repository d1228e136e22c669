import { SEARCH_TOPICS, type SearchTopic } from '@/lib/evidence/searches/model'
import type { FindingAnswer, PinnedSearch, Topic, TriageCase } from '../case'
import { namesScope } from '../claims/checked'
import { countHits, listSearchesOn } from './hits'

export type SearchedPart = Pick<TriageCase, 'questions' | 'searches' | 'centralHits'>

export function isSearchTopic(topic: unknown): topic is SearchTopic {
  return SEARCH_TOPICS.includes(topic as SearchTopic)
}

/** The part's own, and what the organisation's searches found on its hosts. */
export function listHitsOn(
  { searches, centralHits }: Omit<SearchedPart, 'questions'>,
  topic: SearchTopic,
): PinnedSearch[] {
  return [searches, centralHits]
    .flatMap((each) => listSearchesOn(each, topic))
    .filter((search) => countHits(search, topic) > 0)
}

/**
 * The searches that a "no" on a topic would deny. "No host is affected" spares the other questions, so it
 * speaks for each of them that has no answer of its own, and is not `alsoAnswered`.
 */
export function findHitsAgainst(
  part: SearchedPart,
  topic: Topic,
  alsoAnswered: Topic[] = [],
): PinnedSearch[] {
  if (!part.searches && !part.centralHits) return []
  if (topic !== 'asset') return isSearchTopic(topic) ? listHitsOn(part, topic) : []
  const answered = [...alsoAnswered, ...part.questions.flatMap((each) => (each.answer ? each.topic : []))]
  const spared = SEARCH_TOPICS.filter((each) => !answered.includes(each))
  return [...new Set(spared.flatMap((each) => listHitsOn(part, each)))]
}

/** Those that this "no" does not account for. Words that were written before the hits say nothing of them. */
export function findUnexplainedHits(part: SearchedPart, topic: Topic, answer: FindingAnswer): PinnedSearch[] {
  const hasReason = namesScope(answer.notesJustify ? answer.notes : answer.justification)
  return findHitsAgainst(part, topic).filter(
    ({ foundAt }) => !hasReason || Date.parse(foundAt) > Date.parse(answer.at),
  )
}

/** The topics on which a "no" needs a justification. */
export function listContestedTopics(part: SearchedPart): Topic[] {
  return (['asset', ...SEARCH_TOPICS] as const).filter((topic) => findHitsAgainst(part, topic).length > 0)
}
