import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'
import { type Op, opSchema } from '../edits/ops'

const problemFixSchema = z.object({ label: z.string(), labelI18n: phraseSchema, ops: z.array(opSchema) })
export type Fix = z.infer<typeof problemFixSchema>

export const problemSchema = z.object({
  code: z.string(),
  severity: z.enum(['error', 'warning']),
  nodeId: z.string().optional(),
  /** For a problem that is no one node's: those on which to show it. */
  nodeIds: z.array(z.string()).optional(),
  message: z.string(),
  messageI18n: phraseSchema,
  /** The node's top-level key at fault. */
  field: z.string().optional(),
  /** Counts from 1, within the code or template at fault. */
  line: z.number().optional(),
  fix: problemFixSchema.optional(),
})
export type Problem = z.infer<typeof problemSchema>

type Details = Pick<Problem, 'nodeIds' | 'field' | 'line' | 'fix'>

export function error(
  code: string,
  nodeId: string | undefined,
  message: Phrase,
  { nodeIds, field, line, fix }: Details = {},
): Problem {
  return {
    code,
    severity: 'error',
    ...(nodeId && { nodeId }),
    ...(nodeIds && { nodeIds }),
    message: message.en,
    messageI18n: message,
    ...(field && { field }),
    ...(line && { line }),
    ...(fix && { fix }),
  }
}

export function warning(
  code: string,
  nodeId: string | undefined,
  message: Phrase,
  details?: Details,
): Problem {
  return { ...error(code, nodeId, message, details), severity: 'warning' }
}

export function nodesOf({ nodeId, nodeIds = [] }: Problem): string[] {
  return nodeId === undefined ? nodeIds : [nodeId]
}

export function fixWith(label: Phrase, ops: Op[]): Fix {
  return { label: label.en, labelI18n: label, ops }
}

const MOST_NAMES = 12

export function quoted(names: string[]): Phrase {
  const each = names.slice(0, MOST_NAMES).map((name) => `“${name}”`)
  const more = names.length - each.length
  return {
    en: each.join(', ') + (more > 0 ? ` and ${more} more` : ''),
    zh: each.join('、') + (more > 0 ? `等 ${names.length} 项` : ''),
  }
}

/** A draft may hold errors; publishing and running call this first. */
export function refuseErrors(problems: Problem[]): void {
  const errors = problems.filter(({ severity }) => severity === 'error')
  if (!errors[0]) return
  throw new AppError(
    // The validator's codes are a list of their own.
    errors[0].code as ErrorCode,
    {
      en: `The workflow has errors. ${errors.map((each) => each.messageI18n.en).join(' ')}`,
      zh: `工作流存在错误。${errors.map((each) => each.messageI18n.zh).join('')}`,
    },
    { kind: 'invalid', details: { problems } },
  )
}
