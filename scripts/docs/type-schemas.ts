import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import {
  API,
  type Checker,
  SymbolFlags,
  type Type,
  TypeFlags,
  type Symbol as TypeSymbol,
} from 'typescript/sync'
import type { JsonObject } from '@/lib/base/json'

/** Schemas keep the names that release 0.1.0 gave them, since generated clients use those. */
const PUBLIC_NAMES: Record<string, string> = {
  ErrorReply: 'Error',
  StoredWorkflow: 'Workflow',
  TriggerView: 'Trigger',
  SecretSummary: 'Secret',
}

/** A type cannot say that a number is whole or a string a time, so these members are known by name. */
const WHOLE_NUMBERS =
  /^(revision|publishedRevision|version|pass|total|size|checked|queued|contextWindow|outputLimit|compactAt)$/
const TIMES = /^(created|finished|wake|due|expires|updated|lastFired)At$/

export interface TypeSchemas {
  /** For each member of the type. */
  members: Record<string, JsonObject>
  /** The named types that those refer to, as `#/components/schemas/NAME`. */
  named: Record<string, JsonObject>
}

/** Asks the compiler for a type that `file` exports, and describes what `JSON.stringify` makes of its members. */
export function readTypeSchemas(root: string, file: string, typeName: string): TypeSchemas {
  const api = new API({ cwd: root })
  try {
    const config = path.join(root, 'tsconfig.json')
    const checker = api.createSnapshot({ openProjects: [config] }).getConfiguredProject(config)?.checker
    if (!checker) throw new Error(`${config} did not open.`)
    return describeMembers(
      checker,
      findExportedType(checker, file, typeName),
      findInferredNames(checker, root),
    )
  } finally {
    api.close()
  }
}

/** By type id. The compiler forgets the name of `type Host = z.infer<…>`, so it is read from the source. */
function findInferredNames(checker: Checker, root: string): Map<number, string> {
  const names = new Map<number, string>()
  const files = readdirSync(path.join(root, 'lib'), { recursive: true, encoding: 'utf8' })
  for (const name of files.filter((each) => /(?<!\.test)\.ts$/.test(each)).sort()) {
    const file = path.join(root, 'lib', name)
    for (const [, alias = ''] of readFileSync(file, 'utf8').matchAll(
      /^export type (\w+) = z\.(?:infer|output)</gm,
    )) {
      const type = findExportedType(checker, file, alias)
      if (type.isObjectType() || type.isUnionType()) names.set(type.id, alias)
    }
  }
  return names
}

function findExportedType(checker: Checker, file: string, name: string): Type {
  const module = checker.getSymbolOfSourceFile(file)
  const exported = module && checker.getMemberInModuleExports(module, name)
  if (!exported) throw new Error(`${file} does not export the type ${name}.`)
  return checker.getDeclaredTypeOfSymbol(exported)
}

function describeMembers(checker: Checker, whole: Type, inferred: Map<number, string>): TypeSchemas {
  const names = new Map<number, string>()
  const named: Record<string, JsonObject> = {}

  function describe(type: Type, member = ''): JsonObject {
    const declared = inferred.get(type.id) ?? namingSymbol(type)?.name
    if (!declared) return spellOut(type, member)
    let name = names.get(type.id)
    if (!name) {
      name = PUBLIC_NAMES[declared] ?? declared
      while (name in named) name = name.replace(/\d*$/, (count) => String(Number(count || 1) + 1))
      // Taken before the members are read, which may lead back to this type.
      names.set(type.id, name)
      named[name] = {}
      named[name] = spellOut(type, '')
    }
    return { $ref: `#/components/schemas/${name}` }
  }

  function spellOut(type: Type, member: string): JsonObject {
    if (type.isErrorType()) throw new Error(`The type of “${member}” does not compile. Run tsc.`)
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return {}
    if (type.flags & TypeFlags.Never) return { not: {} }
    if (type.flags & TypeFlags.Null) return { type: 'null' }
    if (type.isUnionType()) return describeUnion(type.getTypes(), member)
    if (type.isLiteralType()) return { type: typeof type.value, const: type.value }
    if (type.flags & TypeFlags.StringLike)
      return { type: 'string', ...(TIMES.test(member) && { format: 'date-time' }) }
    if (type.flags & TypeFlags.NumberLike) return { type: WHOLE_NUMBERS.test(member) ? 'integer' : 'number' }
    if (type.getSymbol()?.name === 'Date') return { type: 'string', format: 'date-time' }
    if (type.isTypeReference() && checker.isArrayLikeType(type))
      return { type: 'array', items: describeUnion(checker.getTypeArguments(type), '') }
    if (type.isObjectType() || type.isIntersectionType() || type.flags & TypeFlags.NonPrimitive)
      return describeObject(type)
    throw new Error(`“${member}” is ${checker.typeToString(type)}, which JSON cannot hold.`)
  }

  /** Sorted, because the compiler's order changes with unrelated edits. */
  function describeUnion(types: readonly Type[], member: string): JsonObject {
    const present = types.filter(({ flags }) => !(flags & TypeFlags.Undefined))
    const values = present.flatMap((type) => (type.isLiteralType() ? [type.value] : []))
    const schemas = present.filter((type) => !type.isLiteralType()).map((type) => describe(type, member))
    for (const [type = '', group = []] of Object.entries(groupByType(values))) {
      const isAnyBoolean = type === 'boolean' && group.length === 2
      schemas.push(isAnyBoolean ? { type } : { type, enum: group.toSorted() })
    }
    const distinct = [...new Set(schemas.map((schema) => JSON.stringify(schema)))].sort()
    const [first = { not: {} }, ...more]: JsonObject[] = distinct.map((text) => JSON.parse(text))
    return more.length === 0 ? first : { anyOf: [first, ...more] }
  }

  function describeObject(type: Type): JsonObject {
    const properties: JsonObject = {}
    const required: string[] = []
    for (const symbol of type.getProperties()) {
      const held = checker.getTypeOfSymbol(symbol)
      if (held.flags & TypeFlags.Undefined) continue
      const description = symbol.getDocumentationComment(checker).replace(/\s+/g, ' ')
      const present = checker.getNonMissingTypeOfSymbol(symbol)
      properties[symbol.name] = { ...describe(present, symbol.name), ...(description && { description }) }
      if (
        !(symbol.flags & SymbolFlags.Optional) &&
        !checker.isTypeAssignableTo(checker.getUndefinedType(), held)
      )
        required.push(symbol.name)
    }
    const others = type.getStringIndexType() ?? type.getNumberIndexType()
    return {
      type: 'object',
      ...(Object.keys(properties).length > 0 && { properties }),
      ...(required.length > 0 && { required }),
      ...(others && { additionalProperties: describe(others) }),
    }
  }

  const members = whole.getProperties().toSorted((a, b) => (a.name < b.name ? -1 : 1))
  return {
    members: Object.fromEntries(
      members.map((each) => [each.name, describe(checker.getTypeOfSymbol(each), each.name)]),
    ),
    named,
  }
}

/** The interface or alias that names a type, unless it is generic or built in. */
function namingSymbol(type: Type): TypeSymbol | undefined {
  const alias = type.getAliasSymbol()
  if (alias) return type.getAliasTypeArguments().length === 0 ? alias : undefined
  const symbol = type.isClassOrInterface() ? type.getSymbol() : undefined
  return symbol?.name === 'Date' ? undefined : symbol
}

function groupByType(values: unknown[]): Record<string, unknown[]> {
  const groups: Record<string, unknown[]> = {}
  for (const value of values) groups[typeof value] = [...(groups[typeof value] ?? []), value]
  return groups
}
