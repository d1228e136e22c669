import type { Phrase } from '@/lib/base/language'
import { badCell, cleanCell, wordOf } from '../host-input/cells'
import type { UnitName } from '../units'
import { OWN_PART } from '../wording/units'
import { digestOf, readRowKey } from './row-key'
import { headerLine, type Sheet } from './sheet-rows'

export const UNIT_HEADING: Phrase = { en: 'Unit', zh: '单位' }

/** What a row's key says that it belongs to. */
export function scopeOf(vulnerabilityId: string, unit: Pick<UnitName, 'id'> | null): string {
  return unit ? `${vulnerabilityId}/${unit.id}` : vulnerabilityId
}

/**
 * A returned host sheet, once for each part that has rows in it, the others' rows left blank.
 * A row belongs where its key says, and a new one where its Unit column says.
 */
export function splitByPart(
  vulnerabilityId: string,
  units: UnitName[],
  sheets: Sheet[],
): { parts: { unit: UnitName | null; sheets: Sheet[] }[]; problems: Phrase[] } {
  if (units.length === 0) return { parts: [{ unit: null, sheets }], problems: [] }
  const byKey = new Map(units.map((unit) => [digestOf(scopeOf(vulnerabilityId, unit)), unit]))
  const byName = new Map<string, UnitName | null>([
    ...['', OWN_PART.en, OWN_PART.zh].map((name): [string, null] => [wordOf(name), null]),
    ...units.map((unit): [string, UnitName] => [wordOf(cleanCell(unit.name)), unit]),
  ])
  const problems: Phrase[] = []
  const placed = sheets.map((sheet) => {
    const cleaned = sheet.rows.map((cells) => cells.map(cleanCell))
    const header = headerLine(cleaned)
    const column = cleaned[header]?.findIndex((cell) => /^(unit|单位)$/i.test(cell)) ?? -1
    const owners = cleaned.map((cells, line) => {
      if (header < 0 || line <= header || !cells.some(Boolean)) return undefined
      const [key, name = ''] = [cells.map(readRowKey).find(Boolean), cells[column]]
      const owner = key ? (byKey.get(key.vulnerability) ?? null) : byName.get(wordOf(name))
      if (owner === undefined) problems.push(unknownUnit(name, line + 1))
      return owner
    })
    return { sheet, header, owners }
  })
  const found = new Set(placed.flatMap(({ owners }) => owners).filter((owner) => owner !== undefined))
  if (found.size + problems.length === 0) return { parts: [{ unit: null, sheets }], problems }
  const parts = [...found].map((unit) => ({
    unit,
    sheets: placed.map(({ sheet, header, owners }) => ({
      ...sheet,
      rows: sheet.rows.map((cells, line) => (line === header || owners[line] === unit ? cells : [])),
    })),
  }))
  return { parts, problems }
}

function unknownUnit(name: string, line: number): Phrase {
  const problem = { en: `this triage has no unit “${name}”.`, zh: `本次排查没有单位“${name}”。` }
  return badCell('unknown-unit', { en: `Row ${line}`, zh: `第 ${line} 行` }, problem).phrase
}
