import { buffer as gather } from 'node:stream/consumers'
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl'
import { decodeText } from '@/lib/base/decode-text'
import { AppError } from '@/lib/base/errors'
import { isLitter, storableFileName } from '@/lib/base/file-name'
import { formatBytes } from '@/lib/base/limits'
import { FORM_LIMITS } from './returned'

export interface DroppedFile {
  fileName: string
  bytes: Uint8Array
}

/** `bytes` is `null` for what a zip holds but does not give up. */
export type UnpackedFile = DroppedFile | { fileName: string; bytes: null }

/** A unit may zip its form, and the lead zip those. */
const DEEPEST = 3

/** The files, each zip among them replaced by what it holds. A workbook is a zip too, and stays whole. */
export async function unpackForms(dropped: DroppedFile[]): Promise<UnpackedFile[]> {
  const files: UnpackedFile[] = []
  let room: number = FORM_LIMITS.batchBytes
  const add = (file: UnpackedFile): void => {
    if (files.push(file) > FORM_LIMITS.files) throw tooMany()
  }
  async function unpack(file: DroppedFile, depth: number): Promise<void> {
    const archive = depth < DEEPEST ? await openArchive(file.bytes) : null
    if (!archive || archive.entries.length === 0) return add(file)
    for (const entry of archive.entries) {
      const fileName = `${file.fileName}/${nameEntry(entry)}`
      room -= entry.uncompressedSize
      if (room < 0) throw tooLarge()
      const bytes = await archive.zip
        .openReadStreamPromise(entry)
        .then(gather)
        .catch(() => null)
      if (bytes) await unpack({ fileName, bytes }, depth + 1)
      else add({ fileName, bytes })
    }
  }
  for (const { fileName, bytes } of dropped) await unpack({ fileName: storableFileName(fileName), bytes }, 0)
  return files
}

/** `null` for a document, and for what is no sound zip. Reading it as a form then names the cause. */
async function openArchive(bytes: Uint8Array): Promise<{ zip: ZipFile; entries: Entry[] } | null> {
  const entries: Entry[] = []
  try {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    const zip = await fromBufferPromise(buffer, { decodeStrings: false })
    for await (const entry of zip.eachEntry()) {
      const name = nameEntry(entry)
      if (/^(\[Content_Types\]\.xml|xl\/workbook\.xml|mimetype|OFD\.xml)$/i.test(name)) return null
      if (!name.endsWith('/') && !isLitter(name)) entries.push(entry)
      if (entries.length > FORM_LIMITS.files) throw tooMany()
    }
    return { zip, entries }
  } catch (error) {
    if (error instanceof AppError) throw error
    return null
  }
}

/** Chinese Windows writes the names in GBK, and does not say so. */
function nameEntry({ fileNameRaw }: Entry): string {
  return storableFileName(decodeText(fileNameRaw)).replaceAll('\\', '/')
}

function tooMany(): AppError {
  return new AppError('too-many-files', {
    en: `Up to ${FORM_LIMITS.files} files can be taken at once. Drop them in several batches.`,
    zh: `一次最多导入 ${FORM_LIMITS.files} 个文件，请分批导入。`,
  })
}

function tooLarge(): AppError {
  const limit = formatBytes(FORM_LIMITS.batchBytes)
  return new AppError('archive-too-large', {
    en: `The files unpack to more than ${limit}. Drop them in several batches.`,
    zh: `文件解压后超过 ${limit}，请分批导入。`,
  })
}
