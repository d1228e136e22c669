import type { Phrase } from '@/lib/base/language'
import { NOTICE_LIMITS, tooManyFlaws } from '../text/refusals'
import { accountForVersions } from './account'
import { speaksToReader } from './assets'
import { numberOf } from './dates'
import { readDeadline } from './deadline'
import { entriesOf } from './entries'
import { highest, readFlaws } from './flaws'
import { readHead } from './head'
import { splitLines } from './layout'
import { malformedIds } from './mentions'
import type { FlawReading, NoticeReading } from './reading'

/** Reads tidied text by rule. It uses no clock, so the same notice always reads the same. */
export function readText(text: string): NoticeReading {
  refuseLongList(text)
  const lines = splitLines(text)
  const head = readHead(lines)
  const year = /(?:^|〔)(\d{4})[-〕]/.exec(head.issuedOn?.value ?? head.number?.value ?? '')?.[1]
  const { deadline, notes } = readDeadline(lines, {
    day: head.issuedOn?.value ?? null,
    year: year ? Number(year) : null,
  })
  const body = withTitleWhole(lines, head.title)
  const entries = entriesOf(body)
  const described = readFlaws(entries, speaksToReader(body))
  const flaws = described.map(({ reading }) => reading)
  const exploited = flaws.flatMap((flaw) => flaw.exploited ?? [])
  return {
    ...head,
    deadline,
    rating: highest(flaws.flatMap((flaw) => flaw.rating ?? [])),
    exploited: exploited.find(({ value }) => value) ?? exploited[0] ?? null,
    flaws,
    passages: accountForVersions(body, entries, described),
    notes: [...notes, ...flawNotes(text, flaws)],
  }
}

/** The second line of a title would pass for a flaw's heading. */
function withTitleWhole(lines: string[], title: NoticeReading['title']): string[] {
  if (!title) return lines
  const start = lines.findIndex((line) => line.trim() !== '' && title.passage.startsWith(line.trim()))
  const count = [1, 2, 3, 4].find(
    (each) =>
      lines
        .slice(start, start + each)
        .join('')
        .replace(/\s/g, '') === title.passage.replace(/\s/g, ''),
  )
  return start < 0 || !count ? lines : lines.toSpliced(start, count, title.value)
}

function refuseLongList(text: string): void {
  const limit = NOTICE_LIMITS.flaws
  const ids = new Set(text.match(/(?:CVE|XVE|CNN?VD)-\d+-\d+/gi))
  // A flaw may have three ids, and is called one several times.
  if (ids.size <= limit * 3 && text.split('漏洞').length <= limit * 15) return
  throw tooManyFlaws()
}

function flawNotes(text: string, flaws: FlawReading[]): Phrase[] {
  const notes = malformedIds(text)
    .slice(0, 20)
    .map((id) => ({
      en: `“${id}” is not a valid id, and was not taken as one.`,
      zh: `“${id}”不是有效的漏洞编号，未予采用。`,
    }))
  const count = flaws.filter(({ background }) => !background).length
  if (count === 0)
    notes.push({ en: 'No vulnerability was recognised in the notice.', zh: '未能从通知中识别出漏洞。' })
  const said = /(\d{1,3}|[两二三四五六七八九十])[个项](?:[高中低超]危|安全|重要|严重)*漏洞/.exec(text)
  if (said?.[1] && numberOf(said[1]) > count) {
    notes.push({
      en: `The notice speaks of “${said[0]}”, but ${count} were recognised. Check for others, also in its attachments.`,
      zh: `通知提到“${said[0]}”，但只识别出 ${count} 个。请核对正文和附件。`,
    })
  }
  return notes
}
