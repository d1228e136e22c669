import { SIMPLIFIED } from './words/traditional'

/** Stands in for each character of what must not be split or read for verbs. */
const HIDDEN = '_'

const OPAQUE = new RegExp(
  [
    '```[^`]{0,20000}```',
    '`[^`\\n]{1,500}`',
    String.raw`\b(?:h[tx]{2}ps?|ftp):\/\/[!-~]{0,2000}[\w/=]`,
    ...['""', '“”', '「」', '『』', '《》', '()'].map(
      ([open, close]) => `\\${open}[^\\${open}\\${close}\\n]{1,300}\\${close}`,
    ),
    String.raw`(?<![a-z0-9])'[^'\n]{1,200}'(?![a-z])`,
    String.raw`\b(?:e\.g|i\.e|vs|approx|incl|mr|mrs|ms|dr)\.,?`,
    String.raw`\b(?:etc|inc|ltd|[ap]\.m)\.(?=,)`,
  ].join('|'),
  'g',
)

/** A list's "(1)", which is no aside in brackets. */
const NUMBER_IN_BRACKETS = /^\((?:\d{1,3}|[a-z一二三四五六七八九十])\)$/

/**
 * The text as the grammars read it: lower case, simplified, with plain punctuation, and with quotes,
 * brackets, code and URLs hidden. Every character keeps its place, so offsets hold for the original.
 */
export function fold(text: string): string {
  const plain = text.replace(/[^a-z0-9 \n]/g, foldCharacter)
  return plain.replace(OPAQUE, (found) =>
    NUMBER_IN_BRACKETS.test(found) || (found.length >= plain.trim().length && /^["“「']/.test(found))
      ? found
      : HIDDEN.repeat(found.length),
  )
}

function foldCharacter(character: string, index: number, text: string): string {
  if (character === '\r') return text[index + 1] === '\n' ? ' ' : '\n'
  if (/[\u2028\u2029]/.test(character)) return '\n'
  if (/[\s\u200b]/.test(character)) return ' '
  if (/[‘’]/.test(character)) return "'"
  const narrow = /[！-～]/.test(character) ? String.fromCharCode(character.charCodeAt(0) - 0xfee0) : character
  return /[A-Z]/.test(narrow) ? narrow.toLowerCase() : (SIMPLIFIED.get(narrow) ?? narrow)
}
