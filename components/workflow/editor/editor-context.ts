import { createContext, type Dispatch, type ReactNode, type SetStateAction, use } from 'react'
import type { Outcome } from '@/components/ui/outcome'
import type { AnswerActions } from '@/components/workflow/question/answer-actions'
import type { JsonObject } from '@/lib/base/json'
import type { Trial } from '@/lib/engine/runs/trials'
import type { Run } from '@/lib/report/runs/get-run'
import type { Definition, Position } from '@/lib/workflow/definition'
import type { Op } from '@/lib/workflow/edits/ops'
import type { Problem } from '@/lib/workflow/validate/problem'
import type { Setup } from '@/lib/workflow/validate/setup'
import type { UnsavedJson } from './fields/unsaved-json'
import type { Selection } from './selection'
import type { Transport } from './sync/draft-state'
import type { DraftStore } from './sync/draft-store'

/** The server actions of one workflow. The page hands them down, since components do not import from it. */
export interface EditorActions extends Pick<AnswerActions, 'answer'> {
  edit(editJson: string): ReturnType<Transport['send']>
  readSetup(): Promise<Outcome<Setup>>
  checkTriggers(revision: number): Promise<Outcome<Problem[]>>
  publish(revision: number): Promise<Outcome>
  startTest(revision: number, input: JsonObject): Promise<Outcome<string>>
  cancelTest(runId: string): Promise<Outcome>
  tryNode(trial: {
    revision: number
    nodeId: string
    input: JsonObject
    subject?: string
  }): Promise<Outcome<Trial>>
}

export interface EditorState {
  workflowId: string
  userId: string
  store: DraftStore
  actions: EditorActions
  /** What a plugin shows beside a test run's status. */
  testBadges(run: Run): ReactNode
  setup: Setup
  editable: boolean
  definition: Definition
  positions: ReadonlyMap<string, Position>
  problems: Problem[]
  unsavedJson: UnsavedJson
  selection: Selection
  select: Dispatch<SetStateAction<Selection>>
  /** Selects a node and brings it into view. */
  reveal(nodeId: string): void
  /** Returns whether the ops applied; if not, the person has been told why. */
  edit(ops: Op[], mergeKey?: string): boolean
  step(direction: 'undo' | 'redo'): void
  /** Calls `action` with the revision on screen, once that is saved. */
  whenSaved<Value>(action: (revision: number) => Promise<Outcome<Value>>): Promise<Outcome<Value>>
}

export const EditorContext = createContext<EditorState | null>(null)

export function useEditor(): EditorState {
  const editor = use(EditorContext)
  if (!editor) throw new Error('This component needs an Editor above it.')
  return editor
}
