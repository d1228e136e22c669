import type { Phrase } from '@/lib/base/language'
import { cachedByText, isOverflow, lineAt } from '../../template/source-text'
import { parsePython } from '../python/parse'
import { type Fallbacks, findFallbacks } from './fallbacks'
import { parseJavaScript } from './javascript'
import { SyntaxFault, type Tree, tree } from './tree'
import { findUses, type Uses } from './uses'

export type CodeLanguage = 'python' | 'javascript'

export interface Code extends Uses {
  source: string
  fault: { line: number; cause: Phrase } | null
  /** It nests deeper than the stack allows, so nothing is known about it. */
  tooDeep: boolean
  fallbacks(): Fallbacks
}

const READERS = {
  python: cachedByText((source) => read(source, parsePython)),
  javascript: cachedByText((source) => read(source, parseJavaScript)),
}

export function readCode(language: CodeLanguage, source: string): Code {
  return READERS[language](source)
}

function read(source: string, parse: (source: string) => Tree): Code {
  try {
    return describe(source, parse(source))
  } catch (error) {
    const unread = { ...describe(source, tree('block')), open: true }
    if (error instanceof SyntaxFault)
      return { ...unread, fault: { line: lineAt(source, error.offset), cause: error.phrase } }
    if (isOverflow(error)) return { ...unread, tooDeep: true }
    throw error
  }
}

function describe(source: string, root: Tree): Code {
  const uses = findUses(root)
  let fallbacks: Fallbacks | undefined
  const find = (): Fallbacks => {
    try {
      return findFallbacks(root, uses)
    } catch (error) {
      if (isOverflow(error)) return findFallbacks(tree('block'), { ...uses, writes: new Map() })
      throw error
    }
  }
  return { ...uses, source, fault: null, tooDeep: false, fallbacks: () => (fallbacks ??= find()) }
}
