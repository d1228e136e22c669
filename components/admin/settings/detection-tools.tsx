'use client'

import { Radar } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { SyncFailure } from '@/components/triage/inventory/failed-syncs'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { ListCard } from '@/components/ui/card'
import { AddButton, ConfirmButton, EditButton, RemoveButton } from '@/components/ui/dialog'
import { Link } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { useAction, useResult } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { useRefreshWhile } from '@/components/ui/use-refresh-while'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import type { SyncState } from '@/lib/triage/devices/sync'
import type { ListedTool } from '@/lib/triage/settings'
import { DetectionToolForm, type ToolChoices } from './detection-tool-form'

interface ToolActions {
  save(shown: ListedTool | null, input: unknown): Promise<Outcome>
  remove(id: string): Promise<Outcome>
  test(id: string): Promise<Outcome<{ failure: Phrase | null }>>
  sync(id: string, acceptSmaller: boolean): Promise<Outcome>
}

interface Shared {
  choices: ToolChoices
  /** `null` for those who may only read. */
  actions: ToolActions | null
}

export function DetectionTools({
  tools,
  syncs,
  ...shared
}: Shared & { tools: ListedTool[]; syncs: SyncState[] }): ReactNode {
  const t = useTranslations()
  const { choices, actions } = shared
  useRefreshWhile(
    syncs.some(({ isDue }) => isDue),
    2000,
  )
  return (
    <div className="space-y-4">
      <p className="text-muted">{t('detection.intro')}</p>
      {!actions && <Callout>{t('settings.adminOnly')}</Callout>}
      <ListCard
        title={t('detection.list')}
        actions={
          actions && (
            <AddButton label={t('detection.add')}>
              <DetectionToolForm stored={null} choices={choices} save={actions.save} />
            </AddButton>
          )
        }
        empty={{ icon: Radar, title: t('detection.none'), hint: t('detection.noneHint') }}
      >
        {tools.map((tool) => (
          // A test's result speaks only for the settings that it was made with.
          <ToolRow
            key={`${tool.id} ${tool.connection?.savedAt}`}
            tool={tool}
            sync={syncs.find(({ toolId }) => toolId === tool.id)}
            {...shared}
          />
        ))}
      </ListCard>
    </div>
  )
}

function ToolRow({
  tool,
  sync,
  choices,
  actions,
}: Shared & { tool: ListedTool; sync?: SyncState }): ReactNode {
  const t = useTranslations('detection')
  const say = usePhrase()
  const { pending, failure, result, run } = useResult<{ failure: Phrase | null }>()
  const { id, name, kind, where, connection } = tool
  const connector = choices.connectors.find(({ type }) => type === connection?.type)
  const unit = connection?.unitId
    ? (choices.units.find((each) => each.id === connection.unitId)?.name ?? t('unitGone'))
    : t('own')
  const facts = [t(`kinds.${kind}`), where, connection?.address, connection && t('coversUnit', { unit })]
  return (
    <li className="space-y-3 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <div className="wrap-anywhere min-w-0 flex-1 basis-64">
          <p className="flex flex-wrap items-center gap-2 font-medium">
            {name}
            {connector && <Badge tone="accent">{say(connector.name)}</Badge>}
          </p>
          <p className="text-muted text-xs">{facts.filter(Boolean).join(' · ')}</p>
        </div>
        {actions && connection && (
          <Button size="small" busy={pending} onClick={() => run(() => actions.test(id))}>
            {t('test')}
          </Button>
        )}
        {actions && (
          <>
            <EditButton title={t('editTitle', { name })}>
              <DetectionToolForm stored={tool} choices={choices} save={actions.save} />
            </EditButton>
            <RemoveButton effect={t('removeEffect', { name })} action={() => actions.remove(id)} />
          </>
        )}
      </div>
      <FailureNote failure={failure} />
      {result && (
        <Callout tone={result.failure ? 'danger' : 'good'}>
          {result.failure ? say(result.failure) : t('works')}
        </Callout>
      )}
      {sync && <SyncLine sync={sync} ask={actions?.sync} />}
    </li>
  )
}

function SyncLine({ sync, ask }: { sync: SyncState; ask?: ToolActions['sync'] }): ReactNode {
  const t = useTranslations('detection')
  const clock = useClock()
  const { pending, failure, run } = useAction()
  const { toolId, inventoryId, syncedAt, isDue } = sync
  return (
    <>
      <div className="flex flex-wrap items-center gap-2 text-xs">
        {inventoryId && syncedAt && (
          <Link href={`/inventories/${inventoryId}`} className="text-accent hover:underline">
            {t('syncedAt', { time: clock.moment(syncedAt) })}
          </Link>
        )}
        {isDue && (
          <span role="status" className="text-muted">
            {t('syncing')}
          </span>
        )}
        {ask && !isDue && (
          <Button size="small" busy={pending} onClick={() => run(() => ask(toolId, false))}>
            {t('syncNow')}
          </Button>
        )}
        {ask && !isDue && sync.isSmaller && (
          <ConfirmButton
            size="small"
            label={t('accept')}
            effect={t('acceptEffect')}
            action={() => ask(toolId, true)}
          />
        )}
      </div>
      <FailureNote failure={failure} />
      {sync.failure && (
        <Callout tone="warning">
          <SyncFailure failure={sync.failure} syncedAt={syncedAt} />
        </Callout>
      )}
    </>
  )
}
