import { AppError } from '@/lib/base/errors'
import { parseExactJson } from '@/lib/base/json'

const MOST_LEVELS = 200

/** The parsed JSON, or else the text. */
export function responseValue(text: string): unknown {
  let value: unknown
  try {
    value = parseExactJson(text)
  } catch {
    return text
  }
  if (nestsDeeperThan(MOST_LEVELS, value)) {
    throw new AppError('too-deep', {
      en: `The response is nested deeper than the limit of ${MOST_LEVELS} levels.`,
      zh: `响应的嵌套超过 ${MOST_LEVELS} 层的上限。`,
    })
  }
  return value
}

function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some((each) => nestsDeeperThan(levels - 1, each))
}
