import type { Phrase } from '@/lib/base/language'
import { unsupported } from './refusals'

const UNPACK: Phrase = { en: 'Unpack it, or pack it as a zip.', zh: '请先解压，或改用 zip 格式压缩。' }
const AS_JPEG: Phrase = { en: 'Save it as JPEG or PNG.', zh: '请另存为 JPEG 或 PNG。' }

/** By how a file starts: what it is, and what to do about it. */
const OTHER_FORMATS: [RegExp, Phrase, Phrase?][] = [
  [/^\{\\rtf/, { en: 'an RTF file', zh: ' RTF 文件' }],
  [/<\?mso-application progid="Word/, { en: 'a Word XML file', zh: ' Word XML 文件' }],
  [/^Founder CEB/, { en: 'a CEB file', zh: '方正 CEB 文件' }],
  [/^Rar!\p{Cc}/u, { en: 'a RAR archive', zh: ' RAR 压缩包' }, UNPACK],
  [/^7z\xbc\xaf/, { en: 'a 7z archive', zh: ' 7z 压缩包' }, UNPACK],
  [/^\p{Cc}\x8b|^.{257}ustar/su, { en: 'a tar or gzip archive', zh: ' tar 或 gzip 压缩包' }, UNPACK],
  [/^....ftyp(hei[cx]|mif1)/s, { en: 'a HEIC photo', zh: ' HEIC 照片' }, AS_JPEG],
  [/^BM....\0{4}/s, { en: 'a BMP picture', zh: ' BMP 图片' }, AS_JPEG],
]

export function refuseOtherFormats(head: string): void {
  for (const [start, name, remedy] of OTHER_FORMATS) if (start.test(head)) throw unsupported(name, remedy)
}
