import type { Clause } from './clauses'
import { isHeadFinal, readClauses } from './clauses'
import type { Action, Span } from './model'
import type { Sentence } from './sentences'
import { CONSEQUENCE, CONSEQUENT, type Pointer, pointerOf } from './words/conditions'

/** A condition as it is written, or words such as "otherwise" that point back to one. */
export interface Opener extends Span {
  pointer?: Pointer
}

/** A task or a note as it stands in the text, before it has a type or a place in the order. */
export interface Passage extends Span {
  /** `null` for a note. */
  action: Action | null
  forbids: boolean
  timing: Clause['timing']
  sentence: number
  /** It follows the clause that it is "before" or "after", as only English allows. */
  trailing: boolean
  /** A semicolon comes before it. */
  fresh: boolean
  openers: Opener[]
}

export type Step = Passage & { action: Action }

/** Gives every clause to a step or to a note, in the order of the text. */
export function findPassages(folded: string, sentences: Sentence[]): Passage[] {
  const passages: Passage[] = []
  const read = sentences.map((sentence) => readClauses(folded, sentence))
  demoteEchoes(read.map((clauses, index) => (sentences[index]?.heading ? [] : clauses)))
  let intro: { depth: number; step: Passage | undefined } | null = null
  sentences.forEach((sentence, index) => {
    const clauses = read[index] ?? []
    if (intro && (sentence.depth === null || sentence.depth <= intro.depth)) intro = null
    const last = passages.at(-1)
    const isData = clauses.every(({ reading }) => reading.kind === 'fragment')
    if (sentence.heading) {
      const opens = clauses[0]?.reading.kind === 'condition'
      passages.push({ ...passageOf(sentence, index), openers: opens ? openersOf(folded, clauses) : [] })
    } else if (last?.action && intro?.step === last && isData) last.end = sentence.end
    else passages.push(...gather(folded, clauses, sentence, index))
    if (sentence.introduces) {
      const step = passages.at(-1)
      intro = { depth: sentence.depth ?? -1, step: step === last ? undefined : step }
    }
  })
  return passages
}

function passageOf({ start, end }: Span, sentence: number): Passage {
  return {
    start,
    end,
    sentence,
    action: null,
    forbids: false,
    timing: null,
    trailing: false,
    fresh: false,
    openers: [],
  }
}

function gather(folded: string, clauses: Clause[], sentence: Sentence, index: number): Passage[] {
  const headFinal = isHeadFinal(folded.slice(sentence.start, sentence.end))
  const passages: Passage[] = []
  let waiting: Clause[] = []
  let hasStep = false
  const add = (clause: Clause, rest: Partial<Passage> = {}): void => {
    const first = waiting[0] ?? clause
    passages.push({
      ...passageOf({ start: first.start, end: clause.end }, index),
      timing: first.timing ?? clause.timing,
      fresh: first.fresh,
      openers: openersOf(folded, waiting),
      ...rest,
    })
    waiting = []
  }
  const flush = (introduces = false): void => {
    const [open, last] = [passages.at(-1), waiting.at(-1)]
    if (!last) return
    const openers = openersOf(folded, waiting)
    const standsAlone =
      (introduces && openers.length > 0) || openers.some(({ pointer, end }) => pointer && end < last.end)
    if (open && !standsAlone) open.end = last.end
    else add(last)
    waiting = []
  }
  let isReason = false
  for (const clause of clauses) {
    const { reading } = clause
    if (clause.fresh) flush()
    const open = passages.at(-1)
    // "Do not reboot it, otherwise the evidence is lost" gives the reason, and has no other arm.
    if (open && waiting.length === 0 && pointerOf(folded.slice(clause.start, clause.end)) === 'else') {
      const isPlain =
        open.openers.length === 0 &&
        !/\b(?:if|unless)\b/.test(folded.slice(Math.max(open.start, open.end - 400), open.end))
      isReason =
        (open.forbids && isPlain && passages.length === 1) ||
        CONSEQUENCE.test(folded.slice(clause.end, Math.min(clause.end + 60, sentence.end)))
    } else if (clause.fresh) isReason = false
    if (open && isReason) open.end = clause.end
    else if (reading.kind === 'action') {
      const openers = openersOf(folded, waiting)
      const length = reading.conditional ? folded.slice(clause.start, clause.end).search(CONSEQUENT) : 0
      if (length > 0) openers.push({ start: clause.start, end: clause.start + length })
      const trailing =
        hasStep && /^[a-z]/.test(reading.verb) && !headFinal && !clause.fresh && !clause.connected
      add(clause, { action: reading, openers, trailing })
      hasStep = true
    } else if (reading.kind === 'prohibition' && open && !open.action && waiting.length === 0) {
      Object.assign(open, { end: clause.end, forbids: true })
    } else if (reading.kind === 'aside' || reading.kind === 'prohibition') {
      add(clause, { forbids: reading.kind === 'prohibition' })
    } else if (reading.kind !== 'fragment' || headFinal || waiting.length > 0) {
      // In "block it, if it is theirs, otherwise close the ticket" the condition belongs to the step before.
      if (open && pointerOf(folded.slice(clause.start, clause.end)) === 'else' && !waiting[0]?.fresh) flush()
      waiting.push(clause)
    }
    // "Then" announces a step of its own, so one that was not understood must show in the notes.
    else if (open && (clause.timing === null || clause.joint === 'word')) open.end = clause.end
    else add(clause)
  }
  flush(sentence.introduces)
  return passages
}

/** A condition takes in the clauses after it, as in "if it is old, or unused". */
function openersOf(folded: string, clauses: Clause[]): Opener[] {
  const openers: Opener[] = []
  for (const { start, end, reading } of clauses) {
    const text = folded.slice(start, end)
    const [last, pointer] = [openers.at(-1), pointerOf(text)]
    if (pointer) openers.push({ start, end, pointer })
    else if (last && !last.pointer) last.end = /following|follows|以下|如下/.test(text) ? last.end : end
    else if (reading.kind === 'condition') openers.push({ start, end })
  }
  return openers
}

/** In "Isolate the host. After isolating it, …" the second mention is no second task. */
function demoteEchoes(sentences: Clause[][]): void {
  const mains = sentences.map((clauses) =>
    clauses
      .flatMap(({ reading }) => (reading.kind === 'action' && !reading.relation ? [reading] : []))
      .slice(0, 20),
  )
  sentences.forEach((clauses, index) => {
    for (const clause of clauses) {
      const { reading } = clause
      if (reading.kind !== 'action' || !reading.relation) continue
      const nearby = [
        ...(mains[index - 1] ?? []),
        ...(reading.relation === 'before' ? (mains[index + 1] ?? []) : []),
      ]
      const object = reading.object.replace(/\b(?:it|them)\b|它们?/g, '').trim()
      const echoes = nearby.some(
        (other) =>
          other.verb === reading.verb &&
          (other.object.includes(object) || /^ ?(?:it|them)\b|^掉?$/.test(other.object)),
      )
      if (echoes) clause.reading = { kind: clause.joint === 'start' ? 'setting' : 'fragment' }
    }
  })
}
