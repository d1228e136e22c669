import { AppError } from '@/lib/base/errors'
import { introducedBy, type Reach, restOfItem } from './blocks'
import type { Span } from './model'
import type { Opener, Passage } from './passages'
import type { Sentence } from './sentences'
import {
  ASKS_WHETHER,
  CONSEQUENCE,
  FORBIDDING,
  IN_ANY_CASE,
  TRAILING_ELSE,
  TRAILING_IF,
} from './words/conditions'
import { STOPS } from './words/routes'

/** Something that is so or not. */
export interface Question extends Span {
  /** Its words are a condition, a passage that asks "whether", a step that may fail, or none of these. */
  kind: 'if' | 'whether' | 'outcome' | 'unclear'
  /** The passage whose doer can answer it. */
  passage?: Passage
  /** The text speaks of the other case too, or only points to this one, so that a branch is needed. */
  forks: boolean
}

export interface Guard {
  question: Question
  holds: boolean
  /** The words that say so, such as "if it is infected" or "otherwise". */
  said: Span
}

export interface Guarded extends Passage {
  /** It applies only if all of these do. The outermost comes first. */
  guards: Guard[]
  /** The words that make a prohibition of it, such as a "Never:" above its list. */
  forbiddenBy?: Span
  /** It only opens the block under it. */
  isIntro?: boolean
}

interface Block {
  guards: Guard[]
  forbiddenBy?: Span
  reach: Reach
  /** Where its list starts among the passages. An "otherwise" further down that list stays inside it. */
  listedFrom?: number
}

/** A condition that no "otherwise" has answered yet. */
interface Open {
  guards: Guard[]
  block: Block
  /** The first passage under it. */
  from: number
}

const MOST_GUARDS = 16
/** An "otherwise" that comes more steps than this after its condition is taken to be about the last step. */
const FARTHEST = 3

/** Says which conditions each passage stands under. */
export function guardPassages(folded: string, sentences: Sentence[], passages: Passage[]): Guarded[] {
  return new Reader(folded, sentences).read(passages)
}

class Reader {
  private readonly done: Guarded[] = []
  private readonly blocks: Block[] = [{ guards: [], reach: () => true }]
  private open: Open[] = []

  constructor(
    private readonly folded: string,
    private readonly sentences: Sentence[],
  ) {}

  read(passages: Passage[]): Guarded[] {
    let guards: Guard[] = []
    passages.forEach((passage, index) => {
      const sentence = this.sentenceOf(passage)
      const isFirst = passages[index - 1]?.sentence !== passage.sentence
      if (isFirst) this.leaveBlocks(sentence)
      if (isFirst || passage.fresh) guards = this.block.guards
      passage.openers.forEach((opener, at) => {
        guards = this.enter(opener, passage, at > 0 ? guards : null) ?? guards
      })
      const guarded: Guarded = { ...passage, guards: this.withTrailing(passage, guards) }
      if (this.block.forbiddenBy)
        Object.assign(guarded, { action: null, forbids: true, forbiddenBy: this.block.forbiddenBy })
      if (guarded.guards.length > MOST_GUARDS) throw tooDeep()
      this.done.push(guarded)
      if (passages[index + 1]?.sentence !== passage.sentence) this.openBlock(guarded, guards)
    })
    return this.done
  }

  private get block(): Block {
    return this.blocks.at(-1) as Block
  }

  private sentenceOf({ sentence }: Passage): Sentence {
    return this.sentences[sentence] as Sentence
  }

  private textOf({ start, end }: Span): string {
    return this.folded.slice(start, end)
  }

  private leaveBlocks(sentence: Sentence): void {
    const left = this.blocks.findIndex(({ reach }) => !reach(sentence))
    if (left > 0) this.blocks.length = left
    if (
      this.blocks.length > 1 &&
      this.block.listedFrom === undefined &&
      IN_ANY_CASE.test(this.textOf(sentence))
    )
      this.blocks.pop()
    this.open = this.open.filter(({ block }) => this.blocks.includes(block)).slice(-MOST_GUARDS - 1)
  }

