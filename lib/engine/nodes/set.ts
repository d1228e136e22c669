import type { JsonObject } from '@/lib/base/json'
import type { NodeOf } from '@/lib/workflow/node-types'
import { renderValue } from '@/lib/workflow/template/render'
import type { Work } from './work'

export function set(node: NodeOf<'set'>, inputs: JsonObject): Work {
  return { kind: 'pure', outputs: renderValue(node.values, inputs) as JsonObject }
}
