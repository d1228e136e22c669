import type { JsonObject } from '@/lib/base/json'
import { parseWith } from '@/lib/base/parse-with'
import type { EffectContext, Work } from '@/lib/engine/plugins/work'
import { askModelForCode, modelQuestionSchema } from '@/lib/platform/sandbox/ask-model'
import { runJavascript } from '@/lib/platform/sandbox/javascript/run'
import type { Host } from '@/lib/platform/sandbox/protocol'
import { runPython } from '@/lib/platform/sandbox/python/runtime'
import type { NodeOf } from '@/lib/workflow/vocabulary'

/** Never lazy: Python can write to the workflow's folder without asking. */
export function python({ code }: NodeOf<'python'>, inputs: JsonObject): Work {
  return {
    kind: 'effect',
    perform: (context) => runPython({ code, inputs }, context.workflowId, hostFor(context)),
  }
}

export function javascript({ code }: NodeOf<'javascript'>, inputs: JsonObject): Work {
  return {
    kind: 'effect',
    lazy: true,
    perform: (context) => runJavascript({ code, inputs }, hostFor(context)),
  }
}

export function hostFor(context: EffectContext): Host {
  const { callTool, log: _log, recorded, ...step } = context
  return {
    signal: step.signal,
    log: (text) => context.log(text),
    call: async ({ method, name, args, key, signal }) => {
      await recorded()
      signal.throwIfAborted()
      const own = { ...step, idempotencyKey: `${step.idempotencyKey}:${key}`, signal }
      return method === 'tool'
        ? callTool(name, args, own)
        : askModelForCode(parseWith(modelQuestionSchema, args), own)
    },
  }
}
