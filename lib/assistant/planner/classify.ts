import type { Action, TaskType } from './model'
import * as cues from './words/objects'

const HEADS = [
  ['document', cues.DOCUMENTS],
  ['plan', cues.PLANS],
  ['create', cues.ARTIFACTS],
] as const

const LOOKS_AHEAD =
  /\b(?:when|how) (?:to|we(?:'ll| will| should| can))\b|\bwhat order\b|\bfirst$|^an? (?:\w+ )?time(?:line|frame)\b/

/** `afterChange` says that the task before this one changed something, which a check then tests. */
export function classify(action: Action, afterChange: boolean): TaskType {
  const { verbKind, head } = action
  const object = action.object.trimStart()
  const named = typeOfNoun(head)
  switch (verbKind) {
    case 'check':
    case 'confirm':
      return typeOfCheck({ ...action, object }, afterChange)
    case 'explore':
      // 调 fetches records, and tunes a rule.
      if (action.verb === '调' && named === 'create') return 'modify'
      return /^(?:capture|list|collect)$/.test(action.verb) &&
        /\bin(?:to)? (?:an?|the) /.test(object) &&
        writesDown(object)
        ? 'document'
        : 'explore'
    case 'find':
      if (cues.CAUSES.test(object)) return 'analyze'
      return cues.YES_OR_NO.test(head) && !cues.WHICH.test(object) ? 'analyze' : 'explore'
    case 'decide':
      if (cues.LISTINGS.test(object)) return 'explore'
      return named === 'plan' ||
        LOOKS_AHEAD.test(object) ||
        (action.verb === 'map out' && /^how we\b/.test(object))
        ? 'plan'
        : 'analyze'
    case 'make':
      if (cues.LISTINGS.test(object) && !named) return 'explore'
      if (action.verb === 'raise' && !/^an? /.test(object)) return 'modify'
      if (action.verb === 'turn')
        return /\binto\b/.test(object) ? (typeOfNoun(placeIn(object)) ?? 'create') : 'execute'
      return named ?? (writesDown(object) ? 'document' : 'create')
    case 'change':
      if (cues.CREDENTIALS.test(head)) return 'execute'
      return named === 'document' || (!named && (cues.CASE_FILES.test(head) || writesDown(object)))
        ? 'document'
        : 'modify'
    case 'add':
      if (cues.BLOCK_LISTS.test(object)) return 'execute'
      if (named === 'document' || (!named && (writesDown(object) || cues.CASE_FILES.test(object))))
        return 'document'
      return cues.NEW.test(object) && !cues.EXISTING.test(object) ? 'create' : 'modify'
    case 'remove':
      return typeOfNoun(placeIn(object)) === 'create' || /\bfrom it$/.test(object) ? 'modify' : 'execute'
    case 'run':
      if (cues.TESTS.test(object)) return 'validate'
      if (cues.ANALYSES.test(head)) return 'analyze'
      if (cues.SEARCHES.test(head)) return 'explore'
      if (afterChange && cues.TRIAL.test(object)) return 'validate'
      return named === 'plan' && action.verb === '做' ? 'plan' : 'execute'
    case 'send':
      return named === 'document' && cues.NEWS.test(head) ? 'document' : 'execute'
    case 'gather':
      if (named === 'plan' || named === 'document') return named
      return cues.RAW_DATA.test(head) && !writesDown(object) && !/成/.test(object) ? 'explore' : 'document'
    case 'analyze':
      if (/^(?:explain|解释)$/.test(action.verb) && writesDown(object)) return 'document'
      if (/\binto (?:\w+ )?(?:phases|stages|milestones|tasks|sprints|waves)\b/.test(object)) return 'plan'
      return named === 'plan' && /매기/.test(action.verb) ? 'plan' : 'analyze'
    case 'execute':
      return action.verb === 'patch' && named === 'create' ? 'modify' : 'execute'
    default:
      return verbKind
  }
}

function typeOfCheck({ verbKind, object }: Action, afterChange: boolean): TaskType {
  const asks = cues.YES_OR_NO.test(object)
  const outcome = cues.OUTCOMES.test(object)
  if (asks && cues.JUDGEMENTS.test(object) && !(outcome && afterChange)) return 'analyze'
  if (cues.WHICH.test(object)) return cues.CAUSES.test(object) ? 'analyze' : 'explore'
  if (!asks && cues.CAUSES.test(object) && !afterChange) return 'analyze'
  if (verbKind === 'confirm') return 'validate'
  if (asks) return outcome || afterChange ? 'validate' : 'analyze'
  return /^that\b/.test(object) || (afterChange && (outcome || cues.STATED.test(object)))
    ? 'validate'
    : 'explore'
}

/** In all three languages the main noun comes last: a "report template" is no report. */
function typeOfNoun(head: string): TaskType | null {
  let found: TaskType | null = null
  let reach = 0
  for (const [type, nouns] of HEADS) {
    for (const match of head.matchAll(nouns)) {
      const end = match.index + match[0].length
      if (end > reach) [found, reach] = [type, end]
    }
  }
  return found
}

/** "Put it in the case notes". */
function writesDown(object: string): boolean {
  const place = placeIn(object)
  return (typeOfNoun(place) ?? (cues.CASE_FILES.test(place) ? 'document' : null)) === 'document'
}

function placeIn(object: string): string {
  const place =
    /\b(?:in|into|to|from) (.{1,40})$|(\S{1,12})(?:에서?|으?로) |([^在从把将]{1,12})[里中上]/.exec(object)
  return place?.[1] ?? place?.[2] ?? place?.[3] ?? ''
}
