import type { Span } from './model'

export interface Sentence extends Span {
  heading: boolean
  /** How far its list item is indented, or `null` outside a list. */
  depth: number | null
  /** It ends with a colon, so what follows may belong to it. */
  introduces: boolean
  /** It is marked up as a heading, and not just taken for one. */
  marked: boolean
  /** Where its line and its paragraph start. */
  line: number
  paragraph: number
  indent: number
  /** Its item's number with the digits left out, such as "0." or "(0)". */
  style: string
}

const NUMBER = String.raw`(?:step ?\d{1,3} ?[:.)-]?|步骤 ?[\d一二三四五六七八九十]{1,3} ?[:.、]?|\d{1,3} ?단계 ?[:.]?|\d{1,3}(?:\.\d{1,2}){0,2}(?:[)、]|\.(?!\d))|\d\.\d(?= )|\((?:\d{1,3}|[a-z一二三四五六七八九十])\)|[a-z가나다라마바][.)](?= )|[一二三四五六七八九十]{1,3}、|[①-⑳])`
const MARKER = new RegExp(
  String.raw`^( *)(?:> ?)?(#{1,6} )?((?:[-*+] |[•·▪●○◦□☐■] ?)(?:\[[ x]\] )?)?(?:\*\*)?(${NUMBER})? *`,
)
const END =
  /(?:[。!?]|(?<!\.)\.{1,6}(?=[ \n\p{Script=Han}]|$)|(?<=[가-힣])\.|…)[ \n]*(?:\d{1,2}[.)、](?!\d)|\(\d{1,2}\))?|(?<=[ ;:,])(?:\d{1,2}\)|\(\d{1,2}\)|[①-⑳])|(?<=[;:] ?)\d{1,2}[.、](?!\d)/gu

interface Line extends Sentence {
  numbered: boolean
}

/** `folded` is what `fold` gives. List markers fall outside the sentences. */
export function splitSentences(folded: string, original: string): Sentence[] {
  const lines = joinWrapped(readLines(folded), folded, original)
  const outermost = lines.find(({ numbered }) => numbered)?.style
  return lines.flatMap((line, index) => {
    const next = lines[index + 1]
    const text = folded.slice(line.start, line.end)
    const overList = next !== undefined && next.depth !== null
    const isTitle =
      overList && line.depth === null && !line.introduces && text.length <= 60 && !/[.。!?,]/.test(text)
    const isPhase =
      overList &&
      line.style === outermost &&
      next.style !== outermost &&
      (next.numbered || line.style === '一、' ? /^(?:\w+|[^\w,。]{1,6})$/ : /^(?:\w+|[^\w,。]{1,2})$/).test(
        text,
      )
    // A numbered heading over plain text is often the step itself.
    if (isTitle || isPhase || (line.heading && (overList || !line.numbered)))
      return [{ ...line, heading: true }]
    return cutAtStops({ ...line, heading: false }, text)
  })
}

function readLines(folded: string): Line[] {
  let paragraph = 0
  return [...folded.matchAll(/^.*$/gm)].flatMap(({ 0: raw, index }) => {
    const text = raw.trimEnd()
    if (text === '') paragraph = index
    const [marker = '', indent = '', hashes, bullet, number] = MARKER.exec(text) ?? []
    if (text.length <= marker.length) return []
    const heading = hashes !== undefined || /^(?:\*\*[^*]+\*\*:?|【[^】]+】|\[[^\]]+\])$/.test(text)
    return {
      start: index + marker.length,
      end: index + text.length,
      heading,
      marked: heading,
      line: index,
      paragraph,
      indent: indent.length,
      depth: !heading && (bullet || number) ? indent.length + (number ? 0 : 1) : null,
      introduces: text.endsWith(':'),
      numbered: number !== undefined,
      style: (number ?? '')
        .replace(/\d+/g, '0')
        .replace(/[一二三四五六七八九十]+/, '一')
        .replace(/[a-z가-힣①-⑳]+/, 'a'),
    }
  })
}

/** Puts together a sentence that an editor or a mail program broke across lines. */
function joinWrapped(lines: Line[], folded: string, original: string): Line[] {
  const joined: Line[] = []
  let width = 0
  for (const line of lines) {
    const last = joined.at(-1)
    const adjacent =
      last &&
      !last.heading &&
      !line.heading &&
      line.depth === null &&
      /^ *\n *$/.test(folded.slice(last.end, line.start))
    const ending = last ? folded.slice(Math.max(last.start, last.end - 12), last.end) : ''
    const unfinished = /(?:[,、]|\b(?:the|an?|and|or|of|to|for|with|from))$/.test(ending)
    const runsOn = width >= 60 && /\w$/.test(ending) && /[a-z]/.test(original.charAt(line.start))
    if (adjacent && (unfinished || runsOn))
      Object.assign(last, { end: line.end, introduces: line.introduces })
    else joined.push(line)
    width = line.end - line.start
  }
  return joined
}

function cutAtStops(line: Sentence, text: string): Sentence[] {
  const sentences: Sentence[] = []
  let from = 0
  for (const { 0: stop, index } of text.matchAll(END)) {
    sentences.push({ ...line, start: line.start + from, end: line.start + index, introduces: false })
    from = index + stop.length
  }
  return [...sentences, { ...line, start: line.start + from }].filter(({ start, end }) => end > start)
}
