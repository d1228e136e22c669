import { useRef } from 'react'
import { freeName } from '@/lib/workflow/free-name'

export interface Row {
  name: string
  /** All but the name, as text. */
  content: string
}

export type KeyedRow = Row & { key: string }

/** The surest sign first. A new name on the same content comes before the same name, which a colleague may have taken. */
const SIGNS: ((old: Row, row: Row, isNewName: boolean, inPlace: boolean) => boolean)[] = [
  (old, row) => old.name === row.name && old.content === row.content,
  (old, row, isNewName) => isNewName && old.content === row.content,
  (old, row) => old.name === row.name,
  (_old, _row, _isNewName, inPlace) => inPlace,
]

/** Gives each row the key that it had `before`. A new row's is `freeName` of its name among those. */
export function keyedRows(before: KeyedRow[], rows: Row[]): KeyedRow[] {
  const [left, names] = [new Map(before.entries()), new Set(before.map(({ name }) => name))]
  const keys = new Map<number, string>()
  for (const sign of SIGNS) {
    rows.forEach((row, index) => {
      if (keys.has(index)) return
      for (const [place, old] of left) {
        if (!sign(old, row, !names.has(row.name), place === index)) continue
        keys.set(index, old.key)
        left.delete(place)
        return
      }
    })
  }
  const taken = new Set(before.map(({ key }) => key))
  return rows.map((row, index) => {
    const key = keys.get(index) ?? freeName(row.name, taken)
    taken.add(key)
    return { ...row, key }
  })
}

/** React keys under which a row keeps the caret while its name changes, or a colleague adds or removes one above it. */
export function useRowKeys(rows: [name: string, rest: unknown][]): string[] {
  const shown = useRef<KeyedRow[]>([])
  shown.current = keyedRows(
    shown.current,
    rows.map(([name, rest]) => ({ name, content: JSON.stringify(rest) })),
  )
  return shown.current.map(({ key }) => key)
}
