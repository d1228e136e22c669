import type { Rule, Rules } from '../reading-order'
import { openPixels, type Pixels, type Point } from './picture'

/** By how much ink is darker than the paper around it, which in a photo is not evenly lit. */
const CONTRAST = 20
/** In pixels. */
const LONGEST_BREAK = 2

/** A table's lines: runs of ink far longer than a character of that `size`. `skew` leads from the level page to the picture. */
export async function findRules(pixels: Pixels, size: number, skew: (point: Point) => Point): Promise<Rules> {
  const { width, height } = pixels
  const grey = await (await openPixels(pixels)).greyscale().raw().toBuffer()
  const paper = await (await openPixels(pixels)).greyscale().blur(10).raw().toBuffer()
  const ink = new Uint8Array(width * height)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const from = skew({ x, y })
      const at = Math.round(from.y) * width + Math.round(from.x)
      ink[y * width + x] = Number(
        from.x >= 0 && from.x < width && (paper[at] ?? 0) - (grey[at] ?? 0) > CONTRAST,
      )
    }
  }
  function findRuns(lines: number, length: number, across: number, along: number, shortest: number): Rule[] {
    const rules: Rule[] = []
    for (let at = 0; at < lines - 1; at++) {
      let [from, to, inked] = [0, -LONGEST_BREAK - 2, 0]
      for (let step = 0; step <= length + LONGEST_BREAK + 1; step++) {
        const place = at * across + step * along
        if (step - to > LONGEST_BREAK + 1) {
          // The feet of a word's letters are in a row too, but with gaps.
          if (to - from > shortest && inked > (to - from) * 0.97) rules.push({ at, from, to })
          ;[from, inked] = [step, 0]
        }
        if (step < length && (ink[place] || ink[place + across])) [to, inked] = [step, inked + 1]
      }
    }
    return rules
  }
  return {
    level: findRuns(height, width, width, 1, size * 2),
    upright: findRuns(width, height, 1, width, size * 2),
  }
}
