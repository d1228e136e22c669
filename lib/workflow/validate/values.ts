import { hintedInputs } from '../analysis/declared'
import { isSupplied } from '../analysis/flow'
import { writesOf } from '../analysis/node-values'
import { typeOf } from '../definition'
import type { Vertex } from '../graph'
import type { Context } from './context'
import { type Need, needsOf } from './need'
import type { Problem } from './problem'
import * as report from './value-problems'

/** `explained` holds the keys whose absence is already reported as a defaulted answer. */
export function checkValues(context: Context, explained: Map<string, Set<string>>): Problem[] {
  const needs = context.flow.order.flatMap((vertex) => needsOf(vertex, context))
  const judge = new Judge(context, needs)
  return [
    ...needs.flatMap((need) =>
      explained.get(need.reader.id)?.has(need.key) ? [] : (judge.check(need) ?? []),
    ),
    ...context.flow.order.flatMap((vertex) => checkMembers(vertex, context)),
  ]
}

class Judge {
  private readonly context: Context
  private readonly given: Set<string>
  /** For each key, the nodes that cannot run unless the run's input has it. */
  private readonly dependants = new Map<string, Vertex[]>()
  private readonly unconnected = new Map<string, string>()

  constructor(context: Context, needs: Need[]) {
    const { definition, graph } = context
    this.context = context
    this.given = new Set([...context.inputs.keys(), ...hintedInputs(definition)])
    for (const { key, reader, origins, certain } of needs) {
      if (!certain || isSupplied(origins) || origins.open) continue
      if (!this.dependants.get(key)?.push(reader)) this.dependants.set(key, [reader])
    }
    for (const node of definition.nodes.filter(({ id }) => !graph.vertices.has(id))) {
      for (const key of writesOf(node).keys) this.unconnected.set(key, node.id)
    }
  }

  check(need: Need): Problem | null {
    const { context } = this
    const { key, reader, origins } = need
    if (origins.open || (origins.fromInput && this.given.has(key))) return null
    if (isSupplied(origins)) return this.checkEveryPath(need)
    const writers = context.flow.writers.get(key) ?? []
    const upstream = writers.findLast((writer) => context.flow.leadsTo(writer, reader))
    if (upstream || this.given.has(key)) return report.dropped(need, upstream)
    const parallel = writers.filter((writer) => context.flow.areParallel(writer, reader))
    if (parallel.length > 0) return this.fromParallelArm(need, parallel)
    if (need.guarded) return null
    if (!origins.fromInput) return report.dropped(need, undefined)
    const elsewhere = writers.find((writer) => writer !== reader)?.id ?? this.unconnected.get(key)
    // A file that declares no inputs may be given any. Only what looks like a mistake is worth a warning there.
    const suspect = this.unconnected.has(key) || need.read.path[1] === 'values'
    return context.definition.inputs || suspect ? report.unknown(need, elsewhere, context) : null
  }

  private fromParallelArm(need: Need, writers: Vertex[]): Problem {
    const { flow, choices } = this.context
    const { reader, key } = need
    const alongside = writers.find((writer) => choices.canRunTogether(writer, reader) !== false)
    const writer = alongside ?? (writers[0] as Vertex)
    // If the writer itself needs the key from the run's input, every good run has it.
    const isInput =
      need.origins.fromInput &&
      this.dependants.get(key)?.some((node) => node === writer || flow.leadsTo(node, writer))
    const isError = !need.indirect && !isInput && (alongside !== undefined || !need.guarded)
    return report.notUpstream(need, writer, { isError, exclusive: !alongside }, this.context)
  }

  /** Some path brings the value. Another may not. */
  private checkEveryPath(need: Need): Problem | null {
    const { flow, choices } = this.context
    const { reader, origins } = need
    if (need.guarded || origins.addedAt || !origins.fromInput) return null
    const writers = [...origins.writers]
    const { loop } = reader
    if (loop && writers.every((writer) => writer.loop === loop && flow.areParallel(writer, reader))) {
      // Only a back edge brings it, so the first pass has none.
      const inFirstPass = need.certain && choices.canRunWithout(loop.entry, [reader]) === false
      return inFirstPass ? this.fromParallelArm(need, writers) : null
    }
    if (!need.certain || writers.some((writer) => writer.loop)) return null
    return choices.canRunWithout(reader, writers) ? report.sometimesMissing(need, writers) : null
  }
}

/** The parts of an answer are all known, so a read of any other is a slip. */
function checkMembers(reader: Vertex, context: Context): Problem[] {
  const problems = new Map<string, Problem>()
  for (const read of context.reads.get(reader) ?? []) {
    const [key = '', part] = read.path
    if (part === undefined || !context.ids.has(key)) continue
    const { writers, addedAt, open } = context.flow.originsAt(reader, key)
    const [question] = writers
    if (!question || writers.size > 1 || addedAt || open || typeOf(question.node) !== 'ask') continue
    const members = context.membersOf(question, key)
    const path = read.path.slice(0, part === 'values' ? 3 : 2).join('.')
    if (!members.has(path) && !problems.has(path)) {
      problems.set(path, report.unknownMember(reader, read, path, [...members.keys()], context))
    }
  }
  return [...problems.values()]
}
