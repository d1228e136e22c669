'use client'

import { ReactFlowProvider } from '@xyflow/react'
import { X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useMemo, useState } from 'react'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import { nodeStatuses } from '../run/node-statuses'
import { IconButton } from '../ui/button'
import { Callout } from '../ui/callout'
import { useHydrated } from '../ui/use-hydrated'
import { EditorCanvas } from './canvas/editor-canvas'
import { AddNodePicker, FindNodePicker } from './canvas/node-pickers'
import { Palette } from './canvas/palette'
import { type Place, useCommands } from './canvas/use-commands'
import { useShortcuts } from './canvas/use-shortcuts'
import { EditorContext } from './editor-context'
import { ProblemsPanel } from './problems-panel'
import { type PanelTab, SidePanel } from './side-panel'
import { StuckEdit } from './stuck-edit'
import type { DraftState } from './sync/draft-store'
import { useTestRun } from './test/use-test-run'
import { Toolbar } from './toolbar'
import { type EditorProps, useEditorState } from './use-editor-state'

export function Editor(props: EditorProps): ReactNode {
  // Drawn only in the browser: it needs the window's size and the edits kept there.
  const hydrated = useHydrated()
  return (
    <main id="content" className="relative min-h-[32rem] flex-1">
      {hydrated && (
        <ReactFlowProvider>
          <OpenEditor {...props} />
        </ReactFlowProvider>
      )}
    </main>
  )
}

function OpenEditor(props: EditorProps): ReactNode {
  const t = useTranslations('common')
  const say = usePhrase()
  const [refusal, setRefusal] = useState<Phrase | null>(null)
  const [editor, draft] = useEditorState(props, setRefusal)
  return (
    <EditorContext value={editor}>
      <Workspace draft={draft} mayEdit={props.mayEdit}>
        {draft.stuck && <StuckEdit stuck={draft.stuck} stored={draft.stored.definition} />}
        {refusal && (
          <div className="rounded-md bg-surface shadow-md">
            <Callout tone="danger">
              <IconButton
                label={t('close')}
                className="float-right -my-1 -mr-1.5"
                onClick={() => setRefusal(null)}
              >
                <X />
              </IconButton>
              {say(refusal)}
            </Callout>
          </div>
        )}
      </Workspace>
    </EditorContext>
  )
}

function Workspace({
  draft,
  mayEdit,
  children: notices,
}: {
  draft: DraftState
  mayEdit: boolean
  children: ReactNode
}): ReactNode {
  const [tab, setTab] = useState<PanelTab>('settings')
  const [adding, setAdding] = useState<Place | null>(null)
  const [finding, setFinding] = useState(false)
  const commands = useCommands(() => setTab('settings'))
  const test = useTestRun()
  const watched = tab === 'settings' ? null : test.run
  const statuses = useMemo(() => watched && nodeStatuses(watched), [watched])
  const editable = mayEdit && !draft.stored.archived
  useShortcuts(commands, { add: () => setAdding({}), find: () => setFinding(true) })
  return (
    <div className="flex flex-col lg:absolute lg:inset-0">
      <Toolbar
        draft={draft}
        onFind={() => setFinding(true)}
        onTidy={commands.tidy}
        onTest={() => setTab('test')}
      />
      <div className="flex min-h-0 flex-1 max-lg:flex-col">
        {editable && <Palette onAdd={commands.add} />}
        <div className="flex min-w-0 flex-col max-lg:h-[70dvh] lg:flex-1">
          <div className="relative min-h-0 flex-1">
            <EditorCanvas
              commands={commands}
              statuses={statuses}
              onAskForNode={setAdding}
              onOpenNode={() => setTab('settings')}
            />
            <div className="absolute inset-x-3 top-3 z-10 mx-auto max-w-xl space-y-2">{notices}</div>
          </div>
          <ProblemsPanel onReveal={() => setTab('settings')} />
        </div>
        <SidePanel tab={tab} onTab={setTab} commands={commands} test={test} onAskForNode={setAdding} />
      </div>
      {adding && (
        <AddNodePicker onPick={(block) => commands.add(block, adding)} onClose={() => setAdding(null)} />
      )}
      {finding && <FindNodePicker onClose={() => setFinding(false)} />}
    </div>
  )
}
