import { isDeclared, namesIn } from './analysis/declared'
import { codeOf, hasUnfilledBody } from './analysis/node-texts'
import { type Definition, readDefinition, typeOf } from './definition'
import { isOptional, pathParts } from './path'
import { checkConflicts } from './validate/conflicts'
import { Context } from './validate/context'

const FLOCKS_TYPES = ['python', 'logic', 'branch', 'loop', 'tool', 'llm', 'http_request', 'subworkflow']

/** Reads a file that a user brings. Where one from Flocks counts on its defaults, they are written out. */
export function readImported(file: unknown): Definition {
  const definition = readDefinition(file)
  const { formatVersion, nodes, edges } = definition
  if (formatVersion !== undefined || !nodes.every((node) => FLOCKS_TYPES.includes(typeOf(node))))
    return definition
  const context = new Context(definition, undefined)
  const clashing = new Set(checkConflicts(context).map(({ nodeId }) => nodeId))
  const names = new Set(nodes.flatMap((node) => [...namesIn(node)]))
  const codes = nodes.flatMap((node) => codeOf(node) ?? [])
  const written = new Set(codes.flatMap(({ writes }) => [...writes.keys()]))
  const allowedFor = new Set(codes.flatMap(({ reads }) => reads.map((read) => read.guarded && read.path[0])))
  /** A part of what code writes, or an input that code can do without. A typing slip is left to fail. */
  const mayBeAbsent = (path: string): boolean => {
    const parts = pathParts(path)
    if (isOptional(path) || !(written.has(parts[0] ?? '') || allowedFor.has(path))) return false
    const unknown = parts.find(
      (part, at) => !/^\d+$/.test(part) && !isDeclared(definition, parts.slice(0, at + 1)),
    )
    return unknown !== undefined && (names.has(unknown) || !context.meant(unknown, names))
  }
  return {
    ...definition,
    nodes: nodes.map((node) => ({
      ...node,
      ...(clashing.has(node.id) && { join_conflict: node.join_conflict ?? 'overwrite' }),
      ...(hasUnfilledBody(node) && { template_body: false }),
    })),
    edges: edges.map((edge) => {
      const marked = Object.entries(edge.mapping ?? {}).map(([key, path]) => [
        key,
        mayBeAbsent(path) ? `${path}?` : path,
      ])
      return edge.mapping ? { ...edge, mapping: Object.fromEntries(marked) } : edge
    }),
  }
}
