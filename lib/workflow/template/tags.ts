import type { Replacement } from './source-text'

/** A `{{ … }}` or `{% … %}`, or a comment that is never closed. The library's tokens have no positions. */
export interface Tag {
  start: number
  end: number
  /** What stands between the delimiters, without whitespace control. */
  content: string
  opener: '{{' | '{%' | '{#'
  closed: boolean
  /** Its names and strings, in order. */
  words: { start: number; end: number }[]
}

const RAW_START = /\{%([-+]?)\s*raw\s*(-?)%\}/y
const RAW_END = /\{%([-+]?)\s*endraw\s*(?:(-)|\+)?%\}/g
/** The library drops these before it reads anything else. */
const GENERATION = /^\s*(end)?generation\s*$/

/** Each raw block comes with an expression that prints its text. */
export function scanTags(text: string): { tags: Tag[]; rawBlocks: Replacement[] } {
  const [tags, rawBlocks]: [Tag[], Replacement[]] = [[], []]
  const opening = /\{[{%#]/g
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [opener, start] = [match[0] as Tag['opener'], match.index]
    const raw = readRawBlock(text, start)
    const commentEnd = opener === '{#' ? text.indexOf('#}', start + 2) : -1
    if (raw === 'unclosed' || (opener === '{#' && commentEnd < 0)) {
      const content = raw ? 'raw' : ''
      tags.push({ start, end: text.length, content, opener, closed: Boolean(raw), words: [] })
      break
    }
    if (raw) rawBlocks.push(raw)
    const tag = raw || opener === '{#' ? null : readTag(text, start, opener)
    if (tag && !(opener === '{%' && GENERATION.test(tag.content))) tags.push(tag)
    opening.lastIndex = (raw ?? tag)?.end ?? commentEnd + 2
  }
  return { tags, rawBlocks }
}

function readTag(text: string, start: number, opener: Tag['opener']): Tag {
  const piece = /["']|\d+|\w+|%\}|[{}]/g
  const words: Tag['words'] = []
  let depth = 0
  piece.lastIndex = start + 2
  for (let match = piece.exec(text); match; match = piece.exec(text)) {
    const [found, at] = [match[0], match.index]
    if (found === '%}' || (found === '}' && depth <= 0 && text[at + 1] === '}')) {
      const content = text.slice(start + 2, at).replace(/^-|-$/g, '')
      return { start, end: at + 2, content, opener, closed: (found === '%}') === (opener === '{%'), words }
    }
    if (found === '"' || found === "'") piece.lastIndex = endOfString(text, at)
    if (found === '{' || found === '}') depth += found === '{' ? 1 : -1
    else if (!/^\d/.test(found)) words.push({ start: at, end: piece.lastIndex })
  }
  return { start, end: text.length, content: text.slice(start + 2), opener, closed: false, words }
}

function endOfString(text: string, start: number): number {
  let at = start + 1
  while (at < text.length && text[at] !== text[start]) at += text[at] === '\\' ? 2 : 1
  return Math.min(at + 1, text.length)
}

function readRawBlock(text: string, start: number): Replacement | 'unclosed' | null {
  RAW_START.lastIndex = start
  const head = RAW_START.exec(text)
  if (!head) return null
  RAW_END.lastIndex = RAW_START.lastIndex
  const tail = RAW_END.exec(text)
  if (!tail) return 'unclosed'
  let body = text.slice(RAW_START.lastIndex, tail.index)
  if (head[2]) body = body.trimStart()
  if (tail[1] === '-') body = body.trimEnd()
  const replacement = `{{${head[1] === '-' ? '-' : ''} ${quoteForTemplate(body)} ${tail[2] ?? ''}}}`
  return { start, end: RAW_END.lastIndex, replacement }
}

export function quoteForTemplate(text: string, quote = '"'): string {
  return quote + text.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`) + quote
}
