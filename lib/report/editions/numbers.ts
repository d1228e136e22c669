import { AppError } from '@/lib/base/errors'
import { db, type Transaction } from '@/lib/platform/db/client'
import { formatDocumentNumber } from '@/lib/report/compose/frame'
import type { Letterhead } from '@/lib/triage/rules/letterhead'
import { dayOf } from '@/lib/triage/rules/wording/dates'

/** Numbers run by prefix and year. */
export interface Series {
  numberPrefix: string
  numberYear: number
}

export function seriesOf({ numberPrefix, timeZone }: Letterhead, at = new Date().toISOString()): Series {
  return { numberPrefix: numberPrefix ?? '', numberYear: Number(dayOf(at, timeZone).slice(0, 4)) }
}

/** Only a suggestion: the office also numbers papers that never pass through here. */
export async function nextSerial(letterhead: Letterhead): Promise<number> {
  const { _max } = await db().edition.aggregate({ where: seriesOf(letterhead), _max: { numberSerial: true } })
  return (_max.numberSerial ?? 0) + 1
}

/** Holds the series until the transaction ends, so that two reports cannot both find a number free. */
export async function claimSerial(tx: Transaction, series: Series, numberSerial: number): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`number ${series.numberPrefix}`}))`
  const taken = await tx.edition.findFirst({ where: { ...series, numberSerial }, select: { fileName: true } })
  if (!taken) return
  const number = formatDocumentNumber(series.numberPrefix, series.numberYear, numberSerial).zh
  throw new AppError('number-taken', {
    en: `${number} was already issued, as ${taken.fileName}. Ask the office for another number.`,
    zh: `${number}已用于 ${taken.fileName}，请向办公室另取文号。`,
  })
}
