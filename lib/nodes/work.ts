import type { JsonObject } from '@/lib/base/json'
import type { CallTool } from '@/lib/tools/registry'
import type { ToolContext } from '@/lib/tools/tool'
import type { Form } from '@/lib/workflow/form'

export interface EffectContext extends ToolContext {
  callTool: CallTool
  /** Keeps what the step printed, also if it then fails. */
  log(text: string): void
  /** For a `lazy` effect: resolves once the step is on record, after which it may touch the outside. */
  recorded(): Promise<void>
}

export interface QuestionWork {
  kind: 'question'
  form: Form
  assignee: string | null
  timeoutSeconds: number | null
}

/** What a node needs done. The driver commits around an effect, and batches what is pure. */
export type Work =
  | { kind: 'pure'; outputs: JsonObject }
  /** A `lazy` one starts at once, and counts as pure until it awaits `recorded`. */
  | { kind: 'effect'; lazy?: boolean; perform(context: EffectContext): Promise<JsonObject> }
  | QuestionWork
