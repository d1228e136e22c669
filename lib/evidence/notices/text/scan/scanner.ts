import { AppError, isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import type { Scan } from '../notice-text'
import { type Piece, textOfPages } from '../page-layout'
import { NOTICE_LIMITS } from '../refusals'
import { loadEngine } from './engine'
import { isOcrInstalled, NOT_INSTALLED } from './packages'
import type { Pixels } from './picture'
import { readPictured } from './read-page'

/** Gives the text of a pictured page, or nothing. A notice's pictures are numbered in the order of these calls. */
export type ReadPicture = (load: () => Promise<Pixels>) => Promise<Piece[]>

const { scannedPages, scanSeconds } = NOTICE_LIMITS
const TOO_MANY: Phrase = {
  en: `Text recognition (OCR) stops after ${scannedPages} pages or ${scanSeconds} seconds, so some pages were not read. Drop them by themselves.`,
  zh: `文字识别（OCR）最多处理 ${scannedPages} 页、${scanSeconds} 秒，部分页面未能读取。请将其单独上传。`,
}

/** Reads the pictures of one notice, within its limits. */
export class Scanner {
  readonly scans: Scan[] = []
  /** Why pictures were passed over, by message. */
  readonly refusals = new Map<string, AppError>()
  private count = 0
  private readonly until = performance.now() + scanSeconds * 1000

  readonly read: ReadPicture = async (load) => {
    const number = ++this.count
    try {
      if (number > scannedPages || performance.now() > this.until)
        throw new AppError('notice-too-large', TOO_MANY)
      if (!(await isOcrInstalled())) throw new AppError('notice-scanned', NOT_INSTALLED)
      const { pieces, turn } = await readPictured(await load())
      if (pieces.length > 0) this.scans.push({ number, turn, text: textOfPages([pieces]) })
      return pieces
    } catch (error) {
      if (!isAppError(error)) throw error
      this.refusals.set(error.message, error)
      return []
    }
  }
}

/** For `doctor`. Throws if what is installed does not load. */
export async function loadsOcr(): Promise<boolean> {
  return (await isOcrInstalled()) && Boolean(await loadEngine())
}
