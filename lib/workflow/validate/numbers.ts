import { verbatim } from '@/lib/base/language'
import { cachedByNode } from '../analysis/node-cache'
import type { Definition } from '../definition'
import { type Problem, quoted, warning } from './problem'

const pathsInNode = cachedByNode((node): string[] => roundedPaths(node))

/** JSON has been parsed by now, so the digits that were written are gone. Only the size tells. */
export function checkNumbers({ nodes, ...rest }: Definition): Problem[] {
  return [...nodes.flatMap((node) => rounded(pathsInNode(node), node.id)), ...rounded(roundedPaths(rest))]
}

function rounded(paths: string[], nodeId?: string): Problem[] {
  if (paths.length === 0) return []
  const places = quoted(paths)
  const { en, zh } = nodeId ? verbatim(`“${nodeId}”`) : { en: 'The workflow', zh: '工作流' }
  const message = {
    en: `${en} has a whole number beyond ±9,007,199,254,740,991 at ${places.en}, so its last digits may have been rounded. If they matter, write it again as text, in quotes.`,
    zh: `${zh}的${places.zh}处有超出 ±9,007,199,254,740,991 的整数，末几位可能已被舍入。如需保留原值，请加引号重新写为文本。`,
  }
  return [warning('number-rounded', nodeId, message, { field: nodeId && paths[0]?.split('.')[0] })]
}

function roundedPaths(root: object): string[] {
  if (!holdsRounded(root)) return []
  const found: string[] = []
  const holders: [string, object][] = [['', root]]
  for (const [prefix, holder] of holders) {
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === 'object' && value !== null) holders.push([`${prefix}${key}.`, value])
      else if (isRounded(value)) found.push(prefix + key)
    }
  }
  return found
}

/** Few workflows have one, and naming every path costs more than the search. */
function holdsRounded(root: object): boolean {
  const values: unknown[] = [root]
  for (const value of values) {
    if (isRounded(value)) return true
    if (typeof value === 'object' && value !== null)
      for (const each of Object.values(value)) values.push(each)
  }
  return false
}

function isRounded(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER
}
