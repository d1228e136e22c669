import { type AnyNode, type Expression, type Pattern, type PrivateIdentifier, parse } from 'acorn'
import { literal, type Span, SyntaxFault, type Tree, tree } from './tree'

const CAUSES: [RegExp, string][] = [
  [/^Unexpected character (.*)/, '此处不能使用字符 $1'],
  [/^Unexpected token.*/, '此处有多余或缺失的符号'],
  [/^Unterminated string.*/, '字符串缺少结束引号'],
  [/^Unterminated template.*/, '模板字符串没有结束'],
  [/^Unterminated comment/, '注释没有结束'],
  [/^(?:Unterminated|Invalid) regular expression.*/, '正则表达式有误'],
  [/^Identifier (.*) has already been declared/, '$1 已经声明过'],
  [/^Assigning to rvalue/, '不能给此表达式赋值'],
  [/^Unsyntactic (\w+)/, '“$1”不在循环内'],
  [/^Missing catch or finally.*/, '“try”之后需要“catch”或“finally”'],
  [/^'import' and 'export'.*/, '不能使用 import 和 export'],
]

/** Reads the body of an async function, or throws a `SyntaxFault`. */
export function parseJavaScript(source: string): Tree {
  try {
    const options = { allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true }
    return convert(parse(source, { ecmaVersion: 'latest', ...options }))
  } catch (error) {
    if (!(error instanceof SyntaxError && 'pos' in error)) throw error
    const cause = error.message.replace(/ \(\d+:\d+\)$/, '')
    if (cause.includes('stack space')) throw new RangeError(cause)
    const end = source.trimEnd().length
    if (Number(error.pos) >= end)
      throw new SyntaxFault(end, { en: 'the code ends too early', zh: '代码不完整' })
    const known = CAUSES.find(([pattern]) => pattern.test(cause))
    const english = cause.charAt(0).toLowerCase() + cause.slice(1)
    throw new SyntaxFault(Number(error.pos), { en: english, zh: known ? cause.replace(...known) : cause })
  }
}

function convert(node: AnyNode): Tree {
  switch (node.type) {
    case 'Identifier':
      return node.name === 'undefined' ? literal(null) : tree('name', [], node.name)
    case 'Literal':
      if (node.regex || node.bigint) return tree('other')
      return literal(node.value as string, span(node, 'quoted'))
    case 'TemplateLiteral':
      if (node.expressions.length > 0) return tree('other', children(node))
      return literal(node.quasis[0]?.value.cooked ?? '', span(node, 'quoted'))
    case 'ChainExpression':
    case 'ExpressionStatement':
      return convert(node.expression)
    case 'MemberExpression':
      return tree('index', [
        convert(node.object),
        key(node.property, node.computed, node.optional ? 'optional-dot' : 'dot'),
      ])
    case 'CallExpression':
      return tree('call', [node.callee, ...node.arguments].map(convert))
    case 'Property':
      return tree('entry', [
        key(node.key, node.computed, node.shorthand ? 'shorthand' : 'property'),
        convert(node.value),
      ])
    case 'ObjectExpression':
    case 'ObjectPattern':
      return tree('dict', children(node))
    case 'ArrayExpression':
    case 'ArrayPattern':
      return tree('list', children(node))
    case 'SpreadElement':
    case 'RestElement':
      return tree('spread', children(node))
    case 'LogicalExpression':
      return tree(node.operator === '&&' ? 'conditional' : 'or', children(node))
    case 'UnaryExpression':
      if (node.operator === 'delete') return tree('assign', [convert(node.argument), tree('other')], 'del')
      return tree(node.operator === '!' ? 'not' : 'other', children(node))
    case 'UpdateExpression':
      return tree('assign', [convert(node.argument), tree('other')], '+=')
    case 'BinaryExpression': {
      if (!/^(in|[=!]==?)$/.test(node.operator)) return tree('other', children(node))
      const compared = tree('compare', children(node), node.operator === 'in' ? 'in' : '==')
      return node.operator.startsWith('!') ? tree('not', [compared]) : compared
    }
    case 'IfStatement':
    case 'ConditionalExpression':
      return tree('choice', [
        convert(node.test),
        convert(node.consequent),
        node.alternate ? convert(node.alternate) : tree('block'),
      ])
    case 'AssignmentExpression':
      return tree('assign', children(node), node.operator)
    case 'AssignmentPattern':
      return tree('assign', children(node), 'default')
    case 'VariableDeclarator':
      return tree('assign', [convert(node.id), node.init ? convert(node.init) : tree('other')], '=')
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return { ...scope(node, node.params), value: 'function' }
    case 'CatchClause':
      return scope(node, node.param ? [node.param] : [])
    case 'BlockStatement':
      return scope(node, node.body.flatMap(declared))
    case 'ForStatement':
      return scope(node, declared(node.init))
    case 'ForInStatement':
    case 'ForOfStatement':
      return scope(node, declared(node.left))
    case 'SwitchStatement':
    case 'WhileStatement':
      return tree('conditional', children(node))
    case 'TryStatement':
      return tree('try', children(node))
    case 'ThrowStatement':
      return tree('raise', children(node))
    case 'ReturnStatement':
      return tree('return', children(node))
    default:
      return tree(
        node.type === 'Program' || node.type === 'VariableDeclaration' ? 'block' : 'other',
        children(node),
      )
  }
}

function children(node: AnyNode): Tree[] {
  const found: Tree[] = []
  for (const member of Object.values(node)) {
    if (typeof member !== 'object') continue
    for (const child of Array.isArray(member) ? member : [member]) if (child?.type) found.push(convert(child))
  }
  return found
}

function span({ start, end }: AnyNode, form: Span['form']): Span {
  return { start, end, form }
}

function key(node: Expression | PrivateIdentifier, computed: boolean, form: Span['form']): Tree {
  return !computed && node.type === 'Identifier' ? literal(node.name, span(node, form)) : convert(node)
}

function declared(node: AnyNode | null | undefined): Pattern[] {
  return node?.type === 'VariableDeclaration' ? node.declarations.map(({ id }) => id) : []
}

function scope(node: AnyNode, patterns: Pattern[]): Tree {
  return { ...tree('scope', children(node)), names: new Set(patterns.flatMap(boundNames)) }
}

function boundNames(node: AnyNode | null): string[] {
  switch (node?.type) {
    case 'Identifier':
      return [node.name]
    case 'ObjectPattern':
      return node.properties.flatMap(boundNames)
    case 'ArrayPattern':
      return node.elements.flatMap(boundNames)
    case 'Property':
      return boundNames(node.value)
    case 'AssignmentPattern':
      return boundNames(node.left)
    case 'RestElement':
      return boundNames(node.argument)
    default:
      return []
  }
}
