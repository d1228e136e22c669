import type { Metadata } from 'next'
import { headers } from 'next/headers'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import type { ItemProps } from '@/app/_shared/page'
import { Callout } from '@/components/ui/callout'
import { PageFrame } from '@/components/ui/shell/page-frame'
import { BackTitle } from '@/components/workflow/library/back-title'
import { TriggerList } from '@/components/workflow/triggers/trigger-list'
import { triggerFor } from '@/lib/engine/library/fixed-input'
import { definitionAt } from '@/lib/engine/library/workflows'
import { listTriggers } from '@/lib/engine/triggers/store'
import { hasRole } from '@/lib/platform/accounts/roles'
import { environment } from '@/lib/platform/config/environment'
import { loadWorkflow } from '../load'
import {
  changeTriggerAction,
  createTriggerAction,
  deleteTriggerAction,
  replaceTriggerKeyAction,
} from './actions'

export async function generateMetadata({ params }: ItemProps): Promise<Metadata> {
  const [{ title }, t] = await Promise.all([
    loadWorkflow((await params).id, '/triggers'),
    getTranslations('triggers'),
  ])
  return { title: t('title', { name: title }) }
}

export default async function TriggersPage({ params }: ItemProps): Promise<ReactNode> {
  const { id } = await params
  const [{ actor, draft, title }, t] = await Promise.all([
    loadWorkflow(id, '/triggers'),
    getTranslations('triggers'),
  ])
  const { archived, publishedRevision } = draft
  const definition = publishedRevision === null ? draft.definition : await definitionAt(id, publishedRevision)
  const actions = {
    create: createTriggerAction.bind(null, id),
    change: changeTriggerAction,
    replaceKey: replaceTriggerKeyAction,
    remove: deleteTriggerAction,
  }
  const mayEdit = hasRole(actor, 'editor')
  return (
    <PageFrame className="max-w-3xl">
      <BackTitle href={`/workflows/${id}`} label={t('back')}>
        {t('title', { name: title })}
      </BackTitle>
      {(archived || publishedRevision === null) && (
        <Callout tone="warning">{t(archived ? 'archived' : 'unpublished')}</Callout>
      )}
      {!mayEdit && <Callout>{t('editorsOnly')}</Callout>}
      <TriggerList
        workflowId={id}
        triggers={(await listTriggers(id)).map((trigger) => triggerFor(actor, trigger))}
        origin={await siteOrigin()}
        inputs={definition.inputs ?? []}
        actions={mayEdit ? actions : null}
      />
    </PageFrame>
  )
}

async function siteOrigin(): Promise<string> {
  const sent = await headers()
  const scheme = sent.get('x-forwarded-proto')?.startsWith('https') ? 'https' : 'http'
  return environment().url?.origin ?? `${scheme}://${sent.get('host')}`
}
