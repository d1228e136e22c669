import type { Phrase } from '@/lib/base/language'
import { isSupplied } from '../analysis/flow'
import { placeOf, type Read } from '../analysis/node-values'
import { renameInNode } from '../analysis/rename'
import { joinModeOf } from '../definition'
import { addressOf, type Op } from '../edits/ops'
import type { Vertex } from '../graph'
import { isRouter } from '../vocabulary'
import type { Context } from './context'
import { changeTo } from './fixes'
import type { Need } from './need'
import { error, type Fix, fixWith, type Problem, quoted, warning } from './problem'

/** A fix that rewrites a text holds all of it, so one with a great many slips gets none. */
const LONGEST_REWRITE = 20_000

function reading({ reader: { id }, key, read }: Need): Phrase {
  if (read.field === 'tool_args')
    return { en: `The tool of “${id}” needs “${key}”`, zh: `“${id}”的工具需要“${key}”` }
  if (read.field === 'workflow_id')
    return { en: `The workflow that “${id}” runs needs “${key}”`, zh: `“${id}”调用的工作流需要“${key}”` }
  if (!read.field)
    return { en: `An edge from “${id}” maps “${key}”`, zh: `从“${id}”出发的连线映射了“${key}”` }
  return { en: `“${id}” reads “${key}”`, zh: `“${id}”读取“${key}”` }
}

export function notUpstream(
  need: Need,
  writer: Vertex,
  { isError, exclusive }: { isError: boolean; exclusive: boolean },
  context: Context,
): Problem {
  const { en, zh } = reading(need)
  const arm = exclusive
    ? { en: 'another arm of a branch', zh: '条件分支的另一侧' }
    : { en: 'a parallel arm', zh: '并行的另一条分支' }
  const message = {
    en: `${en}, but “${writer.id}” writes it in ${arm.en}, so that value does not reach “${need.reader.id}”.`,
    zh: `${zh}，但写入它的“${writer.id}”位于${arm.zh}上，该值不会到达“${need.reader.id}”。`,
  }
  const details = { ...placeOf(need.read), fix: waitFor(writer, need, context) }
  return isError
    ? error('value-not-upstream', need.reader.id, message, details)
    : warning('value-from-other-arm', need.reader.id, message, details)
}

/** Not offered where the new edge would make the reader run when it otherwise would not. */
function waitFor(writer: Vertex, { reader }: Need, { choices }: Context): Fix | undefined {
  if (writer.loop !== reader.loop || isRouter(writer.node)) return undefined
  if (choices.canRunWithout(writer, [reader]) !== false) return undefined
  const ops: Op[] = [{ op: 'add_edge', edge: { from: writer.id, to: reader.id } }]
  if (joinModeOf(reader.node) !== 'auto')
    ops.push({ op: 'update_node', id: reader.id, set: { join: 'auto' } })
  return fixWith({ en: `Run it after “${writer.id}”`, zh: `改为在“${writer.id}”之后运行` }, ops)
}

export function dropped(need: Need, writer: Vertex | undefined): Problem {
  const { en, zh } = reading(need)
  const { key, reader, read } = need
  const edge = need.origins.droppedBy?.edge
  if (!edge) {
    const message = {
      en: `${en}, but is reached only when “${writer?.id}” has failed to write it.`,
      zh: `${zh}，但只有“${writer?.id}”失败、未写入该值时才会运行到这里。`,
    }
    return warning('value-dropped', reader.id, message, placeOf(read))
  }
  const message = {
    en: `${en}, but the mapping on the edge from “${edge.from}” to “${edge.to}” leaves it out.`,
    zh: `${zh}，但从“${edge.from}”到“${edge.to}”的连线的映射中没有它。`,
  }
  const fix = fixWith({ en: `Add “${key}” to the mapping`, zh: `把“${key}”加入映射` }, [
    { op: 'update_edge', ...addressOf(edge), set: { mapping: { ...edge.mapping, [key]: key } } },
  ])
  return warning('value-dropped', reader.id, message, {
    ...placeOf(read),
    fix: key.includes('.') ? undefined : fix,
  })
}

export function unknown(need: Need, elsewhere: string | undefined, context: Context): Problem {
  const { en, zh } = reading(need)
  const { key, reader, read } = need
  const { flow, definition, inputs } = context
  const message = {
    en: `${en}, which no upstream node writes and which is not a declared input.${elsewhere ? ` “${elsewhere}” writes it, but does not run before.` : ''}`,
    zh: `${zh}，但没有上游节点写入它，它也不是已声明的输入。${elsewhere ? `“${elsewhere}”会写入它，但不在此之前运行。` : ''}`,
  }
  const written = context.meant(key, flow.keys)
  const meant =
    written && isSupplied(flow.originsAt(reader, written)) ? written : context.meant(key, inputs.keys())
  const declare = (): Fix =>
    fixWith({ en: `Declare “${key}” as an input`, zh: `把“${key}”声明为输入` }, [
      { op: 'update_workflow', set: { inputs: [...(definition.inputs ?? []), { key }] } },
    ])
  const mayBeInput = !elsewhere && key !== '' && read.path[1] !== 'values' && inputs.size < 200
  const fix = (meant && respell(reader, read, [key], meant)) || (mayBeInput ? declare() : undefined)
  return warning('value-unknown', reader.id, message, { ...placeOf(read), fix })
}

export function sometimesMissing(need: Need, writers: Vertex[]): Problem {
  const { en, zh } = reading(need)
  const names = quoted(writers.map(({ id }) => id))
  const message = {
    en: `${en}, but can also be reached without running ${names.en}, where it is written.`,
    zh: `${zh}，但不经过写入它的${names.zh}也能运行到这里。`,
  }
  return warning('value-may-be-missing', need.reader.id, message, placeOf(need.read))
}

export function unknownMember(
  reader: Vertex,
  read: Read,
  path: string,
  known: string[],
  context: Context,
): Problem {
  const parts = read.path.slice(0, read.path[1] === 'values' ? 3 : 2)
  const parent = `${parts.slice(0, -1).join('.')}.`
  const siblings = known.filter((each) => each.startsWith(parent)).map((each) => each.slice(parent.length))
  const offered = siblings.filter((name) => !name.includes('.'))
  const meant = context.meant(parts.at(-1) as string, offered)
  const inValues =
    parts.length === 2 && siblings.includes(`values.${parts[1]}`) ? [`values.${parts[1]}`] : null
  const names = quoted(inValues ?? offered)
  const message = {
    en: `“${reader.id}” reads “${path}”, which the question does not give. It has ${names.en}.`,
    zh: `“${reader.id}”读取“${path}”，但该问题没有这一项。可用的有${names.zh}。`,
  }
  const fix = meant === null ? undefined : respell(reader, read, parts, meant)
  return warning('unknown-field', reader.id, message, { ...placeOf(read), fix })
}

/** Replaces the last part of `path` wherever the node reads it. */
function respell({ node }: Vertex, read: Read, path: string[], to: string): Fix | undefined {
  if ((read.source?.text.length ?? 0) > LONGEST_REWRITE) return undefined
  const at = path.length - 1
  const renamed = renameInNode(node, {
    from: path[at] as string,
    to,
    positionsIn: (other) => (path.every((part, index) => other[index] === part) ? [at] : []),
  })
  const changed = Object.entries(renamed).filter(([setting, value]) => value !== node[setting])
  if (changed.length === 0) return undefined
  return fixWith(changeTo(to), [{ op: 'update_node', id: node.id, set: Object.fromEntries(changed) }])
}
