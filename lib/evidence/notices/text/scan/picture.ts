import type { Sharp } from 'sharp'
import { isAppError } from '@/lib/base/errors'
import { damaged, NOTICE_LIMITS, tooLarge } from '../refusals'
import { PACKAGES } from './packages'

export interface Point {
  x: number
  y: number
}

/** Red, green and blue, a byte each. */
export interface Pixels {
  width: number
  height: number
  data: Uint8Array
}

/** Of the shorter side: about 170 dpi on A4. */
const WIDTH = 1400
const LONGEST = 14_000

export function isPicture(bytes: Buffer): boolean {
  return /^(\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP)/s.test(bytes.toString('latin1', 0, 12))
}

/** A fax's TIFF has several. */
export async function countPages(bytes: Buffer): Promise<number> {
  const sharp = await PACKAGES.sharp()
  const { format, pages = 1 } = await orDamaged(sharp(bytes, { limitInputPixels: false }).metadata())
  return format === 'tiff' ? pages : 1
}

export function decodePicture(bytes: Buffer, page = 0): Promise<Pixels> {
  async function decode(): Promise<Pixels> {
    // The library would also draw an SVG, which may name other files.
    if (!isPicture(bytes)) throw new Error('Not a known kind of picture')
    const picture = (await PACKAGES.sharp())(bytes, { page, limitInputPixels: false, autoOrient: true })
    const { width, height } = (await picture.metadata()).autoOrient
    const limit = NOTICE_LIMITS.megapixels
    if (width * height > limit * 1e6)
      throw tooLarge({
        en: `The picture has more than ${limit} megapixels.`,
        zh: `图片超过 ${limit * 100} 万像素。`,
      })
    const scale = Math.min(scaleFor(width, height), 2)
    return toPixels(picture.resize(Math.ceil(width * scale)).flatten({ background: 'white' }))
  }
  return orDamaged(decode())
}

function scaleFor(width: number, height: number): number {
  return Math.min(WIDTH / Math.min(width, height), LONGEST / Math.max(width, height))
}

/** The whole page is drawn, since scanners split one into strips and layers. */
export async function drawPdfPage(bytes: Buffer, index: number): Promise<Pixels> {
  const [sharp, library] = [await PACKAGES.sharp(), await (await PACKAGES.pdfium()).init()]
  async function draw(): Promise<Pixels> {
    const page = (await library.loadDocument(bytes)).getPage(index)
    const { originalWidth, originalHeight } = page.getOriginalSize()
    const scale = scaleFor(originalWidth, originalHeight)
    const { data, width, height } = await page.render({ scale, render: 'bitmap' })
    return toPixels(sharp(data, { raw: { width, height, channels: 4 } }))
  }
  return orDamaged(draw()).finally(() => library.destroy())
}

export async function openPixels({ data, width, height }: Pixels): Promise<Sharp> {
  return (await PACKAGES.sharp())(data, { raw: { width, height, channels: 3 } })
}

/** Clockwise. */
export async function turnPixels(pixels: Pixels, degrees: number): Promise<Pixels> {
  return degrees === 0 ? pixels : toPixels((await openPixels(pixels)).rotate(degrees))
}

async function toPixels(picture: Sharp): Promise<Pixels> {
  const { data, info } = await picture
    .removeAlpha()
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true })
  return { data, width: info.width, height: info.height }
}

function orDamaged<Value>(work: Promise<Value>): Promise<Value> {
  return work.catch((cause: unknown) => {
    throw isAppError(cause) ? cause : damaged({ en: 'picture', zh: '图片' }, cause)
  })
}
