import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { typeOf, type WorkflowNode } from '@/lib/workflow/definition'
import { isRunnable, type NodeOf, type RunnableType } from '@/lib/workflow/node-types'
import { ask } from './ask'
import { branch } from './branch'
import { javascript, python } from './code'
import { foreach } from './foreach'
import { gate } from './gate'
import { httpRequest } from './http-request'
import { llm } from './llm'
import { logic } from './logic'
import { report } from './report'
import { set } from './set'
import { subworkflow } from './subworkflow'
import { tool } from './tool'
import { wait } from './wait'
import type { Work } from './work'

const NODES: { [Type in RunnableType]: (node: NodeOf<Type>, inputs: JsonObject) => Work } = {
  set,
  branch,
  loop: branch,
  tool,
  ask,
  report,
  subworkflow,
  foreach,
  gate,
  wait,
  python,
  javascript,
  http_request: httpRequest,
  llm,
  logic,
}

/** The work for one step. The node has passed its schema: a run starts only on a valid revision. */
export function prepare(node: WorkflowNode, inputs: JsonObject): Work {
  const type = typeOf(node)
  if (isRunnable(type)) return NODES[type](node as never, inputs)
  throw new AppError('unsupported-node-type', {
    en: `This release cannot run ${type} nodes.`,
    zh: `当前版本无法运行 ${type} 节点。`,
  })
}
