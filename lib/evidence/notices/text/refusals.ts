import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'

const MB = 1024 * 1024

export const NOTICE_LIMITS = {
  fileBytes: 20 * MB,
  unpackedBytes: 40 * MB,
  /** Of one zip, or a document that is one. */
  parts: 5000,
  /** In mails, zips and OFDs: how many are read in all, and how deeply they may be nested. */
  enclosedFiles: 30,
  enclosedLevels: 3,
  /** Of a DOCX or an OFD. A real one has about one for every 35 bytes of its XML. */
  elements: 300_000,
  pages: 200,
  /** Of text recognition. No page is begun after that time, so that the task ends within its own limit. */
  scannedPages: 10,
  scanSeconds: 75,
  megapixels: 64,
  characters: 300_000,
  nesting: 500,
  flaws: 200,
  /** Ranges and products, of one flaw. */
  ranges: 400,
  versions: 5000,
} as const

export function tooLarge({ en, zh }: Phrase): AppError {
  return new AppError('notice-too-large', {
    en: `${en} Keep only the part about the vulnerabilities, or paste that part as text.`,
    zh: `${zh}请只保留涉及漏洞的部分，或直接粘贴该部分文字。`,
  })
}

export function tooManyFlaws(): AppError {
  const limit = NOTICE_LIMITS.flaws
  return tooLarge({
    en: `The notice lists more than ${limit} vulnerabilities.`,
    zh: `通知所列漏洞超过 ${limit} 个。`,
  })
}

export function unpacksTooLarge(): AppError {
  return tooLarge({
    en: 'The file unpacks to far more than a notice holds.',
    zh: '文件解压后过大，远超通知的正常大小。',
  })
}

export function nestedTooDeeply(): AppError {
  return tooLarge({ en: 'The document is nested too deeply to read.', zh: '文档嵌套层级过深，无法读取。' })
}

export function tooManyEnclosed(): AppError {
  const { enclosedFiles, enclosedLevels } = NOTICE_LIMITS
  return tooLarge({
    en: `Only ${enclosedFiles} enclosed files are read, up to ${enclosedLevels} levels deep.`,
    zh: `最多读取 ${enclosedFiles} 个附件，嵌套不超过 ${enclosedLevels} 层。`,
  })
}

export function damaged(format: string | Phrase, cause: unknown): AppError {
  const { en, zh } = typeof format === 'string' ? { en: format, zh: ` ${format} ` } : format
  const message = {
    en: `This ${en} file is damaged or incomplete. Download it again, or paste its text.`,
    zh: `该${zh}文件已损坏或不完整。请重新下载，或直接粘贴其文字。`,
  }
  return new AppError('notice-damaged', message, { cause })
}

export function encrypted(): AppError {
  return new AppError('notice-encrypted', {
    en: 'The file is protected by a password. Open it and save a copy without one, or paste its text.',
    zh: '文件设有密码。请打开后另存为不带密码的副本，或直接粘贴其文字。',
  })
}

export function scanned(): AppError {
  return new AppError('notice-scanned', {
    en: 'No text could be recognised in the file. Give a sharper scan or photo, or type in the vulnerability ids.',
    zh: '未能从文件中识别出文字。请提供更清晰的扫描件或照片，或直接输入漏洞编号。',
  })
}

const SAVE_AS: Phrase = {
  en: 'Give the notice as PDF, OFD, Word or HTML, or paste its text.',
  zh: '请将通知另存为 PDF、OFD、Word 或 HTML，或直接粘贴其文字。',
}

export function unsupported({ en, zh }: Phrase, remedy = SAVE_AS): AppError {
  return new AppError('notice-unsupported', {
    en: `This is ${en}, which cannot be read as a notice. ${remedy.en}`,
    zh: `这是${zh}，无法作为通知读取。${remedy.zh}`,
  })
}

/** The home page goes by this code to offer the file as an inventory instead. */
export function assetFile(): AppError {
  return new AppError('asset-file', {
    en: 'This is a spreadsheet or a list of assets, not a notice. Import it as an inventory.',
    zh: '这是电子表格或资产台账，不是通知。请作为资产台账导入。',
  })
}
