import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import type { ItemProps } from '@/app/_shared/page'
import { currentSetup } from '@/lib/engine/tools/setup'
import { hasRole } from '@/lib/platform/accounts/roles'
import { modelFor } from '@/lib/platform/models/models'
import { readHostsAction } from '../../runs/[id]/actions'
import {
  answerTestAction,
  cancelTestAction,
  checkTriggersAction,
  editAction,
  publishAction,
  readSetupAction,
  startTestAction,
  tryNodeAction,
} from './actions'
import { loadWorkflow } from './load'
import { PluggedEditor } from './plugged-editor'

export async function generateMetadata({ params }: ItemProps): Promise<Metadata> {
  return { title: (await loadWorkflow((await params).id, '')).title }
}

export default async function EditorPage({ params }: ItemProps): Promise<ReactNode> {
  const { id } = await params
  const { actor, draft } = await loadWorkflow(id, '')
  const { revision, publishedRevision, archived, definition } = draft
  return (
    <PluggedEditor
      key={id}
      workflowId={id}
      userId={actor.id ?? ''}
      // As text: React's own encoding is slow on large objects, and drops a key named `__proto__`.
      storedJson={JSON.stringify({ revision, publishedRevision, archived, definition })}
      setup={await currentSetup()}
      mayEdit={hasRole(actor, 'editor')}
      assistant={{ hasModel: (await modelFor('assistant')) !== null, isAdmin: hasRole(actor, 'admin') }}
      actions={{
        edit: editAction.bind(null, id),
        checkTriggers: checkTriggersAction.bind(null, id),
        publish: publishAction.bind(null, id),
        startTest: startTestAction.bind(null, id),
        tryNode: tryNodeAction.bind(null, id),
        readSetup: readSetupAction,
        cancelTest: cancelTestAction,
        answer: answerTestAction,
      }}
      readHosts={readHostsAction}
    />
  )
}
