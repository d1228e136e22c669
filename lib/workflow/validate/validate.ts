import type { Definition } from '../definition'
import { buildGraph } from '../graph'
import type { Problem } from './problem'
import type { Setup } from './setup'
import { checkLoops, checkReferences, checkSettings } from './structure'

/** Every problem of a workflow, at once. */
export function validate(definition: Definition, _setup?: Setup): Problem[] {
  return [
    ...checkReferences(definition),
    ...definition.nodes.flatMap(checkSettings),
    ...checkLoops(buildGraph(definition)),
  ]
}
