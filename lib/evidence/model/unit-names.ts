/** What an inventory is uploaded for when all its hosts are the organisation's own. */
export const OWN_UNIT = '本级'

const OWN_WORDS = /^(本级|theorgani[sz]ationitself)$/

/** A name without case, spaces or full-width forms, so that a repeat is known. */
export function unitKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}]/gu, '')
}

/** Whether a row can be the host that someone names. A row's `unit` is `null` if it is known to be the organisation's own. */
export function fitsOwner(named: { unit?: string | null }, row: { unit?: string | null }): boolean {
  return !named.unit || row.unit === undefined || ownerKey(named) === ownerKey(row)
}

/** The same for all hosts of one unit, and empty for the organisation's own and for those with no unit. */
export function ownerKey({ unit }: { unit?: string | null }): string {
  const key = unit ? unitKey(unit) : ''
  return OWN_WORDS.test(key) ? '' : key
}
