import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Tabs } from '@/components/ui/tabs'

/** The pages of those who build workflows. `search` stays between the two lists of workflows. */
export function WorkflowTabs({
  current,
  search,
}: {
  current: 'active' | 'archived' | 'runs' | 'tools'
  search?: string
}): ReactNode {
  const t = useTranslations()
  const list = (query: Record<string, string>): string =>
    `/workflows?${new URLSearchParams({ ...(search && { q: search }), ...query })}`
  const tabs = [
    ['active', list({}), t('workflows.active')],
    ['archived', list({ show: 'archived' }), t('workflows.archived')],
    ['runs', '/runs', t('shell.runs')],
    ['tools', '/tools', t('shell.tools')],
  ] as const
  return (
    <Tabs
      label={t('shell.workflows')}
      tabs={tabs.map(([name, href, label]) => ({ href, label, current: name === current }))}
    />
  )
}
