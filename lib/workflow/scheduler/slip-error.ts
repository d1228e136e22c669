import { isObject, type JsonObject } from '@/lib/base/json'
import { writesOf } from '../analysis/node-values'
import type { Definition } from '../definition'
import { isOptional } from '../mapping'
import { slipIn } from '../slips'
import { type StepError, stepError } from './step'

/**
 * A branch or an edge allows for an absent value, as in Flocks. One that is there under a like name
 * is not absent, and would read as "nothing found".
 */
export function slipError(definition: Definition, values: JsonObject, path: string): StepError | null {
  const slip = isOptional(path) ? null : slipIn(values, path)
  if (!slip || isWritten(definition, slip.typed)) return null
  return stepError('missing-value', {
    en: `“${path}” has no value here, but “${slip.meantPath}” has. Correct the path or, if the value may be absent, write “${path}?”.`,
    zh: `“${path}”在此处没有值，而“${slip.meantPath}”有值。请更正路径；如果该值可以缺失，请写作“${path}?”。`,
  })
}

/** Such as `arm_a`, which an arm that was not taken writes where this one wrote `arm_b`. */
function isWritten({ inputs, nodes, edges }: Definition, name: string): boolean {
  const declares = (fields: unknown): boolean =>
    Array.isArray(fields) && fields.some((field) => isObject(field) && field.key === name)
  return (
    declares(inputs) ||
    nodes.some((node) => writesOf(node).keys.has(name) || declares(node.fields)) ||
    edges.some((edge) => Object.hasOwn({ ...edge.mapping, ...edge.const }, name))
  )
}
