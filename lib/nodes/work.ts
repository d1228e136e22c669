import type { JsonObject } from '@/lib/base/json'
import type { CallTool } from '@/lib/tools/registry'
import type { ToolContext } from '@/lib/tools/tool'
import type { Form } from '@/lib/workflow/form'

export interface EffectContext extends ToolContext {
  callTool: CallTool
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
  | { kind: 'effect'; perform(context: EffectContext): Promise<JsonObject> }
  | QuestionWork
