import type { Phrase } from '@/lib/base/language'
import { summarizeFlaw } from '@/lib/report/compose/flaws'
import type { WordedSnapshot } from '@/lib/report/compose/snapshot'
import { blockText, type ReportModel } from '@/lib/report/document/model'
import type { TriageCase } from '@/lib/triage/rules/case'

// The gates read a report as its recipient does. They share no wording with the composer, so that a
// mistake there is not repeated here.

export interface ReportSubject extends Pick<WordedSnapshot, 'items' | 'wording'> {
  model: ReportModel
}

/** The triages of a report's flaws, each with its number and its name in the report's language. */
export function listTriages({ items, model }: ReportSubject): NumberedTriage[] {
  return items.map(summarizeFlaw).flatMap(({ triage, shortName, stopped }, index) =>
    triage
      ? {
          triage,
          number: index + 1,
          name: shortName,
          printed: shortName[model.language],
          isStopped: stopped !== null,
        }
      : [],
  )
}

export interface NumberedTriage {
  triage: TriageCase
  number: number
  name: Phrase
  printed: string
  isStopped: boolean
}

/** Among several flaws, a failure says which it is about. */
export function about(
  { items }: ReportSubject,
  { name }: Pick<NumberedTriage, 'name'>,
  failure: Phrase,
): Phrase {
  return items.length > 1 ? { en: `${name.en}: ${failure.en}`, zh: `${name.zh}：${failure.zh}` } : failure
}

/** The rows of an attachment. Each gives the cell under a heading, or `''` if there is no such column. */
export function findRows({ attachments }: ReportModel, title: RegExp): ((heading: RegExp) => string)[] {
  const table = attachments.find((each) => title.test(each.title))
  const headings = table?.columns.map(({ heading }) => heading) ?? []
  return (table?.rows ?? []).map(
    (row) => (wanted) => row[headings.findIndex((each) => wanted.test(each))] ?? '',
  )
}

/** The paragraphs before the first heading. */
export function findOpening({ body }: ReportModel): string[] {
  const end = body.findIndex(({ kind }) => kind === 'heading')
  return body.slice(0, end < 0 ? undefined : end).map(blockText)
}

/** The text under a heading; `null` if there is no such heading. */
export function findSection({ body }: ReportModel, heading: RegExp): string | null {
  const start = body.findIndex((block) => block.kind === 'heading' && heading.test(block.text))
  if (start < 0) return null
  const end = body.findIndex(({ kind }, index) => index > start && kind === 'heading')
  return body
    .slice(start + 1, end < 0 ? undefined : end)
    .map(blockText)
    .join('\n')
}

/** The text after a run-in subheading; `null` if there is none. */
export function findPassage({ body }: ReportModel, lead: RegExp): string | null {
  for (const block of body) {
    const [first, ...rest] = block.kind === 'paragraph' ? block.spans : []
    if (first?.style === 'lead' && lead.test(first.text)) return rest.map(({ text }) => text).join('')
  }
  return null
}

/** Letters and digits only, so that spacing, punctuation and case make no difference. */
export function squeezed(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase()
}
