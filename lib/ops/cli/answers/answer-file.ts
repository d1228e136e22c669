import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { type Definition, typeOf } from '@/lib/workflow/definition'

/** Refuses a key that names no question: a misspelt one would otherwise pass for "unanswered". */
export function checkAnswerKeys(answers: JsonObject, definition: Definition, path: string): void {
  const questions = definition.nodes.filter((node) => typeOf(node) === 'ask').map(({ id }) => id)
  const stray = Object.keys(answers).filter((key) => !questions.includes(key))
  if (stray.length === 0) return
  throw new AppError(
    'unknown-question',
    `${path} answers ${stray.join(', ')}, but the questions are ${questions.join(', ')}.`,
  )
}
