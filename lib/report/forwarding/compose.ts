import type { Language, Phrase } from '@/lib/base/language'
import { chineseNumeral, typed } from '@/lib/base/text'
import { composeFrame } from '@/lib/report/compose/frame'
import { bareTitle, markTitle } from '@/lib/report/compose/opening'
import type { Block, ReportModel } from '@/lib/report/document/model'
import type { Notice } from '@/lib/triage/rules/case'
import type { Letterhead } from '@/lib/triage/rules/letterhead'
import { describeMoment } from '@/lib/triage/rules/wording/dates'

export interface ForwardingInput {
  notice: Pick<Notice, 'issuer' | 'title' | 'number'>
  flawCount: number
  /** In ISO form. `null` if the units' due dates differ. */
  dueAt: string | null
  date: string
  serial: number | null
  letterhead: Letterhead
  language: Language
}

/** The 转发通知 that takes a notice down to the units. It goes downward, so it names no 签发人. */
export function composeForwarding(input: ForwardingInput): ReportModel {
  const { notice, flawCount, dueAt, letterhead, language } = input
  const pick = (phrase: Phrase): string => phrase[language]
  const recipient = pick({ en: 'the units concerned', zh: '各有关单位' })
  const frame = composeFrame({ ...input, subject: { en: '', zh: '' }, recipient }, { marks: [], test: false })
  const [issuer, title, number] = [typed(notice.issuer), bareTitle(notice), typed(notice.number)]
  // A title that starts with its issuer needs no other.
  const by = issuer && !title?.startsWith(issuer) ? issuer : ''
  const plain = title ?? '漏洞排查通知'
  const quoted = title ? markTitle(title) : plain
  const cited = {
    en: `${title ? `“${title}”` : 'a vulnerability notice'}${number ? ` (${number})` : ''}${issuer ? ` from ${issuer}` : ''}`,
    zh: `${by}${quoted}${number ? `（${number}）` : ''}`,
  }
  const due = dueAt ? describeMoment(dueAt, letterhead.timeZone) : null
  const flaws =
    flawCount === 1
      ? { en: 'the vulnerability', zh: '漏洞' }
      : { en: `the ${flawCount} vulnerabilities`, zh: `${flawCount}个漏洞` }
  const demands: [heading: Phrase, text: Phrase][] = [
    [
      { en: 'Check', zh: '全面排查' },
      {
        en: `Check all your systems for ${flaws.en} in the reply form, by product, version and conditions. Hosts that the form lists come from our records: verify each, and add those that are missing.`,
        zh: `对照反馈表所列${flaws.zh}的产品、版本和利用条件，排查本单位全部信息系统。表中已列出的主机请逐台核实，未列出的请补充。`,
      },
    ],
    [
      { en: 'Fix', zh: '及时处置' },
      {
        en: 'Fix affected hosts promptly, or mitigate until you can, and check their exposure and logs. If you find signs of an intrusion, preserve the logs and tell us at once.',
        zh: '受影响的主机应尽快修复，暂不能修复的应采取缓解措施，并核查暴露情况和攻击痕迹。发现入侵迹象的，应保全日志并立即报告。',
      },
    ],
    [
      { en: 'Reply', zh: '按时反馈' },
      {
        en: `Return your unit’s form as an xlsx file by ${due?.en ?? 'the time that it gives'}, with the name and telephone of whoever filled it in. Reply also if you are not affected. A blank counts as not verified.`,
        zh: `请${due ? `于${due.zh}前` : '在反馈表所列时限前'}将本单位反馈表电子版报${letterhead.selfReference}，并注明填报人和联系电话。不受影响的也须反馈，未填写的事项视为尚未核实。`,
      },
    ],
  ]
  const paragraph = (text: Phrase): Block => ({
    kind: 'paragraph',
    spans: [{ style: 'plain', text: pick(text) }],
  })
  const entries = [
    { en: title ?? 'The notice', zh: plain },
    { en: 'Reply form', zh: '排查反馈表' },
  ]
  const { name } = frame.signature
  return {
    ...frame,
    signer: null,
    title: pick({
      en: `Forwarded: ${title ?? 'a vulnerability notice'}`,
      // Forwarding a 通知 names it once: no 关于转发关于……的通知的通知.
      zh: plain.endsWith('通知') ? `${name}转发${by}${plain}` : `${name}关于转发${by}${quoted}的通知`,
    }),
    body: [
      paragraph({
        en: `We forward ${cited.en}, and ask you to do the following.`,
        zh: `现将${cited.zh}转发给你们，请按以下要求落实。`,
      }),
      ...demands.flatMap(([heading, text], at): Block[] => [
        {
          kind: 'heading',
          text: pick({ en: `${at + 1}. ${heading.en}`, zh: `${chineseNumeral(at + 1)}、${heading.zh}` }),
        },
        paragraph(text),
      ]),
    ],
    attachmentNote: {
      label: pick({ en: 'Attachments: ', zh: '附件：' }),
      entries: entries.map(({ en, zh }, at) => pick({ en: `${at + 1}. ${en}`, zh: `${at + 1}.${zh}` })),
    },
    attachments: [],
  }
}
