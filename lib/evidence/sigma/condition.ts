import { allOf, anyOf, not, type Test, Unsupported } from './logic'
import { splitWildcards, wildcardMatcher } from './wildcards'

/** Far beyond real rules, and short of what overflows the stack. */
const MAX_TOKENS = 500

/** From the least binding to the most: `or`, `and`, `not`, `1 of` and `all of`, brackets. */
export function compileCondition(text: string, names: string[], selection: (name: string) => Test): Test {
  if (text.includes('|')) {
    throw new Unsupported({ en: 'it counts or correlates events', zh: '该规则需要对事件计数或关联' })
  }
  const tokens: string[] = text.match(/[()]|[^\s()]+/g) ?? []
  const shown = text.slice(0, 200)
  const unreadable = (): Unsupported =>
    new Unsupported({ en: `its condition “${shown}” cannot be read`, zh: `无法解析其条件“${shown}”` })
  const take = (word: string): boolean => tokens[0]?.toLowerCase() === word && Boolean(tokens.shift())

  function series(word: string, operand: () => Test): Test[] {
    const tests = [operand()]
    while (take(word)) tests.push(operand())
    return tests
  }

  const either = (): Test => anyOf(series('or', () => allOf(series('and', single))))

  function single(): Test {
    if (take('not')) return not(single())
    if (take('(')) {
      const inner = either()
      if (!take(')')) throw unreadable()
      return inner
    }
    const word = tokens.shift()
    if (word === undefined) throw unreadable()
    if (!take('of')) return selection(named((name) => name === word, word)[0])
    if (!/^(1|any|all)$/i.test(word)) throw unreadable()
    const pattern = tokens.shift() ?? ''
    const fits =
      pattern === 'them' ? (name: string) => name[0] !== '_' : wildcardMatcher(splitWildcards(pattern), true)
    return (/^all$/i.test(word) ? allOf : anyOf)(named(fits, pattern).map(selection))
  }

  function named(fits: (name: string) => boolean, written: string): [string, ...string[]] {
    const [first, ...others] = names.filter(fits)
    if (first !== undefined) return [first, ...others]
    throw new Unsupported({
      en: `its condition names “${written}”, which it does not define`,
      zh: `其条件引用了未定义的“${written}”`,
    })
  }

  if (tokens.length > MAX_TOKENS) throw unreadable()
  const test = either()
  if (tokens.length > 0) throw unreadable()
  return test
}
