import { posix } from 'node:path'
import { type AppError, isAppError } from '@/lib/base/errors'
import { isLitter, storableFileName } from '@/lib/base/file-name'
import type { Phrase } from '@/lib/base/language'
import type { Content, NoticeText } from './notice-text'
import type { ZipEntry } from './zip'

/** A file in a mail, a zip or an OFD. */
export type Enclosed = Pick<ZipEntry, 'name' | 'read'>
export type ReadEnclosed = (file: Enclosed) => Promise<Content>

const ANNEX = /^(附|annex|appendix|attachment)|\.(xlsx?|et)$/i

/** `own`, and then each file's text. A file that is refused is named as a gap, with the cause. */
export async function withEnclosed(own: Content, files: Enclosed[], read: ReadEnclosed): Promise<Content> {
  const [texts, gaps] = [[own.text], [...own.gaps]]
  for (const file of files) {
    const name = storableFileName(file.name)
    try {
      const { text, gaps: inner } = await read(file)
      // A notice is often sent in two formats at once.
      if (!texts.some((other) => other.replace(/\s/g, '') === text.replace(/\s/g, ''))) texts.push(text)
      gaps.push(...inner.map(({ en, zh }) => ({ en: `${name}: ${en}`, zh: `${name}：${zh}` })))
    } catch (error) {
      if (!isAppError(error)) throw error
      gaps.push(unread(name, error))
    }
  }
  return { text: texts.filter(Boolean).join('\n'), gaps }
}

/** A letter goes before its annexes, since the issuer and the title are looked for at the top. */
export async function archiveText(entries: ZipEntry[], read: ReadEnclosed): Promise<NoticeText> {
  const isAnnex = ({ name }: Enclosed): number => Number(ANNEX.test(posix.basename(name)))
  const files = entries
    .filter(({ name }) => !isLitter(name))
    .sort((a, b) => isAnnex(a) - isAnnex(b) || a.name.localeCompare(b.name, 'zh', { numeric: true }))
  const refusals: unknown[] = []
  const found = await withEnclosed({ text: '', gaps: [] }, files, (file) =>
    read(file).catch((error: unknown) => {
      refusals.push(error)
      throw error
    }),
  )
  if (found.text === '' && refusals.length > 0) throw refusals[0]
  return { format: 'zip', ...found }
}

function unread(name: string, { phrase }: AppError): Phrase {
  return {
    en: `The attachment “${name}” could not be read. Check it for further vulnerabilities and versions. ${phrase.en.replace(/(?<=\.) .*/s, '')}`,
    zh: `附件“${name}”未能读取，请核对其中是否还有其他漏洞或版本。${phrase.zh.replace(/(?<=。).*/s, '')}`,
  }
}
