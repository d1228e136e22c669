import { getLocale, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { UnitNamesNote } from '@/components/triage/inventory/unit-names-note'
import { Callout } from '@/components/ui/callout'
import { hostRows, inventoryChoices, proposalRows } from '@/lib/triage/cases/host-view'
import type { StoredCase } from '@/lib/triage/cases/load-case'
import { CompareInventories } from './compare-inventories'
import { HostFiles } from './host-files'
import { HostTable } from './host-table'
import { ComparisonNotes } from './match-card'
import { Proposals } from './proposals'

export async function HostsTab({
  triage,
  editable,
}: {
  triage: StoredCase
  editable: boolean
}): Promise<ReactNode> {
  const [t, language] = await Promise.all([getTranslations('comparison'), getLocale()])
  const [rows, choices] = await Promise.all([hostRows(triage, language), inventoryChoices(triage)])
  const proposals = editable ? proposalRows(triage, language) : []
  const { comparison } = triage
  const tUnits = await getTranslations('units')
  return (
    <div className="space-y-3">
      {Boolean(triage.units?.length) && <Callout>{tUnits('ownHosts')}</Callout>}
      {comparison && <ComparisonNotes comparison={comparison} />}
      {triage.hosts.some(({ unit }) => unit) && <UnitNamesNote />}
      {editable && choices.some(({ newer }) => newer) && <Callout tone="accent">{t('newerHint')}</Callout>}
      {comparison && proposals.length > 0 && (
        <Proposals key={comparison.at} at={comparison.at} proposals={proposals} />
      )}
      <HostTable
        rows={rows}
        version={triage.hostsVersion}
        editable={editable}
        files={<HostFiles editable={editable} />}
      >
        {editable && <CompareInventories choices={choices} />}
      </HostTable>
    </div>
  )
}
