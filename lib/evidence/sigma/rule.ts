import { isObject, type JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { objectOf, textOf, textsOf } from '@/lib/base/loose-json'
import { listIds } from '@/lib/evidence/model/ids'
import { compileCondition } from './condition'
import { allOf, anyOf, type Test, Unsupported } from './logic'
import { badValue, compileValues } from './values'

// Sigma 2.1: https://github.com/SigmaHQ/sigma-specification

export type SigmaRule = { title: string; author: string | null } & (
  | { test: Test /** As `fieldName` spells them. */; fields: string[] }
  | { unsupported: Phrase }
)

/** What older rules and other servers call the fields of Sigma's taxonomy. */
const OTHER_NAMES: Record<string, string> = {
  'c-uri': 'cs-uri',
  'c-uri-query': 'cs-uri-query',
  'c-uri-stem': 'cs-uri-stem',
  'c-useragent': 'cs-user-agent',
  'cs-useragent': 'cs-user-agent',
  'cs-referrer': 'cs-referer',
  clientip: 'c-ip',
}

/** `cs(User-Agent)` becomes `cs-user-agent`. */
export function fieldName(written: string): string {
  const name = written.toLowerCase().replace(/\((.*)\)$/, '-$1')
  return Object.hasOwn(OTHER_NAMES, name) ? (OTHER_NAMES[name] ?? name) : name
}

/** Also one part of a rule that was written across several documents. */
export function isSigmaRule(json: JsonObject): boolean {
  return isObject(json.logsource) || isObject(json.detection) || json.action === 'global'
}

export function isForWebServers({ logsource }: JsonObject): boolean {
  return textOf(objectOf(logsource).category)?.toLowerCase() === 'webserver'
}

/** The flaws that its tags or its title name. Older rules write `cve.2021.44228`. */
export function listFlawIds({ tags, title }: JsonObject): string[] {
  return listIds([...textsOf(tags).map((tag) => tag.replaceAll('.', '-')), textOf(title)].join('\n'))
}

export function compileRule(json: JsonObject): SigmaRule {
  const about = {
    title: textOf(json.title) ?? textOf(json.id) ?? 'Sigma',
    author: textsOf([json.author].flat()).join(', ') || null,
  }
  try {
    return { ...about, ...compileDetection(objectOf(json.detection)) }
  } catch (error) {
    if (error instanceof Unsupported) return { ...about, unsupported: error.reason }
    throw error
  }
}

function compileDetection({ condition, timeframe: _, ...selections }: JsonObject): {
  test: Test
  fields: string[]
} {
  const fields = new Set<string>()
  const compiled = new Map<string, Test>()

  function compileItem(item: unknown): Test {
    if (!isObject(item)) return compileValues(null, [], item)
    const lines = Object.entries(item).map(([key, values]) => {
      const [written, ...modifiers] = key.split('|')
      const field = written ? fieldName(written) : null
      if (field) fields.add(field)
      return compileValues(field, modifiers, values)
    })
    if (lines.length === 0) throw badValue('{}')
    return allOf(lines)
  }

  function selection(name: string): Test {
    const items = [selections[name]].flat()
    if (items.length === 0) throw badValue('[]')
    const test = compiled.get(name) ?? anyOf(items.map(compileItem))
    compiled.set(name, test)
    return test
  }

  const conditions = textsOf([condition].flat())
  if (conditions.length === 0) throw new Unsupported({ en: 'it has no condition', zh: '该规则缺少条件' })
  const test = anyOf(conditions.map((text) => compileCondition(text, Object.keys(selections), selection)))
  return { test, fields: [...fields] }
}
