import { Radar } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { sendJson } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useRefreshWhile } from '@/components/ui/use-refresh-while'
import type { SearchTopic } from '@/lib/evidence/searches/model'
import type { SearchView } from '@/lib/triage/cases/search-view'

/** Says which devices are being searched, and lets an analyst bring their searches up to now. */
export function DeviceSearches({
  view,
  topic,
  linkUrl,
}: {
  view: SearchView
  topic: SearchTopic
  linkUrl: string | null
}): ReactNode {
  const t = useTranslations('searches')
  const [format, router] = [useFormatter(), useRouter()]
  const { pending, failure, run } = useAction()
  const devices = view.devices.filter(({ topics }) => topics.includes(topic))
  const busy = devices.filter(({ isSearching }) => isSearching)
  useRefreshWhile(busy.length > 0, 3000)
  const names = format.list((busy.length > 0 ? busy : devices).map(({ name }) => name))
  if (busy.length > 0) return <p className="text-muted">{t('askingDevices', { names })}</p>
  if (devices.length === 0 || linkUrl) return null
  const ask = (): void =>
    run(
      () => sendJson(`/api/v1/runs/${view.runId}/searches`, { unitId: view.unitId }),
      () => router.refresh(),
    )
  return (
    <>
      <Button size="small" busy={pending} onClick={ask}>
        <Radar />
        {t('askDevices', { names })}
      </Button>
      <FailureNote failure={failure} />
    </>
  )
}
