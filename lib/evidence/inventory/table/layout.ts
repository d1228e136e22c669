import type { Phrase } from '@/lib/base/language'
import type { Field } from '../model'
import { fieldOf, findNamesake, fitsAnyProduct, subjectOf } from './headings'

/** The columns that describe one product. A row may have several: system, middleware, database. */
export interface Slot {
  product?: number
  version?: number
  vendor?: number
  /** The product that a heading such as "Tomcat version" names. */
  named?: string
}

export function columnsWith(fields: Field[], field: Field): number[] {
  return fields.flatMap((each, at) => (each === field ? [at] : []))
}

export function slotsOf(headings: string[], fields: Field[]): Slot[] {
  const slots: Slot[] = columnsWith(fields, 'product').map((product) => ({ product }))
  const headingAt = (at = -1): string => headings[at] ?? ''
  const loose = columnsWith(fields, 'version').filter((version) => {
    const namesake = findNamesake(headings, version)
    const slot = slots.find((each) => each.version === undefined && each.product === namesake)
    if (slot) slot.version = version
    return !slot
  })
  for (const version of loose) {
    const free = slots.filter((slot) => slot.version === undefined)
    const nearest = free.findLast(({ product = 0 }) => product < version) ?? free[0]
    const isGeneral = fitsAnyProduct(headingAt(version))
    if (isGeneral && nearest) nearest.version = version
    // The user marked a column such as "Tomcat" as holding versions.
    else if (fieldOf(headingAt(version)) !== 'version')
      slots.push({ version, named: headingAt(version) || undefined })
    else slots.push({ version, named: isGeneral ? undefined : subjectOf(headingAt(version)) })
  }
  // Given to the wrong product, a vendor would make a true match look like a namesake.
  for (const vendor of columnsWith(fields, 'vendor')) {
    const beside = [vendor + 1, vendor - 1].map((at) =>
      slots.find((slot) => slot.product === at || slot.version === at),
    )
    const slot =
      slots.length === 1 ? slots[0] : beside.find((each) => each && isPlainProduct(headingAt(each.product)))
    if (slot && isPlainProduct(headingAt(slot.product))) slot.vendor ??= vendor
  }
  return slots
}

/** Says which product a plain "Version" went to, where another has none and might have been meant. */
export function warningOfPairing(headings: string[], fields: Field[]): Phrase | null {
  const slots = slotsOf(headings, fields)
  if (slots.every(({ version }) => version !== undefined)) return null
  const guessed = slots.find(
    ({ product = -1, version = -1 }) =>
      headings[product] && headings[version] && findNamesake(headings, version) !== product,
  )
  if (!guessed) return null
  const [product, version] = [headings[guessed.product ?? -1], headings[guessed.version ?? -1]]
  return {
    en: `The column “${version}” was taken as the version of “${product}”. If it belongs to another, leave “${product}” out or rename the column.`,
    zh: `“${version}”列已按“${product}”的版本读取。若它属于其他软件，请不读取“${product}”列或修改列名。`,
  }
}

/** Beside a system or a database, "vendor" is usually the hardware's. */
function isPlainProduct(heading: string): boolean {
  return !/^(os|db)\b|operating|middleware|database|操作系统|中间件|数据库/i.test(heading)
}
