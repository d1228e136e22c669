import { deflateSync } from 'node:zlib'
import { Document, ImageRun, Packer, Paragraph } from 'docx'
import { zipSync } from 'fflate'
import sharp from 'sharp'
import { afterEach, beforeAll, expect, test, vi } from 'vitest'
import { draw, noticeMail, pdfOf } from '@/test/notices'
import { ofdOf } from '@/test/ofd'
import { SCANNED, scannedPage, scanOf } from '@/test/scans'
import { extractScan, extractText } from '../extract'
import { RECOGNISED } from '../notice-text'
import { PACKAGES } from './packages'

vi.setConfig({ testTimeout: 120_000 })

const TEXT = SCANNED.join('\n')
let jpeg: Buffer
beforeAll(async () => {
  jpeg = await scanOf()
})
afterEach(() => vi.restoreAllMocks())

const plain = (width, height = width) =>
  sharp({ create: { width, height, channels: 3, background: 'white' } })
const mailWith = (file) =>
  noticeMail('漏洞通报', ['Content-Type: text/plain', 'See the file.'], ['Content-Type: image/jpeg', file])

test.each([
  ['a TIFF that was fed sideways', () => sharp(jpeg).rotate(90).tiff().toBuffer()],
  [
    'an OFD',
    () =>
      ofdOf(['<ofd:ImageObject ResourceID="7" Boundary="0 0 210 70"/>'], {
        resources:
          '<ofd:MultiMedias><ofd:MultiMedia ID="7"><ofd:MediaFile>1.jpg</ofd:MediaFile></ofd:MultiMedia></ofd:MultiMedias>',
        files: { 'Res/1.jpg': jpeg },
      }),
  ],
  [
    'a DOCX in a zip',
    async () => {
      const picture = new ImageRun({ type: 'jpg', data: jpeg, transformation: { width: 600, height: 200 } })
      const sections = [{ children: [new Paragraph({ children: [picture] })] }]
      return zipSync({ 'a.docx': await Packer.toBuffer(new Document({ sections })) })
    },
  ],
])('%s is recognised, and its picture is found again, upright', async (_, make) => {
  const file = await make()
  const { text, gaps, scans } = await extractText(file)
  expect({ text, gaps, scans }).toMatchObject({ text: TEXT, gaps: [RECOGNISED], scans: [{ text: TEXT }] })
  const { width, height } = await sharp(await extractScan(file, scans[0])).metadata()
  expect(width / height).toBeCloseTo(3)
})

test('a scanned page of a PDF is read in its place, and one with nothing on it is named', async () => {
  const pages = [deflateSync(draw('各有关单位：', 70, 700)), await scannedPage(jpeg), deflateSync('')]
  const { text, gaps } = await extractText(pdfOf(pages))
  expect(text).toBe(`各有关单位：\n${TEXT}`)
  expect(gaps).toContainEqual(RECOGNISED)
  expect(gaps.map(({ en }) => en).join()).toContain('no text on page 3')
})

test('pictures past the limit are named', async () => {
  const broken = Array.from({ length: 10 }, (_, at) => [`${at}.jpg`, jpeg.subarray(0, 3000)])
  const file = zipSync({ ...Object.fromEntries(broken), 'a.txt': Buffer.from('通知'), 'b.jpg': jpeg })
  const { text, gaps } = await extractText(file)
  expect(text).toBe('通知')
  expect(gaps.map(({ en }) => en).join()).toMatch(/“b\.jpg” could not be read.*stops after 10 pages/)
})

test.each([
  ['an empty picture', () => plain(200).png().toBuffer(), /No text could be recognised/],
  ['half a picture', () => jpeg.subarray(0, 3000), /damaged/],
  ['a huge picture', () => plain(8001, 8000).toColourspace('b-w').jpeg().toBuffer(), /64 megapixels/],
])('%s is refused', async (_, make, message) => {
  await expect(extractText(await make())).rejects.toThrow(message)
})

test('without the optional packages, the refusal names them', async () => {
  vi.spyOn(PACKAGES, 'paddle').mockRejectedValue(new Error('Cannot find package'))
  for (const file of [jpeg, pdfOf([await scannedPage(jpeg)])])
    await expect(extractText(file)).rejects.toMatchObject({
      code: 'notice-scanned',
      message: expect.stringContaining('paddleocr'),
    })
  const { gaps } = await extractText(mailWith(jpeg))
  expect(gaps).toMatchObject([{ en: expect.stringContaining('OCR) is not installed') }])
})
