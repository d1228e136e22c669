import type { Sentence } from './sentences'

/** Says of each later sentence, in turn, whether it still stands under the one that opened the block. */
export type Reach = (sentence: Sentence) => boolean

/** The rest of a list item, and the items indented under it. */
export function restOfItem(opener: Sentence): Reach {
  return ({ line, depth }) => line === opener.line || (depth ?? -1) > (opener.depth ?? -1)
}

/** What a heading or a colon introduces. `first` is the sentence after it. */
export function introducedBy(opener: Sentence, first: Sentence): Reach {
  if (opener.heading && (first.depth === null || opener.marked)) return ({ heading }) => !heading
  if ((first.depth ?? -1) > (opener.depth ?? -1)) return restOfItem(opener)
  if (first.depth === null) {
    // Plain lines go on to the end of their paragraph, or of their indentation.
    return ({ line, depth, heading, paragraph, indent }) =>
      line === first.line ||
      (depth === null && !heading && paragraph === first.paragraph && indent >= first.indent)
  }
  if (first.style === opener.style) return ({ line }) => line === first.line
  return ({ depth, style }) => depth !== null && style !== opener.style
}
