import { parse, tokenize } from '@huggingface/jinja'
import { findFault, type TemplateFault } from './fault'
import { cachedByText, isOverflow, replaceSpans } from './source-text'
import { CONSTANTS, type Syntax, WHOLE_PAYLOAD } from './syntax'
import { scanTags, type Tag } from './tags'

/** A name or a string, and where it is written. */
export interface Word {
  text: string
  start: number
  end: number
}

export interface TemplateRead {
  /** A payload key and its members, as far as they are written out. */
  words: Word[]
  /** The `inputs` of `inputs["key"]`. */
  through: Word | null
  /** Under `is defined` or `default`. */
  guarded: boolean
  /** The template may be filled in without making this read. */
  conditional: boolean
  /** Whether the template has given this name a meaning of its own here. */
  hides(name: string): boolean
}

export interface Template {
  reads: TemplateRead[]
  /** Filters and tests that the engine lacks. */
  lacking: Word[]
  fault: TemplateFault | null
  /** It nests deeper than the stack allows, so nothing is known about it. */
  tooDeep: boolean
}

const names = (text: string): Set<string> => new Set(text.split(' '))
const OPERATORS = names('if else and or not in is')
const GLOBALS = names('range namespace')
const FILTERS = names(
  'abs bool capitalize default dictsort first float get indent int items join keys last length list lower map ' +
    'rejectattr replace reverse safe selectattr sort string title tojson trim unique upper urlencode values',
)
const TESTS = names(
  'boolean callable defined eq equalto even false integer iterable lower mapping none number odd sequence ' +
    'string true undefined upper',
)

/** Whether a template can read this key by its bare name. */
export function isPlainName(key: string): boolean {
  return /^[A-Za-z_]\w*$/.test(key) && !OPERATORS.has(key) && !Object.hasOwn(CONSTANTS, key)
}

export const readTemplate = cachedByText((text): Template => {
  const { tags, rawBlocks } = scanTags(text)
  const unread = (): Template => ({ reads: [], lacking: [], fault: null, tooDeep: false })
  try {
    const blanks = rawBlocks.map((block) => ({ ...block, replacement: ' '.repeat(block.end - block.start) }))
    const { program, words } = parseWithPlaces(replaceSpans(text, blanks), tags)
    const template = unread()
    new Reader(words, template).visit(program, Object.create(null), SURELY)
    return template
  } catch (error) {
    return isOverflow(error) ? { ...unread(), tooDeep: true } : { ...unread(), fault: findFault(tags) }
  }
})

/** The tree has no positions, so each name and string goes into it as a ticket for its `Word`. */
function parseWithPlaces(text: string, tags: Tag[]): { program: Syntax; words: Map<unknown, Word> } {
  const places = tags.flatMap(({ words }) => words)
  const words = new Map<unknown, Word>()
  const tokens = tokenize(text)
  let next = 0
  tokens.forEach((token, index) => {
    if (token.type !== 'Identifier' && token.type !== 'StringLiteral') return
    const { start = 0, end = 0 } = places[next++] ?? {}
    const word = { text: token.value, start, end }
    const before = tokens[index - 1]?.type
    const isOperator = token.type === 'Identifier' && OPERATORS.has(token.value) && before !== 'Dot'
    if (before === 'OpenStatement' || isOperator) return
    token.value = `\0${next}`
    words.set(token.value, word)
  })
  return { program: parse(tokens) as unknown as Syntax, words }
}

type Mode = Pick<TemplateRead, 'guarded' | 'conditional'>
const SURELY: Mode = { guarded: false, conditional: false }
const MAYBE: Mode = { guarded: false, conditional: true }

/** Each bound name, with how many reads came before it was bound. Outer scopes are its prototypes. */
type Scope = Record<string, number>

function within(outer: Scope, ...given: string[]): Scope {
  const scope: Scope = Object.create(outer)
  for (const name of given) scope[name] = 0
  return scope
}

class Reader {
  private readonly words: Map<unknown, Word>
  private readonly template: Template

  constructor(words: Map<unknown, Word>, template: Template) {
    this.words = words
    this.template = template
  }