  private openBlock(last: Guarded, guards: Guard[]): void {
    const sentence = this.sentenceOf(last)
    const [before, next] = [this.sentences[last.sentence - 1], this.sentences[last.sentence + 1]]
    if (!next) return
    const introduces = sentence.introduces || sentence.heading
    const forbids =
      introduces && FORBIDDING.test(this.folded.slice(last.openers.at(-1)?.end ?? last.start, last.end))
    // With a full stop it has said all it has to, though that was not understood.
    const isClosed =
      /[.。]/.test(this.folded.charAt(sentence.end)) && (next.depth ?? -1) <= (sentence.depth ?? -1)
    const isBare = !last.action && !last.forbids && !isClosed && last.openers.at(-1)?.end === last.end
    if (!forbids && guards === this.block.guards) return
    const forbiddenBy = forbids ? last : this.block.forbiddenBy
    if (introduces || (isBare && next.line !== sentence.line)) {
      last.isIntro = forbids || (!last.action && !last.forbids)
      if (forbids) last.action = null
      // Of two paragraphs that each open with a condition, the second is no part of the first.
      const reach = introducedBy(sentence, next)
      const isSibling = (later: Sentence): boolean =>
        later.introduces &&
        later.depth === null &&
        later !== next &&
        later.indent <= sentence.indent &&
        !sentence.marked
      const listedFrom = next.depth === null ? undefined : this.done.length
      this.blocks.push({
        guards,
        forbiddenBy,
        listedFrom,
        reach: (later) => reach(later) && !isSibling(later),
      })
    } else if (sentence.depth !== null) {
      // After "if …, otherwise …" in one item, its next sentence is taken to hold for both.
      const isOneCase =
        guards.at(-1)?.said.start ===
        this.done.findLast((each, at) => this.done[at - 1]?.sentence !== each.sentence)?.start
      const reach = restOfItem(sentence)
      const passesOn =
        isOneCase &&
        (before?.line !== sentence.line || !last.openers.some(({ pointer }) => pointer === 'else'))
      this.blocks.push({
        guards,
        forbiddenBy,
        reach: (later) => reach(later) && (passesOn || later.line !== sentence.line),
      })
    }
  }

  /** `within` is what an opener just before this one gave, as in "otherwise, if …". */
  private enter(opener: Opener, passage: Passage, within: Guard[] | null): Guard[] | null {
    const { pointer } = opener
    if (!pointer) return this.state(opener, within ?? this.block.guards)
    const last = this.done.at(-1)
    if (pointer === 'same') return last?.guards.length ? last.guards : this.state(opener, this.block.guards)
    if (pointer === 'else' && !passage.action && CONSEQUENCE.test(this.folded.slice(opener.end, passage.end)))
      return null
    const asks = !within && last && this.asksWhether(last)
    const isAnswer = asks && (pointer !== 'else' || last.guards.length === this.block.guards.length)
    const other = isAnswer || pointer === 'yes' ? null : this.otherArm(opener, passage)
    if (other) return other
    if (pointer === 'yes' && !asks) {
      // "If not, patch it. If so, close the ticket."
      const answered = this.open.at(-1)?.guards.at(-1)
      if (answered?.question.kind === 'whether' && !answered.holds) return this.otherArm(opener, passage)
      if (last?.guards.length && last.guards !== this.block.guards) return last.guards
    }
    if (!last || (pointer === 'else' && !asks && !last.action)) return this.state(opener, this.block.guards)
    const kind = asks ? 'whether' : pointer === 'else' ? 'outcome' : 'unclear'
    const question: Question =
      kind === 'unclear'
        ? { kind, start: Math.max(last.start, opener.start - 300), end: opener.end, forks: true }
        : { kind, start: last.start, end: last.end, passage: last, forks: true }
    const holds = kind === 'unclear' || pointer === 'yes'
    return this.leaveOpen([...last.guards, { question, holds, said: opener }])
  }

