import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { isObject } from '@/lib/base/json'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { parseWith, rule } from '@/lib/base/parse-with'
import { translationsSchema } from './translations'

export const FORMAT_VERSION = 1

const id = z
  .string()
  .regex(
    /^[^\p{Cc}\p{Cs}]{1,200}$/u,
    rule({ en: 'must be 1 to 200 printable characters', zh: '须为 1 至 200 个可打印字符' }),
  )

export const positionSchema = z.object({ x: z.number(), y: z.number() })

// Loose throughout: keys that this release does not know survive a round trip.

export const nodeSchema = z.looseObject({
  id,
  type: z.string().nullish(),
  name: z.string().nullish(),
  nameI18n: translationsSchema,
  description: z.string().nullish(),
  position: positionSchema.nullish(),
})

export const edgeSchema = z.looseObject({
  from: id,
  to: id,
  label: z.string().nullish(),
  order: z.int().min(0).nullish(),
  mapping: z.record(z.string(), z.string()).nullish(),
  const: z.record(z.string(), z.unknown()).nullish(),
})

export const INPUT_TYPES = ['text', 'number', 'flag', 'json'] as const

export const inputSchema = z.looseObject({
  key: z.string().min(1),
  type: z.string().optional(),
  label: z.string().optional(),
  required: z.boolean().optional(),
})

export const WORKFLOW_KINDS = ['operational', 'triage', 'content'] as const

export const definitionSchema = z.looseObject({
  formatVersion: z
    .int()
    .max(
      FORMAT_VERSION,
      rule({ en: 'this file was written by a newer release', zh: '该文件由更新的版本写入' }),
    )
    .optional(),
  kind: z.enum(WORKFLOW_KINDS).optional(),
  name: z.string().nullish(),
  nameI18n: translationsSchema,
  description: z.string().nullish(),
  start: z.string(),
  inputs: z.array(inputSchema).optional(),
  nodes: z.array(nodeSchema),
  edges: z.array(edgeSchema),
  metadata: z.record(z.string(), z.unknown()).nullish(),
})

export type Definition = z.infer<typeof definitionSchema>
export type WorkflowNode = z.infer<typeof nodeSchema>
export type WorkflowEdge = z.infer<typeof edgeSchema>
export type DeclaredInput = z.infer<typeof inputSchema>
export type Position = z.infer<typeof positionSchema>

/** Checks the outline of a workflow file. What is wrong inside it is for the validator to list. */
export function readDefinition(file: unknown): Definition {
  if (!isObject(file) || file.start === undefined) {
    throw new AppError('invalid-definition', {
      en: `A workflow is a JSON object with “start”, “nodes” and “edges”. This ${isObject(file) ? 'has no “start”' : 'is not an object'}.`,
      zh: `工作流应是含有“start”“nodes”和“edges”的 JSON 对象，而此内容${isObject(file) ? '缺少“start”' : '不是对象'}。`,
    })
  }
  const filled = { ...file, nodes: file.nodes ?? [], edges: edgesOf(file.edges) }
  if (Array.isArray(filled.nodes)) checkNodeCount(filled.nodes.length)
  parseWith(definitionSchema, filled, 'invalid-definition')
  // The original, not the parser's copy, which would reorder the keys.
  const definition = filled as Definition
  checkSize(definition)
  return definition
}

/** Flocks also writes `from` as `from_`. */
function edgesOf(edges: unknown): unknown {
  if (!Array.isArray(edges)) return edges ?? []
  return edges.map((edge: unknown) => {
    if (!isObject(edge) || 'from' in edge || !('from_' in edge)) return edge
    const { from_: from, ...rest } = edge
    return { from, ...rest }
  })
}

export function checkSize(definition: Definition): void {
  checkNodeCount(definition.nodes.length)
  const bytes = byteLength(JSON.stringify(definition))
  if (bytes > LIMITS.workflowBytes) {
    throw new AppError('workflow-too-large', {
      en: `The workflow takes ${formatBytes(bytes)}; the limit is ${formatBytes(LIMITS.workflowBytes)}.`,
      zh: `工作流大小为 ${formatBytes(bytes)}，上限为 ${formatBytes(LIMITS.workflowBytes)}。`,
    })
  }
  definition.nodes.forEach(checkCodeSize)
}

export function checkNodeCount(count: number): void {
  if (count <= LIMITS.workflowNodes) return
  throw new AppError('workflow-too-large', {
    en: `The workflow has ${count} nodes; the limit is ${LIMITS.workflowNodes}.`,
    zh: `工作流有 ${count} 个节点，上限为 ${LIMITS.workflowNodes} 个。`,
  })
}

export function checkCodeSize({ id, code }: WorkflowNode): void {
  const bytes = typeof code === 'string' ? byteLength(code) : 0
  if (bytes <= LIMITS.nodeCodeBytes) return
  const [size, limit] = [formatBytes(bytes), formatBytes(LIMITS.nodeCodeBytes)]
  throw new AppError('code-too-large', {
    en: `The code of “${id}” takes ${size}; the limit is ${limit}.`,
    zh: `“${id}”的代码大小为 ${size}，上限为 ${limit}。`,
  })
}

function byteLength(text: string): number {
  return new TextEncoder().encode(text).length
}

/** Flocks files leave the type out of Python nodes. */
export function typeOf(node: WorkflowNode): string {
  return node.type ?? 'python'
}

export type JoinMode = 'auto' | 'any' | 'all'

export function joinModeOf({ join }: WorkflowNode): JoinMode {
  if (join === 'any') return 'any'
  return join === true || join === 'all' || join === 'true' || join === 1 ? 'all' : 'auto'
}

/** Looks for a run-time option in each place, and under each spelling, that Flocks accepts. */
export function runtimeOption(definition: Definition, ...names: string[]): unknown {
  const metadata = definition.metadata ?? {}
  return [metadata, metadata.runtime, metadata.runtime_defaults, metadata.runtimeDefaults]
    .filter(isObject)
    .flatMap((place) => names.map((name) => place[name]))
    .find((value) => value != null)
}
