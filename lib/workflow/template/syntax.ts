import { parse, tokenize } from '@huggingface/jinja'
import { isHugeInteger } from '@/lib/base/json'
import { cachedByText, replaceSpans } from './source-text'
import { scanTags } from './tags'

/** A node of the library's parse tree, whose classes it does not export. */
export interface Syntax {
  type: string
  [member: string]: unknown
}

export interface ParsedTemplate {
  program: Syntax
  /** Set when the template is exactly one `{{ … }}`, whose value keeps its type. */
  soleExpression: Syntax | null
}

/** The name of the whole payload, for keys that are not names: `inputs["ask-1"]`. */
export const WHOLE_PAYLOAD = 'inputs'

/** Throws the parser's error on bad syntax. */
export const parseTemplate = cachedByText((text): ParsedTemplate => {
  // The library has no `{% raw %}`.
  const tokens = tokenize(text.includes('endraw') ? replaceSpans(text, scanTags(text).rawBlocks) : text)
  // Written out, a long integer is its digits too, so that it equals only itself.
  for (const token of tokens)
    if (token.type === 'NumericLiteral' && isHugeInteger(token.value)) token.type = 'StringLiteral'
  const program = parse(tokens) as unknown as Syntax & { body: Syntax[] }
  const sole = text.startsWith('{{') && text.endsWith('}}') && program.body.length === 1
  return { program, soleExpression: sole ? (program.body[0] ?? null) : null }
})

export function filterName(expression: Syntax): unknown {
  const filter = expression.filter as Syntax
  return (filter.type === 'CallExpression' ? (filter.callee as Syntax) : filter).value
}

/** For `x is defined` and `x | default(…)`, the `x` that may be missing. */
export function guardedOperand(expression: Syntax): Syntax | null {
  const test = expression.type === 'TestExpression' ? (expression.test as Syntax).value : null
  const defaults = expression.type === 'FilterExpression' && filterName(expression) === 'default'
  return defaults || test === 'defined' || test === 'undefined' ? (expression.operand as Syntax) : null
}

/** An expression as its author wrote it, as far as it is a name with members. */
export function spell(expression: Syntax): string {
  if (expression.type !== 'MemberExpression') return String(expression.value ?? '…')
  const [object, property] = [spell(expression.object as Syntax), spell(expression.property as Syntax)]
  return expression.computed ? `${object}[${property}]` : `${object}.${property}`
}

export const CONSTANTS: Record<string, boolean | null> = {
  true: true,
  True: true,
  false: false,
  False: false,
  none: null,
  None: null,
}
