import PostalMime from 'postal-mime'
import { type ReadEnclosed, withEnclosed } from './enclosed'
import { readPage } from './html'
import { type NoticeText, PICTURES } from './notice-text'
import { damaged } from './refusals'
import { unwrap } from './tidy'

/** A signature on the mail, a sender's card or an invitation holds no part of a notice. */
const NO_CONTENT = /pkcs7-signature|pgp-signature|vcard|calendar/
const [CR, LF] = [13, 10]
const LINKED_FILES = /超大附件|云附件/
const LINKED = {
  en: 'The mail only links to an attachment, which was not read. Check it for further vulnerabilities and versions.',
  zh: '邮件中的超大附件或云附件只有链接，未能读取。请核对其中是否还有其他漏洞或版本。',
}

/** The subject, the body and then each attachment. */
export async function mailText(bytes: Buffer, readEnclosed: ReadEnclosed): Promise<NoticeText> {
  // The parser ends lines only at LF.
  const lines = bytes.includes('\n') ? bytes : bytes.map((byte) => (byte === CR ? LF : byte))
  const mail = await PostalMime.parse(lines, { forceRfc822Attachments: true }).catch((cause: unknown) => {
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
  const own = { text: texts.filter(Boolean).join('\n'), gaps: isPasted ? [PICTURES] : (page?.gaps ?? []) }
  const files = attachments.map(({ filename, mimeType, content }) => ({
    name: filename ?? mimeType,
    read: async () => Buffer.from(typeof content === 'string' ? content : new Uint8Array(content)),
  }))
  // Mail services keep a large attachment on their own servers, and send only a link.
  if (LINKED_FILES.test(`${page?.text}${plain}`)) own.gaps.push(LINKED)
  return { format: 'mail', ...(await withEnclosed(own, files, readEnclosed)) }
}
