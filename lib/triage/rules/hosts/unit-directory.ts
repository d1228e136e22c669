import { ownerKey, unitKey } from '@/lib/evidence/model/unit-names'
import type { Host } from '../case'
import type { UnitName } from '../units'

/** Whom a written name means: a unit, the organisation itself (`null`), or nobody known. */
export type UnitDirectory = (written: string) => UnitName | null | undefined

export interface UnitAlias {
  key: string
  unitId: string | null
}

/** A name on the list goes before an alias, and an alias before a unit that has left the list. */
export function createDirectory(
  units: (UnitName & { archived: boolean })[],
  aliases: UnitAlias[],
): UnitDirectory {
  const byId = new Map(units.map((unit) => [unit.id, unit]))
  const named = (isArchived: boolean): [string, UnitName][] =>
    units.filter(({ archived }) => archived === isArchived).map((unit) => [unitKey(unit.name), unit])
  const byKey = new Map<string, UnitName | null | undefined>([
    ...named(true),
    ...aliases.map(({ key, unitId }) => [key, unitId === null ? null : byId.get(unitId)] as const),
    ...named(false),
  ])
  return (written) => (ownerKey({ unit: written }) === '' ? null : byKey.get(unitKey(written)))
}

/** The item under the unit that `written` means. A name that nobody has resolved stands for itself. */
export function underUnit<Item extends Pick<Host, 'unit' | 'writtenUnit'>>(
  item: Item,
  written: string,
  directory: UnitDirectory,
): Item {
  const found = directory(written)
  return { ...item, unit: found === undefined ? written : (found?.name ?? null), writtenUnit: written }
}

const MOST_PROPOSED = 3
/** Most names end in one of these, so sharing it says nothing. */
const KIND = /(有限(责任)?公司|公司|医院|分局|中心|学院|大学|局|hospital|office|branch|ltd\.?)$/

/** The listed units that a name may mean, likeliest first. Only a person makes one of them count. */
export function findNearUnits<Unit extends UnitName>(written: string, units: Unit[]): Unit[] {
  const key = unitKey(written)
  return units
    .map((unit) => ({ unit, likeness: measureLikeness(key, unitKey(unit.name)) }))
    .filter(({ likeness }) => likeness > 0)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, MOST_PROPOSED)
    .map(({ unit }) => unit)
}

/** 市一院 shortens 市第一人民医院, and a slip of the pen changes one character. */
function measureLikeness(one: string, other: string): number {
  const [short, long] = one.length <= other.length ? [one, other] : [other, one]
  const [stem, longStem] = [short.replace(KIND, ''), long.replace(KIND, '')]
  const shared = countInOrder(stem, long)
  const isShortened = shared === stem.length && shared > 1
  const isSlip = shared === stem.length - 1 && shared > 2 && longStem.length - stem.length <= 1
  return isShortened || isSlip ? Number(isShortened) + countInOrder(short, long) / long.length : 0
}

/** The length of the longest common subsequence. */
function countInOrder(short: string, long: string): number {
  let above = new Array<number>(long.length + 1).fill(0)
  for (const character of short.split('')) {
    const row = [0]
    for (let at = 0; at < long.length; at++)
      row.push(long[at] === character ? (above[at] ?? 0) + 1 : Math.max(row[at] ?? 0, above[at + 1] ?? 0))
    above = row
  }
  return above.at(-1) ?? 0
}