  private state(said: Span, outer: Guard[]): Guard[] {
    const question: Question = { kind: 'if', start: said.start, end: said.end, forks: false }
    return this.leaveOpen([...outer, { question, holds: !/^unless /.test(this.textOf(said)), said }])
  }

  private leaveOpen(guards: Guard[]): Guard[] {
    this.open.push({ guards, block: this.block, from: this.done.length })
    return guards
  }

  private asksWhether(passage: Passage): boolean {
    return ASKS_WHETHER.test(this.textOf(passage)) || this.folded[passage.end] === '?'
  }

  /** "Block it if it is theirs, and close the ticket otherwise." */
  private withTrailing(passage: Passage, guards: Guard[]): Guard[] {
    const text = this.textOf(passage)
    if (!passage.action && !passage.forbids) return guards
    const from = (passage.openers.at(-1)?.end ?? passage.start) - passage.start
    const [otherwise, stated] = [TRAILING_ELSE, TRAILING_IF].map((pattern) => pattern.exec(text.slice(from)))
    const spanOf = ({ index }: RegExpExecArray): Span => ({
      start: passage.start + from + index,
      end: passage.end,
    })
    if (stated && !ASKS_WHETHER.test(text)) return this.state(spanOf(stated), guards)
    return (otherwise && this.otherArm(spanOf(otherwise), passage)) ?? guards
  }

  /** Answers the nearest open condition. The steps between the two go with that condition. */
  private otherArm(said: Span, passage: Passage): Guard[] | null {
    const open = this.open.at(-1)
    const guard = open?.guards.at(-1)
    if (!open || !guard) return null
    const level = this.blocks.indexOf(open.block)
    const inner = this.blocks[level + 1]
    if (
      inner?.listedFrom !== undefined &&
      inner.listedFrom < this.done.length &&
      !this.sentenceOf(passage).introduces
    )
      return null
    const between = this.done.slice(open.from).filter(({ guards }) => !guards.includes(guard))
    const steps = between.filter(({ action }) => action)
    const isAboutStep =
      steps.at(-1)?.sentence === passage.sentence && this.done[open.from]?.sentence !== passage.sentence
    const isPastStop =
      steps.length > 0 &&
      this.done
        .slice(open.from)
        .some((each) => each.guards.includes(guard) && STOPS.test(this.textOf(each).slice(-200)))
    if (steps.length > FARTHEST || isAboutStep || isPastStop) {
      this.open = []
      return null
    }
    for (const each of between) each.guards = [...new Set([...open.guards, ...each.guards])]
    this.blocks.length = level + 1
    this.open.pop()
    const answered = [guard, ...this.otherCases(open, passage)]
    for (const { question } of answered) question.forks = true
    return [
      ...open.guards.slice(0, -1),
      ...answered.map(({ question, holds }) => ({ question, holds: !holds, said })),
    ]
  }

  /** In "If A, … If B, … Otherwise …" the last is for neither, unless its line or sentence holds only B. */
  private otherCases(nearest: Open, passage: Passage): Guard[] {
    const cases: Guard[] = []
    const own = this.done[nearest.from] ?? passage
    const lineOf = (each: Passage): number => this.sentenceOf(each).line
    for (let later = nearest; ; ) {
      const earlier = this.open.at(-1)
      const guard = earlier?.guards.at(-1)
      const before = this.done[later.from - 1]
      if (!earlier || !guard || !before?.guards.includes(guard)) return cases
      const isSibling =
        earlier.guards.length === later.guards.length && earlier.guards.at(-2) === later.guards.at(-2)
      const isApart =
        (own.sentence === passage.sentence && before.sentence !== own.sentence) ||
        (lineOf(own) === lineOf(passage) && lineOf(before) !== lineOf(own))
      if (!isSibling || isApart) return cases
      cases.push(guard)
      later = this.open.pop() as Open
    }
  }
}

function tooDeep(): AppError {
  return new AppError('conditions-too-deep', {
    en: `A step depends on more than ${MOST_GUARDS} conditions. Plan the text in parts.`,
    zh: `有步骤依赖的条件超过 ${MOST_GUARDS} 个。请分段处理。`,
  })
}
