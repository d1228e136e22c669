import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { definitionAt } from '@/lib/engine/library/workflows'
import type { EffectContext, Work } from '@/lib/engine/plugins/work'
import { db } from '@/lib/platform/db/client'
import { askForText } from '@/lib/platform/models/gateway'
import { runPython } from '@/lib/platform/sandbox/python/runtime'
import { selectKeyOf } from '@/lib/workflow/analysis/node-values'
import type { NodeOf } from '@/lib/workflow/vocabulary'
import { hostFor, python } from './code'

const INSTRUCTIONS = `You write one step of a workflow, as a Python 3 script that runs once in a sandbox.
The dict \`inputs\` holds the step's input. Put its results, which must be JSON values, in the dict \`outputs\`.
Use only the standard library. There is no network.
If a value that you need is missing or unknown, raise an error. Never put a default or "no" in its place.
Reply with the script in one code block, and nothing else.`

const SHAPE = { levels: 4, keys: 200 }

export function logic(node: NodeOf<'logic'>, inputs: JsonObject): Work {
  if (node.code?.trim()) return python({ ...node, code: node.code }, inputs)
  return {
    kind: 'effect',
    async perform(context) {
      const labels = await choicesOf(node, context.runId)
      const code = await writeCode(node, inputs, labels, context)
      context.log(`# Model-written code\n${code}\n# End of model-written code\n`)
      const outputs = await runPython({ code, inputs }, context.workflowId, hostFor(context))
      // The unlabelled edge, or an earlier step's value, would otherwise pass for its decision.
      if (labels.length > 0 && Object.keys(outputs).length === 0) throw undecided(node)
      return outputs
    },
  }
}

async function choicesOf(node: NodeOf<'logic'>, runId: string): Promise<string[]> {
  const { workflowId, revision } = await db().run.findUniqueOrThrow({ where: { id: runId } })
  const { edges } = await definitionAt(workflowId, revision)
  return edges.flatMap(({ from, label }) => (from === node.id && label && label !== 'error' ? label : []))
}

function undecided(node: NodeOf<'logic'>): AppError {
  return new AppError('logic-undecided', {
    en: `The model’s code gave no output, so nothing set “${selectKeyOf(node)}” to pick the next step.`,
    zh: `模型编写的代码没有任何输出，未设置用于选择下一步的“${selectKeyOf(node)}”。`,
  })
}

async function writeCode(
  node: NodeOf<'logic'>,
  inputs: JsonObject,
  labels: string[],
  { runId, signal }: EffectContext,
): Promise<string> {
  const text = [
    `The step: ${node.description}`,
    `The shape of \`inputs\`: ${JSON.stringify(shapeOf(inputs, SHAPE.levels))}`,
    labels.length > 0 &&
      `The value at the path "${selectKeyOf(node)}" of \`outputs\` picks the next step. The choices: ${JSON.stringify([...new Set(labels)])}`,
  ]
    .filter(Boolean)
    .join('\n\n')
  const messages = [{ role: 'user' as const, text }]
  const reply = await askForText({ purpose: 'code', runId, signal, system: INSTRUCTIONS, messages })
  const blocks = [...reply.matchAll(/^(`{3,})[\w-]*[ \t]*\r?\n(.*?)\r?\n\1[ \t]*$/gms)]
  // With several there is no telling which is meant, and Python will refuse the whole.
  return (blocks.length === 1 && blocks[0]?.[2]) || reply
}

/** Names and types only: text in the run's data must have no say in what code is written. */
function shapeOf(value: unknown, levels: number): unknown {
  if (Array.isArray(value))
    return levels > 0 ? value.slice(0, 1).map((item) => shapeOf(item, levels - 1)) : 'list'
  if (!isObject(value)) return value === null ? 'null' : typeof value
  const entries = Object.entries(value)
  if (levels === 0) return 'object'
  const named = entries.filter(([key]) => /^[\p{L}\p{N}_.-]{1,64}$/u.test(key)).slice(0, SHAPE.keys)
  const rest = entries.length - named.length
  return {
    ...Object.fromEntries(named.map(([key, each]) => [key, shapeOf(each, levels - 1)])),
    ...(rest > 0 && { '…': `${rest} more keys` }),
  }
}
