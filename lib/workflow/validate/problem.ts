import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'

export interface Problem {
  code: string
  severity: 'error' | 'warning'
  nodeId?: string
  message: string
  messageI18n: Phrase
}

export function error(code: string, nodeId: string | undefined, message: Phrase): Problem {
  return { code, severity: 'error', ...(nodeId && { nodeId }), message: message.en, messageI18n: message }
}

export function warning(code: string, nodeId: string | undefined, message: Phrase): Problem {
  return { ...error(code, nodeId, message), severity: 'warning' }
}

/** A draft may hold errors; publishing and running call this first. */
export function refuseErrors(problems: Problem[]): void {
  const errors = problems.filter(({ severity }) => severity === 'error')
  if (!errors[0]) return
  throw new AppError(
    'invalid',
    errors[0].code,
    {
      en: `The workflow has errors. ${errors.map((each) => each.messageI18n.en).join(' ')}`,
      zh: `工作流存在错误。${errors.map((each) => each.messageI18n.zh).join('')}`,
    },
    { details: { problems } },
  )
}
