import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Input, Select } from '@/components/ui/field'
import { HOST_STATUSES, type Host } from '@/lib/triage/rules/case'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'

interface View {
  filter: string
  status: string
}

export function HostFilters({
  hosts,
  view,
  onChange,
}: {
  hosts: Host[]
  view: View
  onChange: (change: Partial<View>) => void
}): ReactNode {
  const t = useTranslations('hosts')
  const counts = countHosts(hosts)
  return (
    <div className="flex gap-2 max-sm:order-first max-sm:w-full sm:ml-auto">
      <Input
        type="search"
        aria-label={t('filter')}
        placeholder={t('filter')}
        value={view.filter}
        onChange={({ target }) => onChange({ filter: target.value })}
        className="h-8 sm:w-52"
      />
      <Select
        aria-label={t('status')}
        value={view.status}
        onChange={({ target }) => onChange({ status: target.value })}
        className="h-8 sm:w-auto"
      >
        <option value="">{`${t('all')} (${counts.total})`}</option>
        {HOST_STATUSES.map((status) => (
          <option key={status} value={status}>{`${t(`statuses.${status}`)} (${counts[status]})`}</option>
        ))}
      </Select>
    </div>
  )
}
