import { isObject, textOr } from '@/lib/base/json'
import { type Definition, typeOf } from '../definition'
import { vocabulary } from '../vocabulary'
import { membersOf } from './members'
import { cachedByNode } from './node-cache'
import { namespaceKeyOf, writesOf } from './node-values'

/** What a failure or a trigger adds to a payload. */
const ADDED_KEYS = ['error', '_trigger', '_flocks']
/** A name in quotes, a member of an object literal, a keyword argument, or a member that is assigned. */
const NAME = /(['"])([\p{L}\p{N}_-]+)\1|[{,]\s*(\w+)\s*(?=[:,}=])|\((\w+)=|\.(\w+)\s*=(?!=)/gu

/** The names that a node spells out for what it makes. */
export const namesIn = cachedByNode(({ code, values, schema, fields, tool_name: tool }) => {
  const text = `${code ?? ''}\n${JSON.stringify([values, schema, fields, vocabulary.optionalResults[textOr(tool, '')]])}`
  return new Set([...text.matchAll(NAME)].map((found) => found.slice(2).join('')))
})

/** The keys that a file's sample input and triggers show a run to start with. */
export function hintedInputs({ metadata, triggers }: Definition): string[] {
  const listed = [triggers, metadata?.triggers]
    .flatMap((list) => (Array.isArray(list) ? list : []))
    .filter(isObject)
  const examples = [metadata?.sampleInputs, ...listed.flatMap(({ inputs, mapping }) => [inputs, mapping])]
  return examples.filter(isObject).flatMap((example) => Object.keys(example))
}

/** Whether the workflow itself knows the last name of `path`, so that its absence is no mistake. */
export function isDeclared(definition: Definition, path: string[]): boolean {
  const { inputs = [], nodes, edges } = definition
  const [key = '', name = ''] = [path[0], path.at(-1)]
  const writers = nodes.filter((node) => {
    const { keys, open } = writesOf(node)
    return keys.has(key) || (open && namesIn(node).has(key))
  })
  // A mapping that only hands a key on says nothing of where it comes from.
  const isAdded =
    nodes.some((node) => namespaceKeyOf(node) === key) ||
    edges.some(
      (edge) =>
        Object.hasOwn({ ...edge.mapping, ...edge.const }, key) &&
        edge.mapping?.[key]?.replace(/^\$\./, '') !== key,
    )
  if (path.length === 1) {
    const given = [...ADDED_KEYS, ...inputs.map((input) => input.key), ...hintedInputs(definition)]
    return isAdded || writers.length > 0 || given.includes(key)
  }
  // A `set` node may hand a question's answers on under its own key.
  const questions = writers.some(({ type }) => type === 'set')
    ? nodes.filter(({ type }) => type === 'ask')
    : []
  return (isAdded ? nodes : [...writers, ...questions]).some((node) =>
    typeOf(node) === 'ask' && node.id === key
      ? membersOf(node, key).some((member) => member.path === path.join('.'))
      : namesIn(node).has(name) || (isAdded && node.id === name),
  )
}
