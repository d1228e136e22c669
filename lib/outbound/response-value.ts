import { AppError } from '@/lib/base/errors'

const MOST_LEVELS = 200

/** The parsed JSON, or else the text. */
export function responseValue(text: string): unknown {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    return text
  }
  if (nestsDeeperThan(MOST_LEVELS, value)) {
    throw new AppError('too-large', 'too-deep', {
      en: `The response is nested deeper than the limit of ${MOST_LEVELS} levels.`,
      zh: `响应的嵌套超过 ${MOST_LEVELS} 层的上限。`,
    })
  }
  return /\d{16}|\d[eE]\+?\d{3}/.test(text) ? JSON.parse(quoteHugeNumbers(text)) : value
}

/** A 64-bit id would lose its last digits as a number, and then name another record. */
function quoteHugeNumbers(json: string): string {
  let inString = false
  return json.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString
    if (inString || token === '"') return token
    const fits = /[.eE]/.test(token) ? Number.isFinite(Number(token)) : Number.isSafeInteger(Number(token))
    return fits ? token : `"${token}"`
  })
}

function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some((each) => nestsDeeperThan(levels - 1, each))
}
