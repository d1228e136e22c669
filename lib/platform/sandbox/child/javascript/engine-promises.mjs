import { createRequire } from 'node:module'

/** @typedef {{ at: number, text: string, replaces?: number, closes?: number }} Edit */

const OPENING = '{return __paicha.watch(('
const CLOSING = ')(...__paichaArgs))}'

/**
 * The promises of async functions and of `import()` are made by the engine, where rejections.mjs cannot
 * see them. This has the code hand them over. Every line keeps its number.
 * @param {string} source a function in brackets, which is itself left alone
 * @returns {string}
 */
export function watchEnginePromises(source) {
  /** @type {any[]} */
  const tokens = []
  const program = /\b(async|import)\b/.test(source.slice('(async'.length)) ? parse(source, tokens) : null
  const places = new Map(tokens.map(({ start }, index) => [start, index]))
  /** @type {(at: number, wanted: string) => number} */
  const find = (at, wanted) => {
    let index = places.get(at) ?? 0
    while (source.slice(tokens[index].start, tokens[index].end) !== wanted) index++
    return tokens[index].start
  }
  /** @type {Edit[]} */
  const edits = []
  /** @type {[node: any, parent?: any][]} */
  const pending = [[program]]
  for (const [node, parent] of pending) {
    if (typeof node !== 'object' || node === null) continue
    for (const child of Object.values(node)) pending.push([child, node])
    const { type, start, end } = node
    if (type === 'ImportExpression') {
      edits.push({ at: start, text: ' __paicha.watch(' }, { at: end, text: ')', closes: start })
    }
    if (!node.async || node.generator || start === 1) continue
    edits.push({ at: end, text: CLOSING, closes: start })
    if (type === 'ArrowFunctionExpression') {
      edits.push({ at: start, text: `(...__paichaArgs)=>${OPENING}` })
      continue
    }
    // It becomes a plain function around an async arrow, which shares its `this`, `arguments` and `super`.
    const isMethod = source[start] === '('
    edits.push(
      { at: find(isMethod ? parent.start : start, 'async'), text: ' ', replaces: 'async'.length },
      { at: find(start, '('), text: `(...__paichaArgs)${OPENING}async` },
      { at: tokens[(places.get(node.body.start) ?? 0) - 1].end, text: '=>' },
    )
  }
  return edited(source, edits)
}

/**
 * @param {string} source
 * @param {Edit[]} edits
 */
function edited(source, edits) {
  // At one place, what began last is closed first, and then anything new opens.
  edits.sort((a, b) => a.at - b.at || (b.closes ?? -1) - (a.closes ?? -1))
  let [text, done] = ['', 0]
  for (const edit of edits) {
    text += source.slice(done, edit.at) + edit.text
    done = edit.at + (edit.replaces ?? 0)
  }
  return text + source.slice(done)
}

/**
 * Null after a syntax error, which is left for QuickJS to describe.
 * @param {string} source
 * @param {import('acorn').Token[]} tokens
 * @returns {import('acorn').Program | null}
 */
function parse(source, tokens) {
  // Loaded late, since most code never needs it.
  const acorn = createRequire(import.meta.url)('acorn')
  try {
    return acorn.parse(source, { ecmaVersion: 'latest', onToken: tokens })
  } catch {
    return null
  }
}
