import { type Language, verbatim } from '@/lib/base/language'
import { join, present, say, typed } from '@/lib/base/text'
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
  const pick = (zh: string, en: string): string => say(zh, en)[language]
  const name = organisationName(letterhead, language) ?? pick('××单位', '×× Organisation')
  const prefix = typed(letterhead.numberPrefix) ?? '××'
  const [year, serial] = [dayOf(asOf, timeZone).slice(0, 4), triage.report?.serial || '××']
  const subject = citedName(triage)
  const recipient = recipientOf(context)
  const date = describeDay(asOf, timeZone)[language]
  const [contact, phone] = [typed(letterhead.contactName) ?? '×××', typed(letterhead.contactPhone) ?? '××××']
  const copies = join(present(letterhead.copies.map(typed)).map(verbatim), '，', ', ')[language]
  return {
    language,
    fonts: { ...letterhead.fonts },
    mark: pick(`${name}文件`, name),
    number: pick(`${prefix}〔${year}〕${serial}号`, `${prefix} [${year}] No. ${serial}`),
    signer: { label: pick('签发人：', 'Signed by: '), text: typed(letterhead.signer) ?? '×××' },
    title: pick(
      `${name}关于${subject.zh}排查情况的报告${draft ? '（草稿）' : ''}`,
      `Triage report: ${subject.en}${draft ? ' (Draft)' : ''}`,
    ),
    recipient: pick(`${recipient ?? '×××'}：`, `To ${recipient ?? '×××'}:`),
    signature: { name, sealed: letterhead.sealed },
    date,
    remark: pick(`（联系人：${contact}；电话：${phone}）`, `(Contact: ${contact}; telephone: ${phone})`),
    imprint: {
      copies: copies ? { label: pick('抄送：', 'Cc: '), text: pick(`${copies}。`, `${copies}.`) } : null,
      printedBy: typed(letterhead.printedBy) ?? name,
      printedOn: pick(`${date}印发`, `Issued ${date}`),
    },
  }
}
