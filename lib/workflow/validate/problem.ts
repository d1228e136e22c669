import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import type { Op } from '../edits/ops'

export interface Fix {
  label: string
  labelI18n: Phrase
  ops: Op[]
}

export interface Problem {
  code: string
  severity: 'error' | 'warning'
  nodeId?: string
  /** For a problem that is no one node's: those on which to show it. */
  nodeIds?: string[]
  message: string
  messageI18n: Phrase
  /** The node's top-level key at fault. */
  field?: string
  /** Counts from 1, within the code or template at fault. */
  line?: number
  fix?: Fix
}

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
