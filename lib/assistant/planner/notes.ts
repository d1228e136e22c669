import type { Guarded } from './guards'
import type { Span, Task } from './model'
import type { Sentence } from './sentences'
import { CAUTION, IN_ANY_CASE, NOTHING_TO_DO } from './words/conditions'

/** Cautions that are no longer than this together go with every task. More would bury the task itself. */
const SHOWN_EVERYWHERE = 600
/** How many steps further a note is carried, which keeps the plan linear. */
const REACH = 6

export function isCaution(passage: Guarded, folded: string): boolean {
  const text = folded.slice(passage.start, passage.end)
  if (passage.action || passage.isIntro) return false
  return (
    passage.forbiddenBy !== undefined ||
    (passage.forbids
      ? !NOTHING_TO_DO.test(text) || CAUTION.test(text.replace(NOTHING_TO_DO, ''))
      : CAUTION.test(text))
  )
}

/** The notes that each step's doer is to read. */
export function placeNotes(
  passages: Guarded[],
  sentences: Sentence[],
  folded: string,
): Map<Guarded, Guarded[]> {
  const steps = passages.filter(({ action }) => action)
  const placed = new Map(steps.map((step): [Guarded, Guarded[]] => [step, []]))
  let next = 0
  for (const note of passages) {
    if (note.action) next++
    if (note.action || note.isIntro) continue
    const before = steps.slice(Math.max(next - REACH, 0), next).reverse()
    const after = steps.slice(next, next + REACH)
    const readers = isCaution(note, folded)
      ? [...before.slice(0, 1), ...after]
      : untilMet(note, goesBack(note, before[0], after[0], sentences) ? before : after)
    for (const step of readers) placed.get(step)?.push(note)
  }
  return placed
}

function goesBack(
  note: Guarded,
  before: Guarded | undefined,
  after: Guarded | undefined,
  sentences: Sentence[],
): boolean {
  const [own, last] = [sentences[note.sentence], before && sentences[before.sentence]]
  if (!own || !last || after?.sentence === note.sentence) return false
  return !after || own.line === last.line || own.indent > last.indent
}

/** A step on an arm may be passed over, so the note goes on to one that is met whenever the note applies. */
function untilMet(note: Guarded, steps: Guarded[]): Guarded[] {
  const met = steps.findIndex(({ guards }) =>
    guards.every((guard) => !guard.question.forks || note.guards.includes(guard)),
  )
  return met < 0 ? steps : steps.slice(0, met + 1)
}

/**
 * In "If it is infected, isolate it. Then wipe it" only the writer knows whether the condition goes on.
 * So the step after it is shown with the words as they were written.
 */
export function afterConditions(
  passages: Guarded[],
  sentences: Sentence[],
  folded: string,
): Map<Guarded, Span> {
  const contexts = new Map<Guarded, Span>()
  passages.forEach((step, index) => {
    const last = passages[index - 1]
    const guard = last?.guards.at(-1)
    if (!step.action || !last?.action || !guard || guard.question.forks) return
    if (step.openers.length > 0 || step.guards.includes(guard)) return
    if (sentences[last.sentence]?.line !== sentences[step.sentence]?.line) return
    if (IN_ANY_CASE.test(folded.slice(last.end, step.end).replace(/^[\s.。;,]+/, ''))) return
    contexts.set(step, { start: Math.min(guard.said.start, last.start), end: step.end })
  })
  return contexts
}

/** A caution may be about any step, wherever it is written. So the first task has them all, and if they are few, each has. */
export function withCautions(tasks: Task[], cautions: string[]): Task[] {
  const all = [...new Set(cautions)]
  const areFew = all.join('').length <= SHOWN_EVERYWHERE
  return tasks.map((task, index) =>
    all.length > 0 && (areFew || index === 0) ? { ...task, cautions: all } : task,
  )
}
