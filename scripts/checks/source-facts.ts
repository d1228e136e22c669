import { type Expression, parseSync, Visitor } from 'oxc-parser'

export interface SourceFacts {
  /** Every module named: by import, re-export, `import()`, `require()` or a type, type-only or not. */
  imports: string[]
  /** Uses of the clock or the network through globals, such as "Date.now". */
  effects: string[]
  /** What kept the file from being read in full. */
  faults: string[]
}

const EFFECT =
  /^(Date\.now|performance\.now|process\.(hrtime|uptime)|Temporal\.Now|fetch|setTimeout|setInterval|WebSocket|EventSource|XMLHttpRequest)$/

export function sourceFacts(file: string, text: string): SourceFacts {
  const { program, errors } = parseSync(file, text)
  const facts: SourceFacts = { imports: [], effects: [], faults: errors.map(({ message }) => message) }

  function addImport(source: Expression): void {
    if (source.type === 'Literal') facts.imports.push(String(source.value))
    // The fixed start of `../messages/${language}.json` is enough to tell its module.
    else if (source.type === 'TemplateLiteral' && /^(\.|@\/)/.test(source.quasis[0]?.value.raw ?? '')) {
      facts.imports.push(source.quasis.map(({ value }) => value.raw).join('*'))
    } else facts.faults.push('imports a computed name')
  }
  function addEffect(expression: Expression): void {
    const name = dottedName(expression)
    if (EFFECT.test(name)) facts.effects.push(name)
  }

  new Visitor({
    ImportDeclaration: ({ source }) => addImport(source),
    ExportAllDeclaration: ({ source }) => addImport(source),
    ExportNamedDeclaration: ({ source }) => void (source && addImport(source)),
    ImportExpression: ({ source }) => addImport(source),
    TSImportType: ({ source }) => addImport(source),
    MemberExpression: addEffect,
    CallExpression: ({ callee, arguments: [first] }) => {
      if (callee.type === 'Identifier') addEffect(callee)
      if (dottedName(callee) === 'Date') facts.effects.push('Date()')
      if (dottedName(callee) === 'require' && first && first.type !== 'SpreadElement') addImport(first)
    },
    NewExpression: ({ callee, arguments: args }) => {
      if (callee.type === 'Identifier') addEffect(callee)
      if (dottedName(callee) === 'Date' && args.length === 0) facts.effects.push('new Date()')
    },
  }).visit(program)
  return facts
}

/** "Date.now" for `Date.now` and `globalThis.Date.now`; empty for anything but a plain chain of names. */
function dottedName(node: Expression): string {
  if (node.type === 'Identifier') return node.name
  if (node.type !== 'MemberExpression' || node.computed) return ''
  return `${dottedName(node.object)}.${node.property.name}`.replace(/^(globalThis|window|global)\./, '')
}
