import type { Action, Context, Grammar, VerbKind } from '../model'
import { VERBS as ENGLISH_VERBS } from '../words/english'
import { NOUN_VERBS, PLAIN_VERBS } from '../words/korean'
import { anyOf } from '../words/lists'

const FIRST_SYLLABLE = 0xac00
const FINALS = { none: 0, n: 4, l: 8, b: 17, ss: 20 }

const finalOf = (syllable: string): number => (syllable.charCodeAt(0) - FIRST_SYLLABLE) % 28

/** Adds a final consonant to a stem, or `otherwise` if it has one already. A final ㄹ gives way. */
function inflect(stem: string, final: number, otherwise: string): string {
  const last = stem.slice(-1)
  if (finalOf(last) !== FINALS.none && finalOf(last) !== FINALS.l) return stem + otherwise
  return stem.slice(0, -1) + String.fromCharCode(last.charCodeAt(0) - finalOf(last) + final)
}

const THEN = '(?:뒤|후|다음|이후)(?:에는?|엔)?'
const HELPER = `(?: ?(?:주|줘|줄|준|보|봐|본|볼|두|둬|둔|놓|놔|버리|버려|버린)[가-힣]{0,7}(?: (?:${THEN}|나서|주[가-힣]{1,5}|줘요?|줄래요?|전에|수 있[가-힣]{1,5}|좋겠[가-힣]{1,4}|감사[가-힣]{1,7}|바랍니다|것))?)`

/** The forms in which a verb gives an order, or leads on to the next one. */
function orderForms(stem: string, joined: string): string {
  return anyOf([
    `${stem}(?:고(?:서| 나서| 싶[가-힣]{1,4})?|며|면서|되|자|기(?: 전에?(?:는)?|에 앞서| 바랍니다| 바람)?|도록(?: [가-힣]{1,4})?|는 (?:동안|동시에))`,
    `${inflect(stem, FINALS.none, '으')}(?:세요|십시오|시오|시고|시기 바랍니다|신 ${THEN})`,
    `${joined}(?:서|요|라|야 ?[가-힣]{1,4}|${HELPER})?`,
    `${inflect(stem, FINALS.n, '은')} ${THEN}`,
    `${inflect(stem, FINALS.n, '는')}다`,
    `${inflect(stem, FINALS.l, '을')} ?것`,
    `${inflect(stem, FINALS.b, '읍')}(?:시다|니다)`,
  ])
}

const DO = `(?:${orderForms('하', '해')}|하여|${orderForms('시키', '시켜')})`
const REQUEST = ' ?(?:좀 )?(?:부탁[가-힣]{0,6}(?: 드[가-힣]{1,4})?|바랍니다|바람|요망|필요(?:합니다|해요?)?)'
const NOUN_ENDING = `(?:(?:[을를도]|까지|부터)? ?(?:좀 )?${DO}|[을를]?${REQUEST}| (?:${THEN}|전에?|및))`
const NOUN = `(${anyOf(NOUN_VERBS.keys())}|[a-z]{2,20})`
const NOUN_VERB = new RegExp(`${NOUN}(${NOUN_ENDING})?$`)
const UNKNOWN_VERB = new RegExp(`[을를] (?:[가-힣]{1,6} )?([가-힣]{2,6}?)${DO}$`)
const PLAIN = [...PLAIN_VERBS].map(([entry, verbKind]) => {
  const [stem = '', joined = ''] = entry.split('/')
  return { stem, verbKind, forms: orderForms(stem, joined) }
})
const PLAIN_ENDS = PLAIN.map((verb) => ({ ...verb, pattern: new RegExp(`(?<![가-힣])${verb.forms}$`) }))
/** What makes the words before it no whole predicate: 하고 있는, 해 주세요, 한 다음. */
const GOES_ON = `(?! (?:있|계[시세신]|싶|나서|주[세시고십실면]|줘|줄[래 ]|준 |(?<![고서며후뒤음] )(?:보[고세자]|봐|본 |두[고세])|둬|놓|놔|드[리립려]|좋겠|감사[하합드]|바[랍람]|(?:하[고세자며]|해|해[요서]|한다|합니다|해[주줘][가-힣]{0,3}|하세요)(?![가-힣])|부탁))`
const PREDICATE = `${anyOf(NOUN_VERBS.keys())}${NOUN_ENDING}|[a-z] ?${DO}|(?<![가-힣])${anyOf(PLAIN.map(({ forms }) => forms))}`
const NEGATION =
  /(?:지는? ?(?:말[가-힣]{0,3}(?: [가-힣]{1,4})?|마[가-힣]{0,3}|않[가-힣]{1,3}(?: [가-힣]{1,4})?)|말고|금지|필요(?:는|가)? 없[가-힣]{1,4}|안 [돼됩][가-힣]{0,3})$/
