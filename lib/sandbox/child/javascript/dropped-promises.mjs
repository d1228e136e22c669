import { createRequire } from 'node:module'

/**
 * QuickJS reports no unhandled rejection, so an async `main()` that threw would pass for a success.
 * This hands the promises that code throws away to the prelude. Every line keeps its number.
 * @param {string} source
 * @returns {string}
 */
export function watchDroppedPromises(source) {
  if (!/\b(async|Promise|import)\b/.test(source)) return source
  /** @type {[at: number, text: string][]} */
  const inserts = []
  /** @type {(node: import('acorn').Node, name: string) => void} */
  const wrap = ({ start, end }, name) => void inserts.push([start, ` __paicha.${name}(`], [end, ')'])
  /** @type {any[]} */
  const pending = [parse(source)]
  while (pending.length > 0) {
    const node = pending.pop()
    if (typeof node !== 'object' || node === null) continue
    if (node.type === 'ExpressionStatement' && /^(Call|Chain)Expression$/.test(node.expression.type)) {
      wrap(node.expression, 'dropped')
    }
    if (node.callee?.property?.name === 'forEach' && node.arguments[0]?.async)
      wrap(node.arguments[0], 'dropping')
    for (const child of Object.values(node)) pending.push(child)
  }
  inserts.sort(([a], [b]) => a - b)
  const parts = inserts.map(([at, text], index) => source.slice(inserts[index - 1]?.[0] ?? 0, at) + text)
  return parts.join('') + source.slice(inserts.at(-1)?.[0] ?? 0)
}

/**
 * Null after a syntax error, which is left for QuickJS to describe.
 * @param {string} source
 * @returns {import('acorn').Program | null}
 */
function parse(source) {
  // Loaded late, since most code never needs it.
  const acorn = createRequire(import.meta.url)('acorn')
  try {
    return acorn.parse(source, { ecmaVersion: 'latest' })
  } catch {
    return null
  }
}
