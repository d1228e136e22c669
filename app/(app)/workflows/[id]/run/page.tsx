import type { Metadata } from 'next'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import type { ItemProps } from '@/app/_shared/page'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { PageFrame } from '@/components/ui/shell/page-frame'
import { BackTitle } from '@/components/workflow/library/back-title'
import { InputForm } from '@/components/workflow/library/input-form'
import { definitionAt } from '@/lib/engine/library/workflows'
import { hasRole } from '@/lib/platform/accounts/roles'
import { runAction } from '../../actions'
import { loadWorkflow } from '../load'

export async function generateMetadata({ params }: ItemProps): Promise<Metadata> {
  return { title: (await loadWorkflow((await params).id, '/run')).title }
}

export default async function StartPage({ params }: ItemProps): Promise<ReactNode> {
  const { id } = await params
  const [{ actor, draft, title }, t] = await Promise.all([loadWorkflow(id, '/run'), getTranslations()])
  const revision = draft.archived ? null : draft.publishedRevision
  return (
    <PageFrame className="max-w-2xl">
      <BackTitle href="/workflows" label={t('editor.back')}>
        {title}
      </BackTitle>
      {revision === null || !hasRole(actor, 'analyst') ? (
        <Callout>{t(revision === null ? 'workflows.notRunnable' : 'workflows.mayNotRun')}</Callout>
      ) : (
        <Card title={t('workflows.runRevision', { revision })}>
          <InputForm
            inputs={(await definitionAt(id, revision)).inputs ?? []}
            name={`run.${id}`}
            submit={t('workflows.run')}
            action={runAction.bind(null, id)}
          />
        </Card>
      )}
    </PageFrame>
  )
}