  visit(part: unknown, bound: Scope, mode: Mode): void {
    if (part instanceof Map || Array.isArray(part)) {
      for (const each of part) this.visit(each, bound, mode)
      return
    }
    if (typeof part !== 'object' || part === null) return
    const node = part as Syntax
    const plain = mode.conditional ? MAYBE : SURELY
    switch (node.type) {
      case 'Identifier':
      case 'MemberExpression':
        this.read(node, bound, mode)
        break
      case 'CallExpression': {
        // The last member of `answer.get(…)` is a method, not a value.
        const callee = node.callee as Syntax
        const [key] = node.args as Syntax[]
        if (key?.type === 'StringLiteral' && this.isPayloadGet(callee))
          this.read({ ...callee, computed: true, property: key }, bound, { ...mode, guarded: true })
        else if (callee.type !== 'Identifier') this.visit(callee.object ?? callee, bound, plain)
        this.visit(node.args, bound, plain)
        break
      }
      case 'FilterExpression':
      case 'FilterStatement': {
        const filter = node.filter as Syntax
        const name = this.known((filter.callee ?? filter) as Syntax, FILTERS)
        this.visit(node.operand ?? node.body, bound, { ...mode, guarded: name === 'default' })
        this.visit(filter.args, bound, plain)
        break
      }
      case 'TestExpression': {
        const name = this.known(node.test as Syntax, TESTS)
        this.visit(node.operand, bound, { ...mode, guarded: name === 'defined' || name === 'undefined' })
        break
      }
      case 'KeywordArgumentExpression':
        this.visit(node.value, bound, plain)
        break
      case 'Set':
        this.visit([node.value, node.body], bound, plain)
        this.bind(node.assignee, bound)
        break
      case 'For': {
        const iterable = node.iterable as Syntax
        const filtered = iterable.type === 'SelectExpression'
        this.visit(filtered ? iterable.lhs : iterable, bound, plain)
        const inner = this.bind(node.loopvar, within(bound, 'loop'))
        this.visit([filtered && iterable.test, node.body], inner, MAYBE)
        this.visit(node.defaultBlock, bound, MAYBE)
        break
      }
      case 'Macro':
      case 'CallStatement': {
        this.visit(node.call, this.bind(node.name, bound), plain)
        const parameters = (node.args ?? node.callerArgs ?? []) as Syntax[]
        const inner = this.bind(parameters, within(bound, 'caller', 'varargs', 'kwargs'))
        this.visit([parameters.filter(({ key }) => key), node.body], inner, MAYBE)
        break
      }
      case 'If':
      case 'Ternary':
      case 'SelectExpression':
        this.visit(node.test ?? node.condition, bound, plain)
        this.visit([node.body, node.alternate, node.trueExpr, node.falseExpr, node.lhs], bound, MAYBE)
        break
      case 'BinaryExpression':
        this.visit(node.left, bound, plain)
        this.visit(
          node.right,
          bound,
          /^(and|or)$/.test(String((node.operator as Syntax).value)) ? MAYBE : plain,
        )
        break
      case 'UnaryExpression':
        this.visit(node.argument, bound, plain)
        break
      default:
        this.visit(Object.values(node), bound, plain)
    }
  }

  private isPayloadGet({ object, property, computed }: Syntax): boolean {
    const nameOf = (part: unknown): string | undefined =>
      (part as Syntax | undefined)?.type === 'Identifier'
        ? this.words.get((part as Syntax).value)?.text
        : undefined
    return !computed && nameOf(object) === WHOLE_PAYLOAD && nameOf(property) === 'get'
  }

  private read(node: Syntax, bound: Scope, mode: Mode): void {
    let words: Word[] = []
    let root = node
    for (; root.type === 'MemberExpression'; root = root.object as Syntax) {
      const property = root.property as Syntax
      const written = !root.computed || property.type === 'StringLiteral'
      const word = written ? this.words.get(property.value) : undefined
      if (word) words.push(word)
      else words = []
      if (!written) this.visit(property, bound, { ...mode, guarded: false })
    }
    words.reverse()
    const name = root.type === 'Identifier' ? this.words.get(root.value) : undefined
    if (root.type !== 'Identifier') this.visit(root, bound, mode)
    if (!name || name.text in bound || GLOBALS.has(name.text) || Object.hasOwn(CONSTANTS, name.text)) return
    const through = name.text === WHOLE_PAYLOAD ? name : null
    if (!through) words.unshift(name)
    const earlierReads = this.template.reads.length
    const hides = (other: string): boolean => (bound[other] ?? Number.POSITIVE_INFINITY) <= earlierReads
    if (words.length > 0)
      this.template.reads.push({
        words,
        through,
        hides,
        guarded: mode.guarded,
        conditional: mode.conditional,
      })
  }

  private bind(target: unknown, bound: Scope): Scope {
    const node = target as Syntax | Syntax[] | undefined
    if (Array.isArray(node)) for (const each of node) this.bind(each, bound)
    else if (node?.type === 'TupleLiteral') this.bind(node.value, bound)
    else if (node?.key) this.bind(node.key, bound)
    else if (node?.type === 'Identifier') {
      const name = this.words.get(node.value)?.text ?? ''
      bound[name] ??= this.template.reads.length
    }
    return bound
  }

  private known(node: Syntax, offered: Set<string>): string | undefined {
    const word = this.words.get(node.value)
    if (word && !offered.has(word.text)) this.template.lacking.push(word)
    return word?.text
  }
}
