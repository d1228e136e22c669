import type { JsonObject } from '@/lib/base/json'
import { isDeclared } from '../analysis/declared'
import type { Definition } from '../definition'
import { isOptional } from '../mapping'
import { getPath, pathParts } from '../path'
import { type StepError, stepError } from './step'

/** A branch or an edge allows for an absent value, but not for a wrong name, which would read as "nothing found". */
export function pathError(definition: Definition, values: JsonObject, path: string): StepError | null {
  if (isOptional(path)) return null
  const parts = pathParts(path)
  let holder: unknown = values
  for (const [at, name] of parts.entries()) {
    if (holder === null) return null
    const inside = getPath(holder, `$.${name}`)
    if (inside === undefined) {
      const isPastEnd = Array.isArray(holder) && /^\d+$/.test(name)
      if (isPastEnd || isDeclared(definition, parts.slice(0, at + 1))) return null
      return stepError('missing-value', {
        en: `“${path}” has no value here, and nothing in the workflow writes “${name}” there. Correct the path or, if the value may be absent, write “${path}?”.`,
        zh: `“${path}”在此处没有值，工作流中也没有任何节点在该位置写入“${name}”。请更正路径；如果该值可以缺失，请写作“${path}?”。`,
      })
    }
    holder = inside
  }
  return null
}
