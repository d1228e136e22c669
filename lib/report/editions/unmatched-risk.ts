import { AppError } from '@/lib/base/errors'
import { verbatim } from '@/lib/base/language'
import { listOf } from '@/lib/base/text'
import { findUnmatched } from '@/lib/triage/notices/newer-inventories'
import { matchAgain } from '@/lib/triage/watch/news'
import type { Subject } from './owner'

/** A report must not go out past bad news that is on record. An inventory with none holds nothing up. */
export async function refuseUnmatchedRisk({ items }: Subject): Promise<void> {
  for (const { triage, inventories } of await findUnmatched(items)) {
    const { raised, proposals } = await matchAgain(triage, inventories)
    if (raised.length === 0 && !proposals.some(({ kind }) => kind === 'regressed')) continue
    const names = listOf(inventories.map(({ name }) => verbatim(`“${name}”`)))
    throw new AppError('inventory-unmatched', {
      en: `Hosts that may be affected are missing from this report: they are in ${names.en}, imported since the triage began. Match that first, on the notice’s page or the triage’s Hosts tab.`,
      zh: `排查开始后导入的台账${names.zh}中有可能受影响的主机，本报告尚未计入。请先在通知页面或排查的“主机”页比对该台账。`,
    })
  }
}
