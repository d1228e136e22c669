import type { Statement } from './gather'
import type { Found } from './reading'

export function found(value: string | null | undefined, passage: string): Found[] {
  return value ? [{ value, passage }] : []
}

export function quote({ text, entry }: Statement): Found {
  return { value: text, passage: entry.passage.length > 200 ? text : entry.passage }
}

export function distinct(list: Found[]): Found[] {
  return [...new Map(list.map((each) => [each.value.toLowerCase().replaceAll(' ', ''), each])).values()]
}
