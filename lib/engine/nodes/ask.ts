import type { JsonObject } from '@/lib/base/json'
import type { Work } from '@/lib/engine/plugins/work'
import { storedQuestion } from '@/lib/engine/questions/store'
import type { Question } from '@/lib/platform/db/generated/client'
import { buildForm, unansweredValues } from '@/lib/workflow/form'
import type { NodeOf } from '@/lib/workflow/vocabulary'

export function ask(node: NodeOf<'ask'>, inputs: JsonObject): Work {
  return {
    kind: 'question',
    form: buildForm(node, inputs),
    assignee: node.assignee?.trim().toLowerCase() || null,
    timeoutSeconds: node.timeout_s ?? null,
  }
}

/** The node's outputs, once its question is no longer open. */
export function askOutputs(question: Question): JsonObject {
  return {
    [question.nodeId]: {
      state: question.state,
      responded: question.state === 'answered',
      values:
        storedQuestion.values.read(question.valuesJson) ??
        unansweredValues(storedQuestion.form.read(question.formJson)),
      by: question.answeredByName,
      at: question.settledAt?.toISOString() ?? null,
    },
  }
}
