import type { Tree } from './tree'

/** The globals through which code reaches the workflow, and those that could hide such a use. */
export const WATCHED = new Set([
  'inputs',
  'outputs',
  'get_path',
  'tool',
  'llm',
  'exec',
  'eval',
  'globals',
  'locals',
  'vars',
  'globalThis',
])

/** Where an expression stands in the code. */
export interface Place {
  parent: Tree
  /** The watched names that mean something else here. */
  hidden: string[]
  inFunction: boolean
  conditional: boolean
  /** Inside a `try`. */
  caught: boolean
}

export const TOP_LEVEL: Omit<Place, 'parent'> = {
  hidden: [],
  inFunction: false,
  conditional: false,
  caught: false,
}

export function placeInside(parent: Tree, outer: Place): Place {
  const { kind, names, value } = parent
  return {
    parent,
    hidden: names
      ? [...WATCHED].filter((name) => names.has(name) || outer.hidden.includes(name))
      : outer.hidden,
    inFunction: outer.inFunction || (kind === 'scope' && value === 'function'),
    conditional: outer.conditional || ['choice', 'or', 'scope', 'conditional'].includes(kind),
    caught: outer.caught || kind === 'try',
  }
}
