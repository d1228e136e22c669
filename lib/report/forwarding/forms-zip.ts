import { parse } from 'node:path/posix'
import type { Language } from '@/lib/base/language'
import { inPool } from '@/lib/platform/pool/pool'
import { describeNoticeForms } from '@/lib/triage/forms/export-forms'
import { toFileName, writeFormFiles } from '@/lib/triage/forms/files'
import { getNoticeFile } from '@/lib/triage/notices/notices'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { getLetterhead } from '@/lib/triage/settings'
import { composeForwarding } from './compose'

/** All that units with no access need: a form each, the forwarding notice, and the notice as it was handed in. */
export async function exportFormsZip(
  noticeId: string,
  { lang: language, serial = null }: { lang: Language; serial?: number | null },
): Promise<{ fileName: string; bytes: Uint8Array }> {
  const { notice, forms } = await describeNoticeForms(noticeId, language)
  const [letterhead, original] = await Promise.all([getLetterhead(), getNoticeFile(notice.id)])
  const dues = new Set(notice.items.flatMap(({ triage }) => triage?.units?.map(({ dueAt }) => dueAt) ?? []))
  const date = new Date().toISOString()
  const about = notice.confirmed?.notice ?? notice.proposal.notice
  const model = composeForwarding({
    notice: about,
    flawCount: Math.max(...forms.map(({ flaws }) => flaws.length)),
    dueAt: dues.size === 1 ? ([...dues][0] ?? null) : null,
    date,
    serial,
    letterhead,
    language,
  })
  const { name, ext } = parse(original.fileName)
  const names = {
    en: { cover: 'Forwarding notice', folder: 'Attachment', zip: 'Forms' },
    zh: { cover: '转发通知', folder: '附件', zip: '反馈表' },
  }[language]
  // In a folder, so that the only workbooks at the top are the forms.
  const files = {
    [`${names.cover}.docx`]: await inPool('writeDocx', [model]),
    [`${names.folder}/${toFileName(name)}${/^\.\w{1,8}$/.test(ext) ? ext : ''}`]: original.bytes,
    ...(await writeFormFiles(forms)),
  }
  const label = about.number ?? about.title ?? dayOf(date, letterhead.timeZone)
  return {
    fileName: `${names.zip}_${toFileName(label)}.zip`,
    bytes: await inPool('writeZip', [files, { level: 0 }]),
  }
}
