import { AppError } from './errors'
import { parseStrictJson } from './strict-json'

const FENCE = /^[ \t\uFEFF]*(?:`{3,}|~{3,}).*/gm

/** A file that a person saved, perhaps from a chat or a wiki, with its Markdown fence and the words around that. */
export function parseJsonFile(text: string, name: string): unknown {
  if (text.trim() === '') {
    throw new AppError('invalid-json', { en: `${name} is empty.`, zh: `${name} 是空文件。` })
  }
  return parseStrictJson(/^\s*\{/.test(text) ? text : (fencedObject(text, name) ?? text), name)
}

/** Blank lines stand in for what is before it, so that a fault has the file's line number. */
function fencedObject(text: string, name: string): string | null {
  const objects: [start: number, end: number][] = []
  let start: number | null = null
  const close = (end: number): void => {
    if (start !== null && /^\s*\{/.test(text.slice(start, end))) objects.push([start, end])
    start = null
  }
  for (const { 0: fence, index } of text.matchAll(FENCE)) {
    if (start === null) start = index + fence.length
    else close(index)
    if (objects.length > 1) break
  }
  close(text.length)
  const [object, another] = objects
  if (another) {
    throw new AppError('invalid-json', {
      en: `${name} has several code blocks of JSON. Keep only the one that you mean.`,
      zh: `${name} 中有多个 JSON 代码块，请只保留需要的那一个。`,
    })
  }
  return object ? text.slice(0, object[0]).replace(/[^\n]+/g, '') + text.slice(...object) : null
}
