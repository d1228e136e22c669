import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, join, present, typed } from '@/lib/base/text'
import type { ReportModel } from '@/lib/report/document/model'
import type { Letterhead } from '@/lib/triage/rules/letterhead'
import { dayOf, describeDay } from '@/lib/triage/rules/wording/dates'
import { citedName } from '@/lib/triage/rules/wording/name'
import type { Context } from './context'
import { recipientOf } from './placeholders'

type Frame = Omit<ReportModel, 'body' | 'attachments' | 'attachmentNote'>

interface FrameOptions {
  letterhead: Letterhead
  language: Language
  draft: boolean
}

export function organisationName({ name, englishName }: Letterhead, language: Language): string | null {
  return (language === 'en' ? typed(englishName) : null) ?? typed(name)
}

/** Everything around the body. What nobody has set prints as ×. */
export function composeFrame(
  context: Pick<Context, 'triage' | 'asOf' | 'timeZone'>,
  { letterhead, language, draft }: FrameOptions,
): Frame {
  const { triage, asOf, timeZone } = context
  const pick = (phrase: Phrase): string => phrase[language]
  const name = organisationName(letterhead, language) ?? pick({ en: '×× Organisation', zh: '××单位' })
  const prefix = typed(letterhead.numberPrefix) ?? '××'
  const [year, serial] = [dayOf(asOf, timeZone).slice(0, 4), triage.report?.serial || '××']
  const subject = citedName(triage)
  const recipient = recipientOf(context)
  const date = describeDay(asOf, timeZone)[language]
  const [contact, phone] = [typed(letterhead.contactName) ?? '×××', typed(letterhead.contactPhone) ?? '××××']
  const copies = join(present(letterhead.copies.map(typed)).map(verbatim), COMMA)[language]
  return {
    language,
    fonts: { ...letterhead.fonts },
    mark: pick({ en: name, zh: `${name}文件` }),
    number: pick({ en: `${prefix} [${year}] No. ${serial}`, zh: `${prefix}〔${year}〕${serial}号` }),
    signer: { label: pick({ en: 'Signed by: ', zh: '签发人：' }), text: typed(letterhead.signer) ?? '×××' },
    title: pick({
      en: `Triage report: ${subject.en}${draft ? ' (Draft)' : ''}`,
      zh: `${name}关于${subject.zh}排查情况的报告${draft ? '（草稿）' : ''}`,
    }),
    recipient: pick({ en: `To ${recipient ?? '×××'}:`, zh: `${recipient ?? '×××'}：` }),
    signature: { name, sealed: letterhead.sealed },
    date,
    remark: pick({
      en: `(Contact: ${contact}; telephone: ${phone})`,
      zh: `（联系人：${contact}；电话：${phone}）`,
    }),
    imprint: {
      copies: copies
        ? { label: pick({ en: 'Cc: ', zh: '抄送：' }), text: pick({ en: `${copies}.`, zh: `${copies}。` }) }
        : null,
      printedBy: typed(letterhead.printedBy) ?? name,
      printedOn: pick({ en: `Issued ${date}`, zh: `${date}印发` }),
    },
  }
}
