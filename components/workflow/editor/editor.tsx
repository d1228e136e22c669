'use client'

import { ReactFlowProvider } from '@xyflow/react'
import { useSearchParams } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ComponentProps, type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import type { AssistantSetup } from '@/components/assistant/chat-view'
import { Callout } from '@/components/ui/callout'
import { latePart, useLatePart } from '@/components/ui/late-part'
import { useHydrated } from '@/components/ui/use-hydrated'
import { nodeStatuses } from '@/components/workflow/canvas/run-graph'
import type { Phrase } from '@/lib/base/language'
import type { Op } from '@/lib/workflow/edits/ops'
import type { AssistantPanel } from './assistant/assistant-panel'
import { ProposalPreview } from './assistant/proposal-preview'
import { EditorCanvas } from './canvas/editor-canvas'
import { AddNodePicker, FindNodePicker, Palette } from './canvas/palette'
import { CommandsContext, type Place, useNewCommands } from './canvas/use-commands'
import { useShortcuts } from './canvas/use-shortcuts'
import { EditorContext } from './editor-context'
import { codePart } from './fields/code-field'
import { Notices } from './notices/notices'
import { ProblemsPanel } from './problem-list'
import { type PanelTab, SidePanel } from './side-panel'
import type { DraftState } from './sync/draft-state'
import { useTestRun } from './test/use-test-run'
import { Toolbar } from './toolbar'
import { type EditorProps, useEditorState } from './use-editor-state'

const assistantPart = latePart(() => import('./assistant/assistant-panel'))

const FIELDS = 'input, textarea, select, [contenteditable]'

type Props = EditorProps & { assistant: AssistantSetup }

export function Editor(props: Props): ReactNode {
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

function OpenEditor(props: Props): ReactNode {
  const [refusal, setRefusal] = useState<Phrase | null>(null)
  const [editor, draft] = useEditorState(props, setRefusal)
  useEffect(() => {
    void codePart.load()
    if (props.mayEdit) void assistantPart.load()
  }, [props.mayEdit])
  return (
    <EditorContext value={editor}>
      <Workspace
        draft={draft}
        mayEdit={props.mayEdit}
        assistant={props.assistant}
        notices={(onReveal) => (
          <Notices {...{ draft, refusal, onReveal }} onDismiss={() => setRefusal(null)} />
        )}
      />
    </EditorContext>
  )
}

function Assistant(props: ComponentProps<typeof AssistantPanel>): ReactNode {
  const t = useTranslations('editor')
  const part = useLatePart(assistantPart)
  if (part !== 'failed') return part && <part.AssistantPanel {...props} />
  return (
    <Callout tone="warning" className="m-4">
      {t('assistantMissing')}
    </Callout>
  )
}

function Workspace({
  draft,
  mayEdit,
  assistant,
  notices,
}: {
  draft: DraftState
  mayEdit: boolean
  assistant: AssistantSetup
  notices: (onReveal: () => void) => ReactNode
}): ReactNode {
  const linked = useSearchParams().has('conversation')
  const [tab, setTab] = useState<PanelTab>(linked && mayEdit ? 'assistant' : 'settings')
  const [proposed, setProposed] = useState<Op[] | null>(null)
  const [adding, setAdding] = useState<Place | null>(null)
  const [finding, setFinding] = useState(false)
  const commands = useNewCommands(setAdding, () => setTab('settings'))
  const test = useTestRun()
  const watched = tab === 'node' || tab === 'test' ? test.run : null
  const statuses = useMemo(() => watched && nodeStatuses(watched), [watched])
  const editable = mayEdit && !draft.stored.archived
  const panel = useRef<HTMLElement>(null)

  /** The palette, every node and every edge come before the form in the order of tabbing. */
  function enterSettings(): void {
    flushSync(() => setTab('settings'))
    panel.current?.querySelector<HTMLElement>(FIELDS)?.focus()
  }

  useShortcuts(
    commands,
    { add: () => setAdding({}), find: () => setFinding(true), settings: enterSettings },
    proposed === null,
  )
  return (
    <CommandsContext value={commands}>
      <div className="flex flex-col lg:absolute lg:inset-0">
        <Toolbar draft={draft} onFind={() => setFinding(true)} onTest={() => setTab('test')} />
        <div className="flex min-h-0 flex-1 max-lg:flex-col">
          {editable && <Palette onAdd={commands.add} />}
          <div className="flex min-w-0 flex-col max-lg:h-[70dvh] lg:flex-1">
            <div className="relative min-h-0 flex-1">
              <div inert={proposed !== null} className="h-full">
                <EditorCanvas statuses={statuses} onOpenNode={() => setTab('settings')} />
              </div>
              {proposed && <ProposalPreview ops={proposed} onClose={() => setProposed(null)} />}
              <div className="absolute inset-x-3 top-3 z-10 mx-auto max-w-xl space-y-2">
                {notices(() => setTab('settings'))}
              </div>
            </div>
            <ProblemsPanel onReveal={() => setTab('settings')} />
          </div>
          <SidePanel
            ref={panel}
            tab={tab}
            onTab={setTab}
            test={test}
            assistant={<Assistant setup={assistant} previewing={proposed !== null} onPreview={setProposed} />}
          />
        </div>
        {adding && (
          <AddNodePicker onPick={(block) => commands.add(block, adding)} onClose={() => setAdding(null)} />
        )}
        {finding && <FindNodePicker onClose={() => setFinding(false)} />}
      </div>
    </CommandsContext>
  )
}