const CONDITION = /(?:[가-힣](?<![화측표정전])면|경우(?:에는?)?|[을될일할] 때(?:는|에는)?| 시에?)$/
const STATEMENT =
  /(?:는데|은데|인데|닌데|한데|니까|으니|지만|므로|거든|[가-힣]니다|[어아에예네데죠]요|[었았했됐있없이]다|[었았했됐있없]어)요?$/

export const KOREAN: Grammar = {
  cuts: new RegExp(
    `(?:${PREDICATE}|말고|[가-힣](?:는데|은데|인데|니까|으니|지만|[으이되하다라]면))(?<!기|보고서)${GOES_ON} `,
    'g',
  ),
  read(clause, context) {
    if (NEGATION.test(clause.slice(-30))) return { kind: 'prohibition' }
    const action = actionOf(clause, context)
    if (action) return action
    if (CONDITION.test(clause.slice(-30))) return { kind: 'condition' }
    return { kind: STATEMENT.test(clause.slice(-30)) ? 'aside' : 'fragment' }
  },
}

function actionOf(clause: string, context: Context): Action | null {
  const tail = clause.slice(-40)
  const found = nounVerb(tail, context) ?? plainVerb(tail) ?? unknownVerb(tail, context)
  if (!found) return null
  // In "파일을 지우고 달아났습니다" the last verb puts the first in the past too.
  if (/[고서며]$/.test(tail) && isPast(context.ending) && /[가이은는] /.test(clause)) return null
  const object = clause.slice(0, clause.length - tail.length + found.index)
  const relation = /(?:전에?는?|앞서)$/.test(tail)
    ? 'before'
    : /(?:뒤|후|다음)(?:에는?|엔)?$/.test(tail)
      ? 'after'
      : undefined
  const head = object.trimEnd().split(' ').slice(-3).join(' ')
  const named =
    /^(?:진행|수행|실시)$/.test(found.verb) && NOUN_VERBS.get(/([가-힣]+?)[을를]?$/.exec(head)?.[1] ?? '')
  return {
    kind: 'action',
    verb: found.verb,
    verbKind: named || found.verbKind,
    object,
    head: `${head} `,
    relation,
  }
}

interface Found {
  verb: string
  verbKind: VerbKind
  index: number
}

function nounVerb(tail: string, { ending }: Context): Found | null {
  const match = NOUN_VERB.exec(tail)
  const verb = match?.[1] ?? ''
  const verbKind = NOUN_VERBS.get(verb) ?? (match?.[2] ? ENGLISH_VERBS.get(verb) : undefined)
  if (!match || !verbKind) return null
  // A bare noun is an order only in the clipped style of a checklist, where the last one is bare too.
  const last = NOUN_VERB.exec(ending)
  if ((!match[2] || match[2] === ' 및') && (!last || last[2] || /[을를] 보고$|[아어펴해] ?보고$/.test(tail)))
    return null
  return { verb, verbKind, index: match.index }
}

function plainVerb(tail: string): Found | null {
  let found: Found | null = null
  for (const { stem, verbKind, pattern } of PLAIN_ENDS) {
    const match = pattern.exec(tail)
    // One syllable, such as 세 or 써, is too often another word, and 보고서 is a report.
    if (!match || match[0].length === 1 || match[0] === '보고서') continue
    // In 돌려 본 뒤 the second verb only helps the first.
    if (!found || match.index < found.index) found = { verb: stem, verbKind, index: match.index }
  }
  return found
}

function unknownVerb(tail: string, { ending }: Context): Found | null {
  const match = ending.endsWith(tail.slice(-10)) ? UNKNOWN_VERB.exec(tail) : null
  return match?.[1] && !/니다$/.test(tail)
    ? { verb: match[1], verbKind: 'execute', index: match.index + 1 }
    : null
}

function isPast(ending: string): boolean {
  const syllable = /([가-힣])(?:습니다|어요|어|다|음)$/.exec(ending)?.[1]
  return syllable !== undefined && syllable !== '겠' && finalOf(syllable) === FINALS.ss
}
