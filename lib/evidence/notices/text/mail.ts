import PostalMime, { type Attachment } from 'postal-mime'
import { isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { readPage } from './html'
import { type NoticeText, PICTURES } from './notice-text'
import { damaged } from './refusals'
import { unwrap } from './tidy'

const MOST_ATTACHMENTS = 10
/** A signature on the mail, a sender's card or an invitation holds no part of a notice. */
const NO_CONTENT = /pkcs7-signature|pgp-signature|vcard|calendar/

type ReadFile = (bytes: Uint8Array) => Promise<NoticeText>

/** The subject, the body and then each attachment. Without `readFile` attachments are only named. */
export async function mailText(bytes: Buffer, readFile: ReadFile | null): Promise<NoticeText> {
  const mail = await PostalMime.parse(bytes).catch((cause: unknown) => {
    throw damaged('mail', cause)
  })
  const page = mail.html ? readPage(mail.html) : null
  const plain = unwrap(mail.text ?? '')
  // The two bodies should say the same, and only HTML keeps tables. One that says more is kept as well.
  const saysMore = (plain.match(/\d+(?:[.-]\d+)+/g) ?? []).some((number) => !mail.html?.includes(number))
  const texts = [
    mail.subject && `主题：${mail.subject}`,
    page?.text,
    (!page?.text.trim() || saysMore) && plain,
  ]
  const parts = mail.attachments.filter(({ mimeType }) => !NO_CONTENT.test(mimeType))
  const attachments = parts.filter(({ mimeType, related }) => !(related && mimeType.startsWith('image/')))
  // A picture that was pasted into the mail counts wherever it stands, as in a document.
  const isPasted = attachments.length < parts.length || /\ssrc=["']?(cid|data):/i.test(mail.html ?? '')
  const gaps = isPasted ? [PICTURES] : [...(page?.gaps ?? [])]
  for (const [place, attachment] of attachments.entries()) {
    const read = place < MOST_ATTACHMENTS && readFile ? await readAttachment(attachment, readFile) : null
    const name = attachment.filename ?? attachment.mimeType
    const about = ({ en, zh }: Phrase): Phrase => ({ en: `${name}: ${en}`, zh: `${name}：${zh}` })
    texts.push(read?.text)
    gaps.push(...(read?.gaps.map(about) ?? [unread(name)]))
  }
  return { format: 'mail', text: texts.filter(Boolean).join('\n'), gaps }
}

async function readAttachment({ content }: Attachment, readFile: ReadFile): Promise<NoticeText | null> {
  try {
    return await readFile(typeof content === 'string' ? Buffer.from(content) : new Uint8Array(content))
  } catch (error) {
    if (isAppError(error)) return null
    throw error
  }
}

function unread(name: string): Phrase {
  return {
    en: `The attachment “${name}” could not be read. Check it for further vulnerabilities and versions.`,
    zh: `附件“${name}”未能读取，请核对其中是否还有其他漏洞或版本。`,
  }
}
