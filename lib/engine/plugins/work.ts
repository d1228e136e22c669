import type { JsonObject } from '@/lib/base/json'
import type { Form } from '@/lib/workflow/form'
import type { GateResult } from '@/lib/workflow/gate-result'
import type { NodeType, ValidNode } from '@/lib/workflow/nodes/node-type'
import type { CallTool, ToolContext } from './tool'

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

export interface EffectWork {
  kind: 'effect'
  /** Starts at once, and counts as pure until it awaits `recorded`. */
  lazy?: boolean
  perform(context: EffectContext): Promise<JsonObject>
}

/** Runs of another workflow, whose outputs come back in order. */
export interface ChildrenWork {
  kind: 'children'
  workflowId: string
  count: number
  concurrency: number
  /** Gives each child's input. It may refuse, so it is asked only while a child remains to be started. */
  inputs(): (index: number) => JsonObject
  outputsOf(outputs: JsonObject[]): JsonObject
}

/** What a node needs done. The driver commits around an effect, and batches what is pure. */
export type Work =
  | { kind: 'pure'; outputs: JsonObject; gate?: GateResult }
  | { kind: 'timer'; until: Date }
  | EffectWork
  | QuestionWork
  | ChildrenWork

/** One runner for each of the node types, so that the compiler misses none. */
export type Runners<Types extends Record<string, NodeType>> = {
  [Name in keyof Types]: (node: ValidNode<Types[Name]>, inputs: JsonObject) => Work
}
