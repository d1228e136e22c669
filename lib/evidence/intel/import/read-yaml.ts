import { messageOf } from '@/lib/base/errors'
import { listOf } from '@/lib/base/loose-json'
import { type Foreign, type Item, problemAt } from './item'
import { readValue } from './read-json'
import { tooDeep } from './split-json'
import { splitBefore } from './split-text'

const MAX_DOCUMENT = 4 * 1024 * 1024

export function isOsvYaml(head: string): boolean {
  return (
    /^(- | {2})?"?id"?: +["']?\w+-/m.test(head) &&
    /^(- | {2})?"?(modified|affected|schema_version)"?:/m.test(head)
  )
}

export async function* readYaml(chunks: AsyncIterable<string>): AsyncGenerator<Item | Foreign> {
  const { parse } = await import('yaml')
  const items: Item[] = []
  let [line, record, isOurs] = [1, 0, false]
  let damage: Item | undefined
  for await (const text of splitBefore(chunks, /\n---\s/, MAX_DOCUMENT)) {
    try {
      if (/[[{](?:[^[\]{}]{0,9}[[{]){100}|(?:- ){100}/.test(text)) throw tooDeep()
      // Every scalar stays text, or the version 2.10 would become 2.1.
      const value: unknown = parse(text, { schema: 'failsafe', customTags: ['null'], logLevel: 'error' })
      for (const each of listOf(value || null)) {
        const read = readValue(each, ++record, line)
        isOurs ||= read.isKnown
        items.push(...read.items)
      }
    } catch (error) {
      const [cause] = messageOf(error).split(/:?\n/)
      damage = problemAt(++record, line, {
        en: `This is not usable YAML: ${cause}`,
        zh: `不是可用的 YAML：${cause}`,
      })
      items.push(damage)
    }
    if (isOurs) yield* items.splice(0)
    line += text.split('\n').length - 1
  }
  if (!isOurs) yield { kind: 'foreign', damage }
}
