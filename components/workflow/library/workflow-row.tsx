'use client'

import { Archive, ArchiveRestore, CopyPlus, Download, Play } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { buttonStyle, IconButton } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { Link } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { useHydrated } from '@/components/ui/use-hydrated'
import { usePhrase } from '@/i18n/use-phrase'
import type { WorkflowSummary } from '@/lib/engine/library/list'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { PublicationBadge } from './publication-badge'

export function WorkflowRow({
  workflow,
  actor,
  duplicate,
  setArchived,
}: {
  workflow: WorkflowSummary
  actor: Actor
  duplicate: (id: string) => Promise<Outcome>
  setArchived: (id: string, archived: boolean) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('workflows')
  const say = usePhrase()
  const clock = useClock()
  const { pending, failure, run } = useAction()
  const disabled = !useHydrated() || pending
  const { id, archived, publishedRevision } = workflow
  const path = `/workflows/${encodeURIComponent(id)}`
  return (
    <li className="relative space-y-2 px-4 py-2.5 hover:bg-subtle/60">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <div className="min-w-0 flex-1 basis-72">
          <Link href={path} className="block truncate font-medium before:absolute before:inset-0">
            {say(workflow.name)}
          </Link>
          {say(workflow.description) && <p className="truncate text-muted">{say(workflow.description)}</p>}
          <p className="mt-0.5 text-muted text-xs">
            {t('nodes', { count: workflow.nodeCount })} · {workflow.updatedBy} ·{' '}
            {clock.moment(workflow.updatedAt)}
          </p>
        </div>
        <PublicationBadge {...workflow} />
        <div className="relative flex items-center gap-0.5">
          {hasRole(actor, 'analyst') && publishedRevision !== null && !archived && (
            <Link href={`${path}/run`} className={buttonStyle({ size: 'small' }, 'mr-1.5')}>
              <Play />
              {t('run')}
            </Link>
          )}
          <a
            href={`/api/v1${path}/export`}
            aria-label={t('export')}
            title={t('export')}
            className={buttonStyle({ variant: 'ghost', size: 'icon' })}
          >
            <Download />
          </a>
          {hasRole(actor, 'editor') && (
            <>
              <IconButton label={t('duplicate')} disabled={disabled} onClick={() => run(() => duplicate(id))}>
                <CopyPlus />
              </IconButton>
              {workflow.builtIn ? (
                <span className="w-7" />
              ) : (
                <IconButton
                  label={t(archived ? 'unarchive' : 'archive')}
                  disabled={disabled}
                  onClick={() => run(() => setArchived(id, !archived))}
                >
                  {archived ? <ArchiveRestore /> : <Archive />}
                </IconButton>
              )}
            </>
          )}
        </div>
      </div>
      <FailureNote failure={failure} />
    </li>
  )
}
