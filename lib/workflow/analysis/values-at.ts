import type { Definition } from '../definition'
import type { Setup } from '../validate/setup'

export interface AvailableValue {
  path: string
  from: string | null
  options?: string[]
}

export function valuesAt(definition: Definition, _nodeId: string, _setup?: Setup): AvailableValue[] {
  return (definition.inputs ?? []).map(({ key }) => ({ path: key, from: null }))
}
