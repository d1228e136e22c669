import type { Guarded } from './guards'
import type { Doubt } from './model'
import type { Sentence } from './sentences'
import { TRAILING_IF } from './words/conditions'
import { GOES_ON_ONLY, HANDS_OVER, JUMPS, LONE_VERB, MAY_STOP, REASON, STOPS } from './words/routes'

/** Enough for the last clause, which keeps the work linear. */
const ENDING = 200

/**
 * Finds where the text leaves its written order. A stop under a condition becomes a step on an arm of its own.
 * Whatever else does so is a doubt.
 */
export function findRoutes(
  passages: Guarded[],
  sentences: Sentence[],
  folded: string,
): { stops: Set<Guarded>; doubts: Map<Guarded, Doubt['kind']> } {
  const [stops, doubts] = [new Set<Guarded>(), new Map<Guarded, Doubt['kind']>()]
  const lastStep = passages.findLastIndex(({ action }) => action)
  const covering = new Set(passages.flatMap((each) => (each.action || each.forbids ? each.guards : [])))
  const lineOf = ({ sentence }: Guarded): number | undefined => sentences[sentence]?.line
  passages.forEach((passage, index) => {
    if (passage.forbiddenBy || sentences[passage.sentence]?.heading) return
    const words = folded.slice(passage.openers.at(-1)?.end ?? passage.start, passage.end).slice(-ENDING)
    const joint =
      /(?:并|\band )$/.exec(folded.slice(Math.max(passage.start - 5, 0), passage.start))?.[0] ?? ''
    const [before, after] = [passages[index - 1], passages[index + 1]]
    const nextVerb =
      after?.sentence === passage.sentence && after.openers.length === 0 && !after.fresh && after.action?.verb
    const sharesObject = nextVerb && LONE_VERB.test(words) && !HANDS_OVER.test(nextVerb)
    const maySay = STOPS.test(joint + words.replace(TRAILING_IF, '').replace(REASON, '').trim())
    const says = maySay && !sharesObject
    // In "If it is clean, close the ticket. Then stop." the steps that follow would otherwise be for nobody.
    if (says && passage.guards.length === 0 && before && lineOf(before) === lineOf(passage))
      passage.guards = index < lastStep ? before.guards : []
    const isConditional = passage.guards.length > 0
    if (says && isConditional) {
      for (const { question } of passage.guards) question.forks = true
      passage.action ??= { kind: 'action', verb: '', verbKind: 'execute', object: words, head: words }
      stops.add(passage)
    } else if (JUMPS.test(folded.slice(passage.start, passage.end))) doubts.set(passage, 'jump')
    else if (
      index < lastStep &&
      (maySay || GOES_ON_ONLY.test(words) || (isConditional && MAY_STOP.test(words)))
    )
      doubts.set(passage, 'stop')
    else {
      const guard = passage.guards.at(-1)
      const isEmpty = guard && passage.openers.length > 0 && !guard.question.forks && !covering.has(guard)
      // In "1. If it is clean, stop. Patch the rest." the second sentence may be for the other case.
      const followsStop =
        passage.action &&
        before &&
        stops.has(before) &&
        guard === before.guards.at(-1) &&
        before.sentence !== passage.sentence
      if (isEmpty || followsStop) doubts.set(passage, 'unclear')
    }
  })
  return { stops, doubts }
}
