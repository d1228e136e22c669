import { CHINESE } from './grammar/chinese'
import { ENGLISH } from './grammar/english'
import { KOREAN } from './grammar/korean'
import type { Context, Reading, Span } from './model'
import { pointerOf, RUN_IN_POINTER } from './words/conditions'
import { VERBS } from './words/english'
import { OPENERS } from './words/openers'
import { JUMPS, MAY_STOP, ONLY_STOPS } from './words/routes'

export interface Clause extends Span {
  /** "And" or "then" comes before it. Such opening words lie outside its span. */
  connected: boolean
  reading: Reading
  /** What its opening words say about its time. */
  timing: 'earlier' | 'parallel' | 'then' | null
  joint: Context['joint']
  /** A semicolon comes before it, which ends the reach of a condition. */
  fresh: boolean
}

const PUNCTUATION = /(?<!\d),|,(?!\d)|[;→]|:(?![\d\\/])|[-=]>| [-–]{1,2} |—/g
const EDGE = /[\s,;:、→>*—–=~"“”「」-]/
/** "If infected isolate the host" has no comma to end its condition. */
const BARE_CONDITION = /^if (?:(?! then )[^,;:]){1,400}?(?=$|,? (?:otherwise|else) |;)/
const MAY_BE_ORDER =
  /(?<!\b(?:if|to|and|or|we|you|they|i|not|can|cannot|\w+n't)) (?=([a-z]+) (?:the|an?|it|them|all|its)\b)/g
const HANGUL = /[가-힣]/
const HAN = /\p{Script=Han}/u
/** A grammar needs only so much of a clause, which keeps the work linear. */
const READ_LENGTH = 400

export function isHeadFinal(text: string): boolean {
  return HANGUL.test(text)
}

/** Cuts a sentence wherever a clause may start, and reads each part. */
export function readClauses(folded: string, sentence: Span): Clause[] {
  const text = folded.slice(sentence.start, sentence.end).replaceAll('\n', ' ')
  const ending = text.slice(-40).trimEnd()
  const clauses: Clause[] = []
  let carried: Opening = { length: 0, asked: false, timing: null }
  let previous = ''
  let reached = 0
  for (const part of partsOf(text)) {
    const opening = readOpening(text.slice(part.start, part.end))
    const asked = opening.asked || carried.asked
    const timing = strongest(carried.timing, opening.timing)
    const body = text.slice(part.start + opening.length, part.end)
    carried = { length: 0, asked: asked && !body, timing: body ? null : timing }
    if (!body) continue
    const gap = text.slice(reached, part.start)
    const joint =
      clauses.length === 0 ? 'start' : gap.includes('、') ? 'list' : /[,;:→>—–-]/.test(gap) ? 'comma' : 'word'
    const fresh = gap.includes(';')
    const last = clauses.at(-1)?.reading
    const leadsIn =
      last !== undefined &&
      (last.kind === 'condition' ||
        (last.kind === 'setting' && (clauses.length === 1 || previous.endsWith('后'))) ||
        (last.kind === 'action' && last.relation !== undefined && joint === 'comma'))
    const expected = asked || joint === 'start' || /[;→>]/.test(gap) || leadsIn
    const reading = read(body, {
      expected,
      asked,
      joint: pointerOf(previous) ? 'comma' : joint,
      previous,
      ending,
    })
    const bridge = text.slice(reached, part.start + opening.length)
    const forbidden =
      last?.kind === 'prohibition' && !asked && !HANGUL.test(body) && staysForbidden(previous, bridge, body)
    // As a fragment it would be taken for more of its condition.
    const routes =
      (reading.kind === 'fragment' || reading.kind === 'setting') &&
      (last?.kind === 'condition' || last?.kind === 'fragment') &&
      (joint === 'comma' || asked || HAN.test(body)) &&
      [ONLY_STOPS, MAY_STOP, JUMPS].some((pattern) => pattern.test(body.slice(0, READ_LENGTH)))
    clauses.push({
      connected: /\b(?:and|then)\b/.test(bridge),
      start: sentence.start + part.start + opening.length,
      end: sentence.start + part.end,
      reading: forbidden ? { kind: 'prohibition' } : routes ? { kind: 'aside' } : reading,
      timing,
      joint,
      fresh,
    })
    previous = body.slice(-READ_LENGTH)
    reached = part.end
  }
  return clauses
}

/** "Do not reboot it and wipe it" forbids both, while "do not reboot it yet and call me" does not. */
function staysForbidden(prohibition: string, bridge: string, clause: string): boolean {
  if (/\b(?:yet|now)$/.test(prohibition) || /\binstead\b/.test(clause)) return false
  if (/^(?: and |、|并)$/.test(bridge)) return true
  return bridge.trim() === ',' && /^(?:n?or |或|[a-z]+$|[a-z]+(?: it| them)? n?or )/.test(clause)
}

function read(body: string, context: Context): Reading {
  if (pointerOf(body)) return { kind: 'condition' }
  if (HANGUL.test(body)) {
    const korean = KOREAN.read(body.slice(-READ_LENGTH), context)
    if (korean.kind !== 'fragment' || !/^[a-z]+ (?:the|an?|all) /.test(body)) return korean
  }
  const clause = body.slice(0, READ_LENGTH).replaceAll('**', '').replace(/ {2,}/g, ' ')
  if (!HAN.test(clause))
    return isHeadFinal(context.ending) && !/ .* /.test(clause)
      ? { kind: 'fragment' }
      : ENGLISH.read(clause, context)
  const chinese = CHINESE.read(clause, context)
  const english = ENGLISH.read(clause, context)
  return english.kind === 'action' && (chinese.kind !== 'action' || /^[a-z]+ [a-z]/.test(clause))
    ? english
    : chinese
}

function partsOf(text: string): Span[] {
  const patterns = [
    PUNCTUATION,
    ENGLISH.cuts,
    ...(HAN.test(text) ? [CHINESE.cuts] : []),
    ...(HANGUL.test(text) ? [KOREAN.cuts] : []),
  ]
  const cuts = patterns.flatMap((pattern) =>
    [...text.matchAll(pattern)].map((match) => match.index + match[0].length),
  )
  for (const { 0: pointer, 1: next, index } of text.matchAll(RUN_IN_POINTER)) {
    if (next === undefined || VERBS.has(next)) cuts.push(index, index + pointer.length)
  }
  const bare = BARE_CONDITION.exec(text)?.[0] ?? ''
  const order = [...bare.matchAll(MAY_BE_ORDER)].find(([, verb = '']) => VERBS.has(verb))
  if (order) cuts.push(order.index)
  const parts: Span[] = []
  let from = 0
  for (const cut of [...new Set([...cuts, text.length])].sort((a, b) => a - b)) {
    // An opening phrase such as "go ahead and" or 在此之前 is not to be cut.
    if (cut < text.length && readOpening(text.slice(from, cut + 12)).length > cut - from && cut - from < 40)
      continue
    let [start, end] = [from, cut]
    while (start < end && EDGE.test(text.charAt(start))) start++
    while (end > start && (EDGE.test(text.charAt(end - 1)) || text.charAt(end - 1) === '&')) end--
    if (end > start) parts.push({ start, end })
    from = cut
  }
  return parts
}

interface Opening {
  length: number
  asked: boolean
  timing: Clause['timing']
}

function readOpening(text: string): Opening {
  const opening: Opening = { length: 0, asked: false, timing: null }
  for (;;) {
    const found = Object.entries(OPENERS).find(([, pattern]) => {
      pattern.lastIndex = opening.length
      return pattern.test(text)
    })
    if (!found) return opening
    const [meaning, { lastIndex }] = found
    opening.length = lastIndex
    while (text[opening.length] === ' ') opening.length++
    if (meaning === 'filler') continue
    opening.asked = true
    opening.timing = strongest(
      opening.timing,
      meaning === 'earlier' || meaning === 'parallel' ? meaning : 'then',
    )
  }
}

function strongest(first: Clause['timing'], second: Clause['timing']): Clause['timing'] {
  return first === null || first === 'then' ? (second ?? first) : first
}
