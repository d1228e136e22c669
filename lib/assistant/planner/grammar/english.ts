import type { Action, Context, Grammar, Reading } from '../model'
import {
  ALSO_NOUNS,
  COMPOUND_HEADS,
  DETERMINERS,
  FINITE_VERBS,
  IRREGULAR,
  NOT_VERBS,
  PREPOSITIONS,
  ROLES,
  VERBS,
} from '../words/english'
import { ARTIFACTS, DOCUMENTS, PLANS, RAW_DATA } from '../words/objects'

const pattern = (source: string): RegExp => new RegExp(source)

const NEGATION =
  /^(?:(?:we|you|i) )?(?:don't|do not|never|no need|not|avoid|hold off|refrain|(?:should|must|need)(?:n't| not))\b|^(?:under no circumstances?|on no account|at no (?:point|time)|(?:make sure|be (?:very )?(?:careful|sure)|take care|remember|try) (?:not|never) to)\b/
const BAN =
  /^(?!if |unless |when )(?:(?:[\w'-]+ ){1,5}(?:must|shall|should)(?:n't| not| never)|(?:nobody|no one) (?:must|should|may|shall))\b/
const REMARK =
  /^(?:(?:note|remember|be aware|keep in mind) that|fyi|no (?:rush|hurry|worries)|not urgent|don't worry|take your time|let me know if|see (?:below|above|attached)|look$|see$|wait$)\b/
const CONDITION =
  /^(?:only )?(?:if|unless|when|whenever|in case|in the event|provided|assuming|should (?:it|the|any|there|they|you)|where)\b/
const SUBORDINATE =
  /^(?:only )?(before|prior to|after|once|while) (?:(?:you|we)(?:'ve| have|'re| are)? |having )?/
const MANNER =
  /^(?:only then|(?!(?:apply|reply|supply)\b)[a-z]+ly|today|tonight|tomorrow|later|always|again|if (?:needed|necessary)|next (?:week|month|quarter)) /
const DUTY = /^(?:[\w'-]+ ){1,7}?(?:should|must|shall|needs? to|ha(?:s|ve) to) (?:then |also |first )?(be )?/
const ROLE = pattern(String.raw`^(?:the |an? )?(?:[\w-]+ ){0,2}?${ROLES} (?:then |will |first )?(?=[a-z])`)
const OBJECT_START = pattern(String.raw`^ (?:${DETERMINERS}\b|[\d_])`)
const COMPOUND = pattern(String.raw`^ ${COMPOUND_HEADS}\b`)
const SUBJECT_OF = pattern(String.raw`^(?: (?!${DETERMINERS}\b)[\w-]+){0,2} ${FINITE_VERBS}\b`)
const SETTING = pattern(String.raw`^${PREPOSITIONS}\b`)
const STATEMENT = pattern(
  String.raw`^(?:(?:i|we|it|they|he|she|this|that|there)(?:'\w+| \w+)|(?:[\w'-]+ ){1,6}${FINITE_VERBS}\b)`,
)
const UNKNOWN_VERB = pattern(
  String.raw`^(?!(?:${NOT_VERBS}|${PREPOSITIONS}|${DETERMINERS}) )([a-z-]{3,})(?<!ed|ing|[^s]s|ly)( (?:the|an?|all|any|every|each|it|them|its|their|our)\b.*)`,
)
const HEAD_END = pattern(
  String.raw`(?<=\S) (?:${PREPOSITIONS}|that|which|so|(?:covering|describing|explaining|summari[sz]ing|showing|listing))\b`,
)
const EMBEDDED = /\w (?:that|which|who|whether|if|can|to) \w/
/** "I need a script" asks for one to be made, and "we need the logs" for them to be fetched. */
const WISH = /^(?:i|we)(?: also)?(?: need| want| would like|'d like)( (an?|the) .*)/
const THINGS = [ARTIFACTS, DOCUMENTS, PLANS, RAW_DATA]
const PROGRAM_PURPOSE = /\b(?:script|job|playbook|tool|rule|function|bot|workflow) (?:to|that will|that can) /

export const ENGLISH: Grammar = {
  cuts: /(?<!\bonly)\s(?=(?:and|then|but|before|after|afterwards|once|while|prior to|please|meanwhile|so)\s)|\s&\s/g,
  read(clause, context) {
    if (REMARK.test(clause)) return { kind: 'aside' }
    if (NEGATION.test(clause) || (BAN.test(clause) && !actionAt(clause))) return { kind: 'prohibition' }
    const subordinate = SUBORDINATE.exec(clause)
    if (subordinate) return readSubordinate(clause, subordinate, context)
    const plain = clause.replace(MANNER, '')
    const order = readOrder(plain, context) ?? readDuty(plain) ?? readWish(plain)
    if (order) return order
    if (CONDITION.test(clause)) return { kind: 'condition' }
    if (SETTING.test(clause)) return { kind: 'setting' }
    if (context.joint !== 'word' && !EMBEDDED.test(context.previous) && STATEMENT.test(clause))
      return { kind: 'aside' }
    return { kind: 'fragment' }
  },
}

function readSubordinate(clause: string, [opening, word]: RegExpExecArray, { joint }: Context): Reading {
  const rest = clause.slice(opening.length)
  const hasSubject = /you|we|having/.test(opening)
  const action = hasSubject || /^\w+ing\b/.test(rest) ? actionAt(rest, true) : null
  if (
    action &&
    word !== 'while' &&
    !/^ (?:anything|so)\b/.test(action.object) &&
    !SUBJECT_OF.test(action.object)
  ) {
    return { ...action, relation: word === 'after' || word === 'once' ? 'after' : 'before' }
  }
  return { kind: joint === 'word' ? 'fragment' : 'setting' }
}

function readOrder(clause: string, context: Context): Action | null {
  const action = actionAt(clause, context.asked && /^\w+ing\b/.test(clause))
  if (action) return isMeantAsVerb(action, context) ? action : null
  const [, verb, object = ''] = UNKNOWN_VERB.exec(clause) ?? []
  const isOrder = verb && (context.expected || !EMBEDDED.test(context.previous)) && !STATEMENT.test(clause)
  return isOrder ? { kind: 'action', verb, verbKind: 'execute', object, head: object } : null
}

function isMeantAsVerb(
  { verb, verbKind, object }: Action,
  { expected, asked, joint, previous }: Context,
): boolean {
  if (/^ (?:the following|as follows|these steps|this|nothing)$/.test(object) && verbKind === 'run')
    return false
  if (asked || verb === 'know') return asked
  if (SUBJECT_OF.test(object) && (ALSO_NOUNS.has(verb) || verb === 'do')) return false
  if (expected) return !object.startsWith(' of ')
  if (joint === 'word' && PROGRAM_PURPOSE.test(previous) && !/^ it\b/.test(object))
    return verbKind === 'validate'
  if (OBJECT_START.test(object)) return true
  if (joint === 'word' && EMBEDDED.test(previous) && /^(?: \w+ly)?$/.test(object)) return false
  if (!ALSO_NOUNS.has(verb)) return true
  if (object === '') return /^(?:test|re(?:start|boot))$/.test(verb)
  // "The proxy and email logs" shares its last noun; "and review logs" does not.
  if (
    /^(?:e-?mail|mail|file|audit|backup|alert|log|message|phone|open|page|image|code|script|sample|change|query)$/.test(
      verb,
    )
  )
    return false
  return !COMPOUND.test(object)
}

/** "The owner must reset it", "it should be reset", "the analyst resets it". */
function readDuty(clause: string): Action | null {
  if (CONDITION.test(clause)) return null
  const [opening, passive] = DUTY.exec(clause) ?? ROLE.exec(clause) ?? []
  if (!opening) return null
  const rest = clause.slice(opening.length)
  if (passive) return actionAt(rest, true)
  const present = actionAt(rest) ?? (/^\w+s /.test(rest) ? actionAt(rest, true) : null)
  return present && (DUTY.test(clause) || OBJECT_START.test(present.object)) ? present : null
}

function readWish(clause: string): Action | null {
  const [, object, article] = WISH.exec(clause) ?? []
  // "We need the rule to fire" and "we need the rule fixed" do not ask for the rule.
  if (!object || (article === 'the' && /\w (?:to [a-z]|\w+ed\b)/.test(object))) return null
  const wished = action(article === 'the' ? 'get' : 'make', object)
  return wished && THINGS.some((nouns) => wished.head.search(nouns) >= 0) ? wished : null
}

/** The longest verb phrase that opens the clause. */
function actionAt(clause: string, inflected = false): Action | null {
  const [, first = '', tail = ''] = /^([a-z][a-z-]*)(?![\w'/=]|\.\w)(.*)/s.exec(clause) ?? []
  const following = tail.split(' ', 4).slice(1)
  for (const stem of inflected ? stemsOf(first) : [first]) {
    // A particle may follow a short object: "write it all up".
    const parted =
      /^( (?:it|them|this|that|everything)(?: all)?| the \w+) (up|down|out|together)\b(.*)/s.exec(tail)
    const whole = parted && action(`${stem} ${parted[2]}`, `${parted[1]}${parted[3]}`)
    if (whole) return whole
    for (let count = following.length; count >= 0; count--) {
      const particles = following
        .slice(0, count)
        .map((word) => ` ${word}`)
        .join('')
      const found = action(stem + particles, tail.slice(particles.length))
      if (found) return found
    }
  }
  return null
}

function action(verb: string, object: string): Action | null {
  const verbKind =
    VERBS.get(verb) ??
    VERBS.get(verb.replace(' ', '-')) ??
    VERBS.get(verb.replace(/^(?:re-?|force-|bulk-|hard-|auto-)(?=[a-z]{4})/, ''))
  if (!verbKind) return null
  const end = object.search(HEAD_END)
  return { kind: 'action', verb, verbKind, object, head: end < 0 ? object : object.slice(0, end) }
}

function stemsOf(word: string): string[] {
  const bare = word.replace(/(?:ing|ed|es|s)$/, '')
  const irregular = Object.hasOwn(IRREGULAR, word) ? [IRREGULAR[word] as string] : []
  return [word, ...irregular, bare, `${bare}e`, bare.replace(/(.)\1$/, '$1'), bare.replace(/i$/, 'y')]
}
