import type { JsonObject } from '@/lib/base/json'
import { parseWith } from '@/lib/base/parse-with'
import { askModel, modelQuestionSchema } from '@/lib/sandbox/ask-model'
import type { Host } from '@/lib/sandbox/host'
import { runJavascript } from '@/lib/sandbox/javascript/run'
import { runPython } from '@/lib/sandbox/python/run'
import type { NodeOf } from '@/lib/workflow/node-types'
import type { EffectContext, Work } from './work'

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
    perform: (context) => {
      const host = hostFor(context)
      let recorded: Promise<void> | undefined
      const call: Host['call'] = async (request) => {
        recorded ??= context.recorded()
        await recorded
        return host.call(request)
      }
      return runJavascript({ code, inputs }, { ...host, call })
    },
  }
}

function hostFor(context: EffectContext): Host {
  const { callTool, log: _log, recorded: _recorded, ...step } = context
  return {
    signal: step.signal,
    log: (text) => context.log(text),
    call: async ({ method, name, args, key, signal }) => {
      signal.throwIfAborted()
      const own = { ...step, idempotencyKey: `${step.idempotencyKey}:${key}`, signal }
      return method === 'tool'
        ? callTool(name, args, own)
        : askModel(parseWith(modelQuestionSchema, args), own)
    },
  }
}
