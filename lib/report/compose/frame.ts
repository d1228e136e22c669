import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, join, present, typed } from '@/lib/base/text'
import type { ReportModel } from '@/lib/report/document/model'
import type { Notice } from '@/lib/triage/rules/case'
import type { Letterhead } from '@/lib/triage/rules/letterhead'
import { dayOf, describeDay } from '@/lib/triage/rules/wording/dates'

type Frame = Omit<ReportModel, 'body' | 'attachments' | 'attachmentNote'>

export interface FrameInput {
  letterhead: Letterhead
  language: Language
  /** In ISO form. */
  date: string
  /** The flaw or flaws, as the title cites them. */
  subject: Phrase
  /** Its issuer receives the report, unless `recipient` names another. */
  notice: Pick<Notice, 'issuer'>
  recipient: string | null
  serial: number | null
}

/** Everything around the body. What nobody has set prints as ×. Each of `marks` follows the title in brackets. */
export function composeFrame(input: FrameInput, { marks, test }: { marks: Phrase[]; test: boolean }): Frame {
  const { letterhead, language, subject } = input
  const pick = (phrase: Phrase): string => phrase[language]
  const name = nameOrganisation(input) ?? pick({ en: '×× Organisation', zh: '××单位' })
  const year = dayOf(input.date, letterhead.timeZone).slice(0, 4)
  const recipient = nameRecipient(input) ?? '×××'
  const date = describeDay(input.date, letterhead.timeZone)[language]
  const title = [
    test && { en: '[TEST] ', zh: '【测试】' },
    { en: `Triage report: ${subject.en}`, zh: `${name}关于${subject.zh}排查情况的报告` },
    ...marks.map(({ en, zh }) => ({ en: ` (${en})`, zh: `（${zh}）` })),
  ]
  const [contact, phone] = [typed(letterhead.contactName) ?? '×××', typed(letterhead.contactPhone) ?? '××××']
  const copies = join(present(letterhead.copies.map(typed)).map(verbatim), COMMA)[language]
  return {
    language,
    fonts: { ...letterhead.fonts },
    mark: pick({ en: name, zh: `${name}文件` }),
    number: pick(formatDocumentNumber(typed(letterhead.numberPrefix) ?? '××', year, input.serial || '××')),
    signer: { label: pick({ en: 'Signed by: ', zh: '签发人：' }), text: typed(letterhead.signer) ?? '×××' },
    title: present(title).map(pick).join(''),
    recipient: pick({ en: `To ${recipient}:`, zh: `${recipient}：` }),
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

type NumberPart = string | number | null

export function formatDocumentNumber(prefix: NumberPart, year: NumberPart, serial: NumberPart): Phrase {
  return { en: `${prefix} [${year}] No. ${serial}`, zh: `${prefix}〔${year}〕${serial}号` }
}

export type FramePlaceholder = 'organisation' | 'numberPrefix' | 'serial' | 'signer' | 'contact' | 'recipient'

export function findUnsetInFrame(input: FrameInput): Record<FramePlaceholder, boolean> {
  const { numberPrefix, signer, contactName, contactPhone } = input.letterhead
  return {
    organisation: nameOrganisation(input) === null,
    numberPrefix: !typed(numberPrefix),
    serial: !input.serial,
    signer: !typed(signer),
    contact: !typed(contactName) || !typed(contactPhone),
    recipient: nameRecipient(input) === null,
  }
}

function nameOrganisation({ letterhead: { name, englishName }, language }: FrameInput): string | null {
  return (language === 'en' ? typed(englishName) : null) ?? typed(name)
}

function nameRecipient({ recipient, notice }: FrameInput): string | null {
  const bare = (text: string | null): string | null => typed(typed(text)?.replace(/[：:]$/, ''))
  return bare(recipient) ?? bare(notice.issuer)
}
