import { textOr } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { type Definition, typeOf, type WorkflowEdge, type WorkflowNode } from './definition'
import type { Form, FormField } from './form'
import { type GateHeading, REVIEWS_HEADING } from './gates'
import { FLOW_TYPES } from './nodes/flow'
import type { NodeType, Setting, SettingKind, ValidNode } from './nodes/node-type'
import { PEOPLE_TYPES } from './nodes/people'
import { WORK_TYPES } from './nodes/work'
import type { Problem } from './validate/problem'

const BUILT_IN_TYPES = { ...PEOPLE_TYPES, ...FLOW_TYPES, ...WORK_TYPES }

export type BuiltInTypes = typeof BUILT_IN_TYPES
export type NodeOf<Name extends keyof BuiltInTypes> = ValidNode<BuiltInTypes[Name]>
/** The icons that the canvas must be able to draw. The last is only for plugins' types. */
export type IconName = BuiltInTypes[keyof BuiltInTypes]['icon'] | 'FileText'

export interface RuleContext {
  definition: Definition
  /** The one candidate that `typed` is a slip for. */
  meant(typed: string, candidates: Iterable<string>): string | null
}

/** What a workflow can be made of, and what is checked in it. A plugin adds to any part, by name. */
export interface Vocabulary {
  /** One with the name of a built-in type takes its place, and so can give it more settings. */
  nodeTypes: Record<string, NodeType & { icon: IconName }>
  /** The validator's further checks. */
  rules: Record<string, (context: RuleContext) => Problem[]>
  /** The gates that a workflow may opt out of. */
  gates: Record<string, GateHeading>
  /** By tool: the members of its result that it may leave out, so that a branch on one is no slip. */
  optionalResults: Record<string, string[]>
  /** By field type: gives the value to store, or throws. */
  fieldReaders: Record<string, (value: unknown) => unknown>
  /** Why a value does not do for a required field. */
  answerRules: Record<string, (form: Form, field: FormField, value: unknown) => Phrase | null>
}

function builtInVocabulary(): Vocabulary {
  return {
    nodeTypes: Object.assign(Object.create(null), BUILT_IN_TYPES),
    rules: {},
    gates: {},
    optionalResults: Object.create(null),
    fieldReaders: {},
    answerRules: {},
  }
}

// Not an argument, since every edit, step and card asks it. On globalThis, since Next.js runs its own
// copy of this module in the server's process.
const shared = globalThis as { paichaVocabulary?: Vocabulary }
shared.paichaVocabulary ??= builtInVocabulary()
export const vocabulary: Readonly<Vocabulary> = shared.paichaVocabulary

export function resetVocabulary(): void {
  Object.assign(vocabulary, builtInVocabulary())
}

/** For the start of a process or a page, before any workflow is read. Adding twice changes nothing. */
export function addVocabulary(...additions: Partial<Vocabulary>[]): void {
  for (const [part, entries] of additions.flatMap(Object.entries))
    Object.assign(vocabulary[part as keyof Vocabulary], entries)
}

export function listGates(): GateHeading[] {
  return [...Object.values(vocabulary.gates), REVIEWS_HEADING]
}

/** `undefined` for a type that this release does not know. */
export function findNodeType(node: WorkflowNode): Vocabulary['nodeTypes'][string] | undefined {
  return vocabulary.nodeTypes[typeOf(node)]
}

export function findSetting(node: WorkflowNode, key: string): Setting | undefined {
  const settings = findNodeType(node)?.settings
  return settings && Object.hasOwn(settings, key) ? settings[key] : undefined
}

/** The keys of the node's settings that are of these kinds. */
export function findSettingKeys(node: WorkflowNode, ...kinds: SettingKind[]): string[] {
  const settings = findNodeType(node)?.settings ?? {}
  return Object.keys(settings).filter((key) => kinds.includes((settings[key] as Setting).kind))
}

/** A setting's text or, where it is left out, its usual value. */
export function settingText(node: WorkflowNode, key: string): string {
  return textOr(node[key], findSetting(node, key)?.usual ?? '')
}

/** A router takes the edges whose label matches a value; every other node takes all of its edges. */
export function isRouter(node: WorkflowNode): boolean {
  const routing = findNodeType(node)?.routing
  return routing === 'input' || routing === 'output'
}

/** A router that decides before it runs, and not on what it writes. */
export function isBranch(node: WorkflowNode): boolean {
  return findNodeType(node)?.routing === 'input'
}

export function isGate(node: WorkflowNode): boolean {
  return findNodeType(node)?.routing === 'verdict'
}

/** Whether the node runs another workflow. */
export function isCall(node: WorkflowNode): boolean {
  return findSetting(node, 'workflow_id') !== undefined
}

export function takesSecrets(node: WorkflowNode): boolean {
  return Object.values(findNodeType(node)?.settings ?? {}).some(({ provides }) => provides === 'secrets')
}

/** On a branch, `error` is a value like any other. */
export function isErrorEdge(edge: WorkflowEdge, source: WorkflowNode): boolean {
  return edge.label === 'error' && !isBranch(source)
}
