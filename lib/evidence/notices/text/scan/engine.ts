import { readFile } from 'node:fs/promises'
import type { OrtInferenceSession, OrtModule } from 'paddleocr'
import { PACKAGES } from './packages'
import type { Pixels, Point } from './picture'

/** Around a line of text: clockwise, from the top left. */
export type Quad = [Point, Point, Point, Point]

/** `at` is how far along its line a character's middle is, from 0 to 1. */
export interface Character {
  text: string
  at: number
  confidence: number
}

/** PP-OCRv4: one model finds the lines, and another reads each. */
export interface Engine {
  findLines(pixels: Pixels): Promise<Quad[]>
  readLine(pixels: Pixels, quad: Quad): Promise<Character[]>
}

/** Lines are found in a picture of this width, and in strips of one that is longer than a page. */
const SEARCH_WIDTH = 800
const STRIP = { length: 1.6, overlap: 0.1 }
const LINE_HEIGHT = 48
/** The model seldom ranks a space first, and without one "U8 13.0" reads as version 813.0. */
const LIKELY_SPACE = 0.02

let loading: Promise<Engine> | undefined

export function loadEngine(): Promise<Engine> {
  loading ??= load()
  return loading
}

async function load(): Promise<Engine> {
  const [ort, { DetectionService, Image }, models] = await Promise.all([
    PACKAGES.runtime(),
    PACKAGES.paddle(),
    PACKAGES.models(),
  ])
  ort.env.wasm.numThreads = 1
  ort.env.logLevel = 'error'
  const finder = await ort.InferenceSession.create(await readFile(models.detectionPath))
  const reader = await ort.InferenceSession.create(await readFile(models.recognitionPath))
  const alphabet = ['', ...(await readFile(models.dictionaryPath, 'utf8')).trimEnd().split('\n'), ' ']
  const detection = new DetectionService(
    ort as unknown as OrtModule,
    finder as unknown as OrtInferenceSession,
    {
      channelOrder: 'bgr',
    },
  )
  return {
    async findLines({ width, height, data }) {
      const quads: Quad[] = []
      const [length, overlap] = [Math.ceil(width * STRIP.length), Math.ceil(width * STRIP.overlap)]
      for (let start = 0; start < height; start += length) {
        const [top, bottom] = [Math.max(start - overlap, 0), Math.min(start + length + overlap, height)]
        const strip = new Image(width, bottom - top, 3, data.subarray(top * width * 3, bottom * width * 3))
        const maxSideLength = SEARCH_WIDTH * Math.max(Math.SQRT2, strip.height / width)
        for (const { points } of await detection.run(strip, { maxSideLength })) {
          const quad = points?.map(({ x, y }) => ({ x, y: y + top })) as Quad
          const middle = (quad[0].y + quad[2].y) / 2
          if (middle >= start && middle < start + length) quads.push(quad)
        }
      }
      return quads
    },
    async readLine({ width, height, data }, quad) {
      let line = new Image(width, height, 3, data).cropRotated(quad)
      // The library takes a narrow box for upright writing and turns it, but here it holds a single digit.
      if (distance(quad[0], quad[3]) >= 1.5 * distance(quad[0], quad[1]) && line.width > line.height)
        line = line.rotateClockwise()
      const length = Math.min(Math.max(Math.ceil((LINE_HEIGHT * line.width) / line.height / 8) * 8, 16), 4800)
      const values = line.resize({ width: length, height: LINE_HEIGHT }).tensor({
        mean_values: [127.5, 127.5, 127.5],
        norm_values: [1 / 127.5, 1 / 127.5, 1 / 127.5],
        channel_order: 'bgr',
      })
      const outputs = await reader.run({ x: new ort.Tensor('float32', values, [1, 3, LINE_HEIGHT, length]) })
      return decode(Object.values(outputs)[0]?.data as Float32Array, alphabet)
    },
  }
}

export function distance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y)
}

/** The model gives the odds of every character at each step. The library's decoder drops places and spaces. */
function decode(odds: Float32Array, alphabet: string[]): Character[] {
  const characters: Character[] = []
  const steps = odds.length / alphabet.length
  let [previous, space] = [0, 0]
  for (let step = 0; step < steps; step++) {
    const row = odds.subarray(step * alphabet.length, (step + 1) * alphabet.length)
    let best = 0
    for (let index = 1; index < row.length; index++) if ((row[index] ?? 0) > (row[best] ?? 0)) best = index
    const text = (alphabet[best] ?? '').trim()
    space = Math.max(space, row.at(-1) ?? 0)
    if (text && best !== previous) {
      const before = characters.at(-1)?.text.at(-1) ?? ''
      const isInNumber = /^(\d\.|\.\d)$/.test(before + text)
      const isSpaced = before !== '' && !isInNumber && space > LIKELY_SPACE
      characters.push({
        text: isSpaced ? ` ${text}` : text,
        at: (step + 0.5) / steps,
        confidence: row[best] ?? 0,
      })
      space = 0
    }
    previous = best
  }
  return characters
}
