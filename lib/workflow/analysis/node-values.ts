import { isObject, textOr } from '@/lib/base/json'
import type { WorkflowNode } from '../definition'
import { isOptional, pathParts, withoutMark } from '../path'
import { readTemplate } from '../template/read-template'
import { lineAt } from '../template/source-text'
import { findNodeType, findSetting, findSettingKeys, isBranch, settingText } from '../vocabulary'
import { cachedByNode } from './node-cache'
import { codeOf, languageOf, templatesOf } from './node-texts'

export interface Read {
  path: string[]
  /** The node's setting that makes the read. */
  field: string
  /** The code or template, and the place in it. */
  source?: { text: string; offset: number }
  /** A missing value would not fail the step. */
  guarded: boolean
  /** The step may finish without making the read. */
  conditional: boolean
}

export interface Writes {
  keys: Set<string>
  /** The node may also write keys that cannot be told without running it. */
  open: boolean
}

export function selectKeyOf(node: WorkflowNode): string {
  return settingText(node, 'select_key')
}

export const DEFAULT_NAMESPACE_KEY = '__by_source__'

export function namespaceKeyOf(node: WorkflowNode): string | null {
  if (node.join_mode !== 'namespace') return null
  return typeof node.join_namespace_key === 'string' ? node.join_namespace_key : DEFAULT_NAMESPACE_KEY
}

export const writesOf = cachedByNode((node): Writes => {
  const [type, code] = [findNodeType(node), codeOf(node)]
  const { writes = [] } = type ?? {}
  const values = isObject(node.values) ? node.values : {}
  const keys = new Set([
    ...findSettingKeys(node, 'output-key').map((key) => settingText(node, key)),
    ...(writes === 'own-id' ? [node.id] : writes === 'values' ? Object.keys(values) : writes),
    ...(code?.writes.keys() ?? []),
  ])
  return { keys, open: code ? code.open : !type || languageOf(node) !== null }
})

/** What a node reads from its input, as far as it is written out. */
export const readsOf = cachedByNode((node): Read[] => {
  const reads: Read[] = []
  for (const { text, field } of templatesOf(node)) {
    for (const { words, guarded, conditional } of readTemplate(text).reads) {
      if (words[0]?.text === findSetting(node, field)?.provides) continue
      const source = { text, offset: words[0]?.start ?? 0 }
      reads.push({ path: words.map((word) => word.text), field, source, guarded, conditional })
    }
  }
  const code = codeOf(node)
  for (const { path, spans, guarded, conditional } of code?.reads ?? []) {
    const source = { text: node.code as string, offset: spans[0]?.start ?? 0 }
    reads.push({ path, field: 'code', source, guarded, conditional })
  }
  // A `logic` node routes on what its own code writes.
  reads.push(...listPathReads(node).filter(({ field }) => field !== 'select_key' || isBranch(node)))
  return reads.filter(({ path }) => path.length > 0)
})

/** What the settings that hold paths read. An empty path is the whole payload. */
export function listPathReads(node: WorkflowNode): Read[] {
  return findSettingKeys(node, 'selector', 'path', 'paths').flatMap((key) => {
    const [kind, value] = [findSetting(node, key)?.kind, node[key]]
    if (kind === 'selector') return mappedRead(settingText(node, key), key)
    if (kind === 'path') return pathRead(settingText(node, key) || '$', key, false)
    return isObject(value) ? Object.values(value).map((path) => mappedRead(textOr(path, '$'), key)) : []
  })
}

/** Whether a node that runs another workflow passes it only some values. */
export function mapsInputs({ inputs_mapping: mapping }: WorkflowNode): boolean {
  return isObject(mapping) && Object.keys(mapping).length > 0
}

/** The secrets that a node's templates name. */
export function secretsOf(node: WorkflowNode): { name: string; field: string }[] {
  const templates = templatesOf(node).filter(({ field }) => findSetting(node, field)?.provides === 'secrets')
  return templates.flatMap(({ text, field }) =>
    readTemplate(text).reads.flatMap(({ words: [root, name] }) =>
      root?.text === 'secrets' && name ? { name: name.text, field } : [],
    ),
  )
}

export function pathRead(path: string, field: string, guarded: boolean): Read {
  return { path: pathParts(path), field, guarded, conditional: false }
}

export function mappedRead(path: string, field: string): Read {
  return pathRead(withoutMark(path), field, isOptional(path))
}

export function placeOf({ field, source }: Pick<Read, 'field' | 'source'>): { field: string; line?: number } {
  return { field, line: source && lineAt(source.text, source.offset) }
}
