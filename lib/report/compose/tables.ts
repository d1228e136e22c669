import type { Language, Phrase } from '@/lib/base/language'
import { type Maybe, present, typed } from '@/lib/base/text'
import type { Attachment, Column } from '@/lib/report/document/model'
import type { Tally } from './survey'

export type Table = Omit<Attachment, 'label'>

export interface Field<Row> extends Omit<Column, 'heading'> {
  heading: Phrase
  value: (row: Row, index: number) => string | null
}

/** Numbers the rows, and drops the columns that are empty throughout. */
export function tabulate<Row>(
  title: Phrase,
  rows: Row[],
  language: Language,
  fields: Maybe<Field<Row>>[],
  number = (_: Row, index: number): string => String(index + 1),
): Table {
  const serial: Field<Row> = {
    heading: { en: 'No.', zh: '序号' },
    weight: language === 'en' ? 7.5 : 6,
    align: 'center',
    value: number,
  }
  const used = [serial, ...present(fields)].filter((field) =>
    rows.some((row, index) => field.value(row, index) !== null),
  )
  return {
    title: title[language],
    columns: used.map(({ heading, weight, align }) => ({ heading: heading[language], weight, align })),
    rows: rows.map((row, index) => used.map((field) => field.value(row, index) ?? '—')),
  }
}

/** A cell of several lines, or `null` for none. */
export function stack(...lines: Maybe<string>[]): string | null {
  return present(present(lines).map(typed)).join('\n') || null
}

/** With no such host, a zero would read as a count that somebody made, so the cell is blank. */
export function hostCountFields<Row>(count: (row: Row) => Tally, language: Language): Field<Row>[] {
  const field = (key: keyof Tally, among: keyof Tally, heading: Phrase): Field<Row> => ({
    heading,
    weight: language === 'en' ? 11 : 9,
    align: 'center',
    value: (row) => (count(row)[among] > 0 ? String(count(row)[key]) : null),
  })
  return [
    field('hit', 'hit', { en: 'Hosts hit', zh: '受影响\n主机' }),
    field('fixed', 'hit', { en: 'Of them fixed', zh: '其中\n已修复' }),
    field('unknown', 'unknown', { en: 'Status open', zh: '状态不\n明主机' }),
  ]
}
