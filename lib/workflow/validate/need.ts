import { isObject } from '@/lib/base/json'
import type { Origins } from '../analysis/flow'
import type { Read } from '../analysis/node-values'
import { typeOf } from '../definition'
import type { Vertex } from '../graph'
import { pathParts } from '../path'
import type { Context } from './context'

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
  /** It is read by a mapping or a tool, where a mistake is only ever a warning. */
  indirect: boolean
}

export function needsOf(reader: Vertex, context: Context): Need[] {
  const { flow } = context
  const needs = new Map<string, Need>()
  const add = (read: Read, indirect: boolean, originsOf: (key: string) => Origins, slot = ''): void => {
    const key = read.path[0]
    if (key === undefined) return
    const known = needs.get(slot + key)
    const guarded = read.guarded || known?.guarded === true
    const certain = !guarded && !indirect && (!read.conditional || known?.certain === true)
    needs.set(slot + key, {
      ...(known ?? { reader, key, read, origins: originsOf(key), indirect }),
      guarded,
      certain,
    })
  }
  const atReader = (key: string): Origins => flow.originsAt(reader, key)
  const hasFallback = reader.outgoing.some(({ edge }) => edge.label == null)
  for (const read of context.reads.get(reader) ?? []) {
    add(read.field === 'select_key' && hasFallback ? { ...read, conditional: true } : read, false, atReader)
  }
  const plain = { guarded: false, conditional: false }
  for (const key of argumentsWanted(reader, context))
    add({ path: [key], field: 'tool_args', ...plain }, true, atReader)
  for (const arc of reader.outgoing) {
    for (const path of Object.values(arc.edge.mapping ?? {})) {
      add(
        { path: pathParts(path), field: '', ...plain },
        true,
        (key) => flow.originsAlong(arc, key, true),
        '\n',
      )
    }
  }
  return [...needs.values()]
}

/** A tool takes from the payload the required arguments that its node does not give. */
function argumentsWanted({ node }: Vertex, { setup }: Context): string[] {
  const tool = typeOf(node) === 'tool' ? setup?.tools.find(({ name }) => name === node.tool_name) : undefined
  const given = isObject(node.tool_args) ? node.tool_args : {}
  return (
    tool?.args.filter(({ key, required }) => required && !Object.hasOwn(given, key)).map(({ key }) => key) ??
    []
  )
}
