// Lengths are twips and sizes half-points, as in OOXML. Clause numbers are those of GB/T 9704-2012.

/** 5.1, 5.2.1: A4, with a type area of 156 × 225 mm. */
export const PAGE = { width: 11906, height: 16838 } as const
export const MARGIN = { top: 2098, bottom: 1984, left: 1587, right: 1474, footer: 1447 } as const
export const TYPE_WIDTH = 8845
export const TYPE_HEIGHT = 12756

/** 5.2.3: 22 lines of 28 characters. 28 × 16 pt overruns the type area, hence the tracking. */
export const LINE = 579
export const CHAR = 315
export const TRACKING = -5
export const LINE_EMS = TYPE_WIDTH / CHAR

export const SIZE = { title: 44, body: 32, imprint: 28, table: 18, smallest: 21 } as const
/** One character at the imprint's size, which page numbers share. */
export const SMALL_CHAR = 280

/**
 * The width of text in ems. The reader's fonts are unknown, so Latin letters are taken a little wider
 * than Times New Roman sets them: a line that fits here also fits in a substitute font.
 */
export function widthOf(text: string): number {
  let width = 0
  for (const character of text) width += characterWidth(character)
  return width
}

function characterWidth(character: string): number {
  if (character > '\u2000' || character === '×') return 1
  if (/[ .,:;'()\-/ijlftrI]/.test(character)) return 0.38
  if (/[mwMW@%]/.test(character)) return 0.98
  return /[A-Z]/.test(character) ? 0.76 : 0.62
}
