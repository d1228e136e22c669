import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { Transaction } from '@/lib/platform/db/client'
import type { Question } from '@/lib/platform/db/generated/client'
import type { Definition } from '@/lib/workflow/definition'
import { addVocabulary, resetVocabulary, type Vocabulary } from '@/lib/workflow/vocabulary'
import type { Tool } from './tool'
import type { Work } from './work'

/** A workflow that comes with Paicha. */
export interface Template {
  id: string
  name: Phrase
  description: Phrase
  definition: Definition
}

/**
 * What a part above the engine adds to it. A hook that takes `tx` runs under the run's lock, in the
 * transaction that makes the change, and undoes that change by throwing.
 */
export interface Plugin {
  tools?: Tool[]
  /** Its node types, field types, validator rules and gates. */
  vocabulary?: Partial<Vocabulary>[]
  /** For its new node types. */
  runners?: Record<string, (node: never, inputs: JsonObject) => Work>
  /** Each is installed under its id, kept up to date, and offered as a template. */
  workflows?: Template[]
  /** Steps of the run have just put questions. One that the hook answers lets its step go on at once. */
  onAsked?(tx: Transaction, runId: string): Promise<void>
  /** `question` is the row as it was before the answer, so a correction finds the earlier values in it. */
  onAnswered?(tx: Transaction, question: Question, values: JsonObject): Promise<void>
  /** One question was closed or timed out. */
  onUnanswered?(tx: Transaction, question: Question): Promise<void>
  /** The run has skipped at least one step. */
  onSkipped?(tx: Transaction, runId: string): Promise<void>
  /** Whether a run that has succeeded still takes answers, and so their attachments. */
  takesLateAnswers?(tx: Transaction, runId: string): Promise<boolean>
  /** The output of a finished run, with what has been corrected since. */
  readCurrentOutput?(runId: string): Promise<JsonObject | null>
  /** A node or tool that was tried alone threw `error`. Returns true after giving the run what it lacked. */
  equipTrial?(trial: { runId: string; subject: string }, error: unknown): Promise<boolean>
}

// On the global object because the web and worker bundles share one process.
const shared = globalThis as { paichaPlugins?: readonly Plugin[] }

export function plugIn(list: readonly Plugin[]): void {
  shared.paichaPlugins = list
  resetVocabulary()
  addVocabulary(...list.flatMap(({ vocabulary = [] }) => vocabulary))
}

/** No default: a process that forgot its plugins would store answers without what must follow from them. */
export function plugins(): readonly Plugin[] {
  if (shared.paichaPlugins) return shared.paichaPlugins
  throw new Error('The engine has not been given its plugins. Call installPlugins() when the process starts.')
}
