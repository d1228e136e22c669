import type { Definition } from '../definition'

export function renameReferences(definition: Definition, _from: string, _to: string): Definition {
  return definition
}
