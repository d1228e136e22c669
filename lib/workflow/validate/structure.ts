import { describeIssue } from '@/lib/base/parse-with'
import { type Definition, typeOf, type WorkflowNode } from '../definition'
import { cyclesAmong, type Graph, isConditional, type Loop, type Vertex } from '../graph'
import { commonSchema, isNodeType, NODE_SCHEMAS } from '../node-types'
import { error, type Problem, warning } from './problem'

export function checkReferences({ nodes, edges, start }: Definition): Problem[] {
  const problems: Problem[] = []
  const ids = new Set<string>()
  for (const { id } of nodes) {
    if (ids.has(id)) {
      problems.push(
        error('duplicate-node', id, {
          en: `Two nodes have the id “${id}”.`,
          zh: `有两个节点的标识都是“${id}”。`,
        }),
      )
    }
    ids.add(id)
  }
  if (!ids.has(start)) {
    problems.push(
      error('unknown-node', undefined, {
        en: `The start node “${start}” does not exist.`,
        zh: `起始节点“${start}”不存在。`,
      }),
    )
  }
  for (const { from, to } of edges) {
    const absent = [from, to].find((id) => !ids.has(id))
    if (absent === undefined) continue
    problems.push(
      error('unknown-node', undefined, {
        en: `The edge from “${from}” to “${to}” names “${absent}”, which does not exist.`,
        zh: `从“${from}”到“${to}”的连线引用了不存在的节点“${absent}”。`,
      }),
    )
  }
  return problems
}

export function checkSettings(node: WorkflowNode): Problem[] {
  const type = typeOf(node)
  const result = (isNodeType(type) ? NODE_SCHEMAS[type] : commonSchema).safeParse(node)
  const problems = (result.error?.issues ?? []).map((issue) =>
    error('invalid-definition', node.id, {
      en: `“${node.id}” is not set up correctly: ${describeIssue(issue)}.`,
      zh: `“${node.id}”的设置有误：${describeIssue(issue)}。`,
    }),
  )
  if (isNodeType(type)) return problems
  return [
    ...problems,
    warning('unsupported-node-type', node.id, {
      en: `“${node.id}” is a ${type} node, which this release keeps but cannot run.`,
      zh: `“${node.id}”是 ${type} 节点，当前版本会保留它，但无法运行。`,
    }),
  ]
}

export function checkLoops({ loops }: Graph): Problem[] {
  const problems: Problem[] = []
  for (const loop of loops) {
    const { entry, otherEntries } = loop
    if (otherEntries.length > 0) {
      problems.push(
        error('invalid-definition', entry.id, {
          en: `A cycle must have one entry node, but this one is entered at ${names([entry, ...otherEntries])}.`,
          zh: `循环只能有一个入口节点，而此循环可从 ${names([entry, ...otherEntries])} 进入。`,
        }),
      )
    } else if (isEndless(loop) && !(loop.parent && isEndless(loop.parent))) {
      problems.push(
        error('endless-cycle', undefined, {
          en: `The cycle through ${names(loop.members)} never ends. Add a branch that leaves it.`,
          zh: `经过 ${names(loop.members)} 的循环永远不会结束。请添加一个能跳出循环的分支。`,
        }),
      )
    }
  }
  return problems
}

function hasExit({ members }: Loop): boolean {
  return [...members].some((vertex) =>
    vertex.outgoing.some((arc) => !members.has(arc.to) && isConditional(arc)),
  )
}

/** An exit is no help when another way round the loop is always taken. */
function isEndless(loop: Loop): boolean {
  return (
    !hasExit(loop) ||
    cyclesAmong(loop.members, (arc) => !isConditional(arc)).some((group) => group.has(loop.entry))
  )
}

function names(vertices: Iterable<Vertex>): string {
  return [...vertices].map(({ id }) => `“${id}”`).join(', ')
}
