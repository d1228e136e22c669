import BufferReader from 'word-extractor/lib/buffer-reader.js'
import WordOleExtractor from 'word-extractor/lib/word-ole-extractor.js'
import { isAppError } from '@/lib/base/errors'
import { type NoticeText, PICTURES } from './notice-text'
import { damaged, encrypted, unsupported } from './refusals'

const AS_DOCX = { en: 'Save it as DOCX or PDF.', zh: '请另存为 DOCX 或 PDF。' }
const WORD_97 = 0xa5ec
const IS_ENCRYPTED = 0x100
/** The marks that stand for a picture, an embedded object or a drawing. */
const DRAWN = ['\x01', '\x08']
/** A sign from the Symbol font (< = > ~ ≤ ≥ -) is stored as a property of a "(", or as a private character. */
const SYMBOL = /\tj..[<=>~\xa3\xb3-]\xf0/s
// biome-ignore lint/suspicious/noControlCharactersInRegex: Word's marks for a field's start, result and end
const FIELD = /\x13[^\x13-\x15]*(?:\x14([^\x13-\x15]*))?\x15/g

/** The library's own text has lost the marks of cells and pictures, so it is taken a step earlier. */
class MarkedText extends WordOleExtractor {
  hasSymbols = false
  /** With what was struck out while changes were tracked. */
  unrevised = ''

  get text(): string {
    return this._pieces.map((piece) => piece.text).join('')
  }

  override extractWordDocument(container: unknown, stream: Buffer): Promise<unknown> {
    if (stream.readUInt16LE(0) !== WORD_97)
      throw unsupported({ en: 'a Word file from before 1997', zh: ' Word 97 之前版本的文件' })
    if (stream.readUInt16LE(10) & IS_ENCRYPTED) throw encrypted()
    this.hasSymbols = SYMBOL.test(stream.toString('latin1'))
    return super.extractWordDocument(container, stream)
  }

  override writeCharacterProperties(stream: Buffer, table: Buffer): void {
    this.unrevised = this.text
    super.writeCharacterProperties(stream, table)
  }
}

/** A .doc, or a .wps, which WPS writes in the same format. */
export async function docText(bytes: Buffer): Promise<NoticeText> {
  const file = new MarkedText()
  try {
    const parts = await file.extract(new BufferReader(bytes))
    const marked = file.text.slice(0, file._boundaries.ccpText)
    if (marked.length < file._boundaries.ccpText) throw new Error('The text is cut off')
    const body = withoutFields(marked)
    const asWritten = { filterUnicode: false }
    const text = [
      withRows(body),
      parts.getTextboxes({ ...asWritten, includeHeadersAndFooters: false }),
      parts.getFootnotes(asWritten),
      parts.getEndnotes(asWritten),
    ]
      .join('\n')
      .replace(/[^\P{Cc}\s]/gu, (mark) => (mark === '\x1e' ? '-' : ''))
    // A header often gives the document's own edition.
    const margins = parts.getHeaders() + parts.getFooters()
    const aside = [
      withoutFields(file.unrevised.slice(0, marked.length)),
      parts.getAnnotations(),
      /影响|affect/i.test(margins) ? margins : '',
    ]
    const isPartial =
      file.hasSymbols ||
      /[\uF02D\uF03C-\uF03E\uF07E\uF0A3\uF0B3]/.test(text) ||
      DRAWN.some((mark) => body.includes(mark)) ||
      (aside.join(' ').match(/\d+(?:\.\d+)+/g) ?? []).some((number) => !text.includes(number))
    if (isPartial && text.trim() === '')
      throw unsupported(
        { en: 'an old Word file with only pictures in it', zh: '仅含图片的旧版 Word 文件' },
        AS_DOCX,
      )
    return { format: 'doc', text, gaps: isPartial ? [PICTURES] : [] }
  } catch (cause) {
    throw isAppError(cause) ? cause : damaged({ en: 'Word or WPS', zh: ' Word 或 WPS ' }, cause)
  }
}

function withoutFields(text: string): string {
  const shorter = text.replace(FIELD, '$1')
  return shorter === text ? text : withoutFields(shorter)
}

/** A paragraph ends in \r, a cell in \x07 and a row in \n. */
function withRows(body: string): string {
  const rows = body.split('\n').map((stretch, place) => {
    const [first = '', ...others] = stretch.split('\x07')
    if (others.length === 0) return first
    // Nothing marks where a table starts, so paragraphs before a first cell's last are taken to be outside it.
    const paragraphs = first.split('\r')
    const inCell = place > 0 && paragraphs.length <= 2 && !/^$|[。：:]$/.test(paragraphs[0] ?? '') ? 2 : 1
    const cells = [paragraphs.splice(-inCell).join('\r'), ...others.slice(0, -1)]
    return [...paragraphs, cells.map(joinCell).join('\t'), others.at(-1)].join('\n')
  })
  return rows.join('\n')
}

function joinCell(cell: string): string {
  const lines = cell.split(/[\r\v\f]/).map((line) => line.replaceAll('\t', ' ').trim())
  return lines
    .filter(Boolean)
    .join('；')
    .replace(/([。；;：:，、])；/g, '$1')
}
