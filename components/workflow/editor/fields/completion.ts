import type { AvailableValue } from '@/lib/workflow/analysis/values-at'
import { isPlainName } from '@/lib/workflow/template/read-template'

export type Syntax = 'template' | 'path' | 'python' | 'javascript' | 'json' | 'text'

export interface Suggestions {
  /** How many characters before the caret a choice replaces. */
  typed: number
  values: AvailableValue[]
}

const NAME = /[\p{L}\p{N}_.]*$/u
const PATH_ARGUMENT = /\bget_?[pP]ath\((?:inputs,\s*)?["']([^"'\n]*)$/
const KEY_ARGUMENT = /\binputs(?:\[|\.get\()["']([^"'\n]*)$/
const MEMBER = /\binputs\.([\p{L}\p{N}_.]*)$/u
const COMPARISON = /([\p{L}\p{N}_.]+)\s*[=!]=\s*["']([^"']*)$/u

/** What may be typed after `before`, or `null` where no value belongs. */
export function suggest(syntax: Syntax, before: string, values: AvailableValue[]): Suggestions | null {
  const offer = (typed: string | undefined, among = values): Suggestions | null =>
    typed === undefined ? null : { typed: typed.length, values: among }
  if (syntax === 'path') return offer(before)
  if (syntax === 'json' || syntax === 'text') return null
  if (syntax === 'template') {
    const lastOf = (...signs: string[]): number => Math.max(...signs.map((sign) => before.lastIndexOf(sign)))
    if (lastOf('{{', '{%') <= lastOf('}}', '%}')) return null
    const expression = before.slice(lastOf('{{', '{%'))
    const [, compared, typed] = COMPARISON.exec(expression) ?? []
    const spelled = values.map((value) => ({ ...value, path: inTemplate(value.path) }))
    if (compared === undefined)
      return /\|\s*\w*$/.test(expression) ? null : offer(NAME.exec(expression)?.[0], spelled)
    const options = values.find(({ path }) => path === compared)?.options ?? []
    return offer(
      typed,
      options.map((path) => ({ path, from: null })),
    )
  }
  return (
    offer(PATH_ARGUMENT.exec(before)?.[1]) ??
    offer(
      KEY_ARGUMENT.exec(before)?.[1],
      values.filter(({ path }) => !path.includes('.')),
    ) ??
    (syntax === 'javascript' ? offer(MEMBER.exec(before)?.[1]) : null)
  )
}

/** Written bare, a key such as `ask-6` would be a subtraction. */
function inTemplate(path: string): string {
  const member = (key: string, first: boolean): string =>
    isPlainName(key) ? `${first ? '' : '.'}${key}` : `${first ? 'inputs' : ''}[${JSON.stringify(key)}]`
  return path
    .split('.')
    .map((key, index) => member(key, index === 0))
    .join('')
}
