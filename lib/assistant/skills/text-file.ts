import { decodeText } from '@/lib/base/decode-text'
import { AppError } from '@/lib/base/errors'
import { formatBytes, LIMITS } from '@/lib/base/limits'

export function textOfFile(name: string, bytes: Uint8Array, limit: number): string {
  return checkText(name, decodeText(bytes), limit)
}

/** An empty file is more likely a failed export than a wish to have no rules. */
export function textOfRulesFile(name: string, bytes: Uint8Array): string {
  const text = textOfFile(name, bytes, LIMITS.rulesBytes)
  if (text.trim()) return text
  throw new AppError('empty-file', { en: `${name} is empty.`, zh: `${name} 是空文件。` })
}

/** The text with plain line ends, unless it is too long or no text at all. */
export function checkText(name: string, text: string, limit: number): string {
  if (text.includes('\0') || text.startsWith('%PDF-')) {
    throw new AppError('not-text', {
      en: `${name} is not plain text. Save it as Markdown in UTF-8.`,
      zh: `${name} 不是纯文本。请将其另存为 UTF-8 编码的 Markdown。`,
    })
  }
  const plain = text.replace(/^\uFEFF/, '').replace(/\r+\n|\r/g, '\n')
  checkBytes(name, new TextEncoder().encode(plain).length, limit)
  return plain
}

export function checkBytes(name: string, bytes: number, limit: number): void {
  if (bytes <= limit) return
  const [size, most] = [formatBytes(bytes), formatBytes(limit)]
  throw new AppError('too-large', {
    en: `${name} takes ${size}; the limit is ${most}.`,
    zh: `${name} 的大小为 ${size}，上限为 ${most}。`,
  })
}
