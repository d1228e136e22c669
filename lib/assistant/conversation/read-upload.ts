import { decodeText } from '@/lib/base/decode-text'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError, isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { extractText } from '@/lib/evidence/notices/text/extract'
import { NOTICE_LIMITS } from '@/lib/evidence/notices/text/refusals'

/** Plain text stays as it was written: the reader of notices would join its lines, and refuse a table. */
export async function readUpload(bytes: Uint8Array): Promise<{ text: string; notes: Phrase[] }> {
  try {
    const { format, text, gaps: notes } = await extractText(bytes)
    return { text: format === 'text' ? decodeText(bytes) : text, notes }
  } catch (error) {
    if (!isAppError(error)) throw error
    let { code } = error
    if (code === 'asset-file' && !/^(PK|\xd0\xcf)/.test(String.fromCharCode(...bytes.subarray(0, 2)))) {
      const text = decodeText(bytes)
      if (text.length <= NOTICE_LIMITS.characters) return { text, notes: [] }
      code = 'notice-too-large'
    }
    const reworded = REWORDED[code]
    throw reworded ? new AppError(...reworded) : error
  }
}

type Refusal = ConstructorParameters<typeof AppError>
const MOST = NOTICE_LIMITS.characters.toLocaleString('en')
const UNSUPPORTED: Refusal = [
  'file-unsupported',
  {
    en: 'The assistant reads text, PDF, OFD, Word and HTML files. Save this one as one of those, or a spreadsheet as CSV.',
    zh: '助手可读取文本、PDF、OFD、Word 和 HTML 文件。请另存为上述格式；电子表格请另存为 CSV。',
  },
]
/** The reader's own words for these are about notices. */
const REWORDED: Partial<Record<ErrorCode, Refusal>> = {
  'asset-file': UNSUPPORTED,
  'notice-unsupported': UNSUPPORTED,
  'notice-empty': ['file-empty', { en: 'The file is empty.', zh: '文件内容为空。' }],
  'notice-too-large': [
    'file-too-large',
    {
      en: `The file is too large to read: the limits are ${MOST} characters and ${NOTICE_LIMITS.pages} pages. Attach the part that matters.`,
      zh: `文件过大，无法读取：上限为 ${MOST} 字、${NOTICE_LIMITS.pages} 页。请只上传相关部分。`,
    },
  ],
}
