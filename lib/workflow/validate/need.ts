import { isObject, textOr } from '@/lib/base/json'
import type { Origins } from '../analysis/flow'
import { mappedRead, mapsInputs, pathRead, type Read } from '../analysis/node-values'
import { typeOf, type WorkflowNode } from '../definition'
import type { Vertex } from '../graph'
import { isCall } from '../vocabulary'
import type { Context } from './context'
import { isMiswrittenPath } from './literals'
import { calledWorkflow, type Setup } from './setup'

/** All of a node's reads of one key. */
export interface Need {
  reader: Vertex
  key: string
  /** The first of them. */
  read: Read
  origins: Origins
  /** The node allows for the key being missing. */
  guarded: boolean
  /** Without the key, the step fails for sure. */
  certain: boolean
  /** It is read by a mapping, a tool or a child run, where a mistake is only ever a warning. */
  indirect: boolean
}

export function needsOf(reader: Vertex, context: Context): Need[] {
  const { flow } = context
  const needs = new Map<string, Need>()
  for (const read of context.reads.get(reader) ?? []) {
    const key = read.path[0] as string
    const need = needs.get(key) ?? newNeed(reader, read, flow.originsAt(reader, key), false)
    const hasFallback = read.field === 'select_key' && reader.outgoing.some(({ edge }) => edge.label == null)
    need.guarded ||= read.guarded
    need.certain = !need.guarded && (need.certain || !(read.conditional || hasFallback))
    needs.set(key, need)
  }
  for (const key of argumentsWanted(reader, context)) {
    needs.set(key, newNeed(reader, pathRead(key, 'tool_args', false), flow.originsAt(reader, key), true))
  }
  // With a mapping nothing else passes, which `checkInstalled` reports.
  for (const key of mapsInputs(reader.node) ? [] : inputsNotGiven(reader.node, context.setup)) {
    if (!needs.has(key))
      needs.set(key, newNeed(reader, pathRead(key, 'workflow_id', false), flow.originsAt(reader, key), true))
  }
  for (const arc of reader.outgoing) {
    for (const path of arc.edge.mapping ? Object.values(arc.edge.mapping) : []) {
      const read = mappedRead(path, '')
      const [key] = read.path
      // Apart from the node's own reads, since a mapping also sees its outputs.
      if (key !== undefined && !read.guarded)
        needs.set(`\0${key}`, newNeed(reader, read, flow.originsAlong(arc, key, true), true))
    }
  }
  return [...needs.values()].filter(({ key, read }) => read.source || !isMiswrittenPath(key))
}

/** The required inputs of the workflow that a node runs, but for those that the node itself sets. */
export function inputsNotGiven(node: WorkflowNode, setup: Setup | undefined): string[] {
  const called = isCall(node) && setup && calledWorkflow(setup, node.workflow_id)
  if (!called) return []
  const given = [node.inputs_mapping, node.inputs_const].filter(isObject).flatMap(Object.keys)
  if (typeOf(node) === 'foreach') given.push('index', textOr(node.as, 'item'))
  return (called.inputs ?? []).flatMap(({ key, required }) => (required && !given.includes(key) ? key : []))
}

function newNeed(reader: Vertex, read: Read, origins: Origins, indirect: boolean): Need {
  return { reader, key: read.path[0] as string, read, origins, guarded: false, certain: false, indirect }
}

/** A tool takes from the payload the required arguments that its node does not give. */
function argumentsWanted({ node }: Vertex, { setup }: Context): string[] {
  const tool = typeOf(node) === 'tool' ? setup?.tools.find(({ name }) => name === node.tool_name) : undefined
  if (!tool) return []
  const given = Object.assign({}, ...[node.tool_args, node.args].filter(isObject))
  return tool.args.filter(({ key, required }) => required && !Object.hasOwn(given, key)).map(({ key }) => key)
}
