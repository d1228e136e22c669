import { AppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { inStretches, isLastArm, type Stretch } from './arms'
import { classify } from './classify'
import { fold } from './fold'
import { type Guarded, guardPassages, type Question } from './guards'
import type { Condition, Doubt, Plan, Span, Task, TaskType } from './model'
import { afterConditions, isCaution, placeNotes, withCautions } from './notes'
import { inStages } from './order'
import { findPassages, type Step } from './passages'
import { findRoutes } from './routes'
import { splitSentences } from './sentences'
import { Wording } from './wording'
import { NOTHING_TO_DO } from './words/conditions'

const CHANGES: (TaskType | undefined)[] = ['create', 'modify', 'execute', 'validate']

/** Turns a request or a written procedure into linked tasks, by rules alone. */
export function planText(given: string): Plan {
  checkProcedure(given)
  // Korean from a Mac may come as separate letters.
  const text = given.replace(/[\u1100-\u11ff]+/g, (letters) => letters.normalize('NFC'))
  const folded = fold(text)
  const sentences = splitSentences(folded, text)
  const passages = guardPassages(folded, sentences, findPassages(folded, sentences))
  const routes = findRoutes(passages, sentences, folded)
  fillEmptyArms(passages, folded)
  const wording = new Wording(text, folded)
  const placed = placeNotes(passages, sentences, folded)
  const contexts = afterConditions(passages, sentences, folded)
  const questions = new Map<Question, string>()
  const idOf = (question: Question): string =>
    questions.get(question) ?? (questions.set(question, `c${questions.size + 1}`).get(question) as string)
  const tasks = new Map<Span, Task>()
  const stageOf = new Map<Task, unknown>()
  let lastType: TaskType | undefined
  for (const stage of inStages(passages.filter((each): each is Guarded & Step => each.action !== null))) {
    const afterChange = CHANGES.includes(lastType)
    for (const step of stage) {
      lastType = classify(step.action, afterChange)
      const task: Task = { id: `t${tasks.size + 1}`, type: lastType, text: wording.of(step), dependsOn: [] }
      const forks = step.guards.filter(({ question }) => question.forks)
      if (forks.length > 0)
        task.when = forks.map(({ question, holds }) => ({ condition: idOf(question), holds }))
      if (routes.stops.has(step)) task.stops = true
      for (const note of placed.get(step) ?? []) {
        const kind = isCaution(note, folded) ? 'cautions' : 'remarks'
        task[kind] ??= []
        task[kind].push(wording.of(note))
      }
      const context = contexts.get(step)
      if (context) task.remarks = [wording.quote(context), ...(task.remarks ?? [])]
      tasks.set(step, task)
      stageOf.set(task, stage)
    }
  }
  const listed = [...tasks.values()]
  link(inStretches(listed), [], stageOf)
  // Two arms with nothing around them would have no link at all.
  const awaited = new Set(listed.flatMap(({ dependsOn }) => dependsOn))
  listed.forEach((task, index) => {
    if (task.dependsOn.length > 0 || awaited.has(task.id) || listed.length === 1) return
    const [earlier, later] = (index > 0 ? [listed[index - 1], task] : [task, listed[1]]) as [Task, Task]
    later.dependsOn.push(earlier.id)
    awaited.add(earlier.id)
  })
  const conditions = [...questions].map(([question, id]): Condition => {
    const task = question.passage && tasks.get(question.passage)?.id
    return {
      id,
      text: wording.ofQuestion(question),
      ...(question.kind === 'outcome' && { outcome: true }),
      ...(task && { task }),
    }
  })
  const notes = passages.filter(
    (each) => !each.action && /[\p{L}\p{N}]/u.test(text.slice(each.start, each.end)),
  )
  const cautions = notes.filter((note) => isCaution(note, folded))
  const doubts = passages.flatMap((passage): Doubt[] => {
    const [kind, context] = [routes.doubts.get(passage), contexts.get(passage)]
    if (kind) return [{ kind, text: wording.of(passage) }]
    return context ? [{ kind: 'reach', text: wording.quote(context) }] : []
  })
  return {
    tasks: withCautions(
      listed,
      cautions.map((note) => wording.of(note)),
    ),
    notes: notes.map((note) => wording.of(note)),
    ...(conditions.length > 0 && { conditions }),
    ...(doubts.length > 0 && { doubts }),
  }
}

/** An arm whose words were not understood is still something to do, and must not pass for an empty one. */
function fillEmptyArms(passages: Guarded[], folded: string): void {
  const filled = new Set(passages.flatMap(({ action, guards }) => (action ? guards : [])))
  for (const passage of passages) {
    const guard = passage.guards.at(-1)
    const object = folded.slice(passage.start, passage.end)
    if (!guard?.question.forks || filled.has(guard) || passage.isIntro || passage.forbids) continue
    if (passage.openers.at(-1)?.end === passage.end || NOTHING_TO_DO.test(object)) continue
    passage.action = { kind: 'action', verb: '', verbKind: 'execute', object, head: object }
  }
}

/** Each task waits for the stage before it, and each arm for what comes before its condition. Gives the last tasks. */
function link(stretches: Stretch[], entry: string[], stageOf: Map<Task, unknown>): string[] {
  let last = entry
  for (const stretch of stretches) {
    if (Array.isArray(stretch)) {
      let before = last
      stretch.forEach((task, index) => {
        if (stageOf.get(task) !== stageOf.get(stretch[index - 1] as Task)) [before, last] = [last, []]
        task.dependsOn = [...before]
        last.push(task.id)
      })
    } else {
      const arms = [stretch.yes, stretch.no].filter((arm) => arm.length > 0)
      const from = last
      const ends = arms.flatMap((arm) => {
        const end = link(arm, from, stageOf)
        return isLastArm(arm) ? [] : end
      })
      if (ends.length > 0) last = ends
    }
  }
  return last
}

function checkProcedure(text: string): void {
  if (text.trim() === '') {
    throw new AppError('empty-text', {
      en: 'The text is empty. Write what is to be done.',
      zh: '文本为空。请写明要做的事。',
    })
  }
  if (text.length > LIMITS.procedureCharacters) {
    const [length, limit] = [text.length, LIMITS.procedureCharacters].map((count) =>
      count.toLocaleString('en'),
    )
    throw new AppError('text-too-long', {
      en: `The text has ${length} characters, and the limit is ${limit}. Plan it in parts.`,
      zh: `文本有 ${length} 个字符，上限为 ${limit} 个。请分段处理。`,
    })
  }
}
