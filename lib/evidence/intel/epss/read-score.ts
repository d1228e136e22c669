import { numberUpTo, objectOf, timeOf } from '@/lib/base/loose-json'
import { isCveId } from '@/lib/evidence/model/ids'
import type { EpssScore } from '@/lib/evidence/model/vulnerability'
import { badMember, recordIdOf } from '../record-ids'
import type { Row } from '../store'

/** Takes `{cve, epss, percentile?, date?}`, as the API sends it. */
export function epssRowOf(json: unknown): Row {
  const item = objectOf(json)
  const id = recordIdOf(item.cve)
  if (!id || !isCveId(id)) throw badMember('EPSS', 'cve', item.cve)
  const [probability, percentile] = [numberUpTo(1, item.epss), numberUpTo(1, item.percentile)]
  if (probability === null) throw badMember('EPSS', 'epss', item.epss)
  if (percentile === null && item.percentile) throw badMember('EPSS', 'percentile', item.percentile)
  // By the day, since the file gives a time and the API does not.
  const date = timeOf(item.date)?.slice(0, 10) ?? null
  const score: EpssScore = { probability, percentile, date }
  return { source: 'epss', id, updatedAt: timeOf(date), aliases: [], bodyJson: JSON.stringify(score) }
}
