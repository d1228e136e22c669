import { AppError } from './errors'
import { parseJson } from './json'
import { checkJsonSize } from './json-size'

/** For JSON that people write. `JSON.parse` would let a repeated key drop the first value unseen. */
export function parseStrictJson(text: string, source: string): unknown {
  checkJsonSize(text, source)
  const value = parseJson(text, source)
  const levels: Set<string>[] = []
  let [start, end, line] = [0, 0, 1]
  for (let at = 0; at < text.length; at++) {
    const sign = text[at]
    if (sign === '"') {
      start = at++
      while (text[at] !== '"') at += text[at] === '\\' ? 2 : 1
      end = at + 1
    } else if (sign === ':') {
      const key: string = JSON.parse(text.slice(start, end))
      if (levels.at(-1)?.has(key)) throw repeatedKey(source, key, line)
      levels.at(-1)?.add(key)
    } else if (sign === '{' || sign === '[') levels.push(new Set())
    else if (sign === '}' || sign === ']') levels.pop()
    else if (sign === '\n') line++
  }
  return value
}

function repeatedKey(source: string, key: string, line: number): AppError {
  return new AppError('invalid-json', {
    en: `${source} has “${key}” twice in one object (line ${line}). Keep one.`,
    zh: `${source} 的同一对象中“${key}”出现了两次（第 ${line} 行），请只保留一个。`,
  })
}
