import { useReactFlow } from '@xyflow/react'
import {
  useDeferredValue,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from 'react'
import { type Failure, getJson } from '@/components/ui/outcome'
import { usePolling } from '@/components/ui/use-polling'
import { pinningOps, positionsOf } from '@/components/workflow/canvas/layout'
import { jsonEqual } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { Position } from '@/lib/workflow/definition'
import type { Op } from '@/lib/workflow/edits/ops'
import { NODE_SIZE } from '@/lib/workflow/placing'
import type { Setup } from '@/lib/workflow/validate/setup'
import { validate } from '@/lib/workflow/validate/validate'
import type { EditorActions, EditorState } from './editor-context'
import { useUnsavedJson } from './fields/unsaved-json'
import { following, NOTHING, ofNodes } from './selection'
import type { DraftState } from './sync/draft-state'
import { DraftStore } from './sync/draft-store'
import { browserQueueStorage } from './sync/queue-storage'

export interface EditorProps
  extends Pick<EditorState, 'workflowId' | 'userId' | 'setup' | 'actions' | 'testBadges'> {
  /** A `StoredDraft`. */
  storedJson: string
  mayEdit: boolean
}

const POLL_MS = 1000
const READABLE_ZOOM = 0.8
/** Edits after which the automatic layout would come out the same. */
const KEEPS_LAYOUT: Op['op'][] = ['update_node', 'replace_text', 'update_edge', 'update_workflow']

const UNSAVED: Failure = {
  ok: false,
  code: 'unsaved',
  message: {
    en: 'Your latest changes are not saved yet. Try again once they are.',
    zh: '最新的修改尚未保存，请在保存后重试。',
  },
}

export function useEditorState(
  { workflowId, userId, storedJson, setup: firstSetup, mayEdit, actions, testBadges }: EditorProps,
  notify: (refusal: Phrase | null) => void,
): [EditorState, DraftState] {
  const setup = useSetup(firstSetup, actions.readSetup)
  const [store] = useState(() => {
    const path = `/api/v1/workflows/${encodeURIComponent(workflowId)}`
    return new DraftStore(
      JSON.parse(storedJson),
      {
        send: (edit) => actions.edit(JSON.stringify(edit)),
        newsAfter: (revision) => getJson(`${path}/changes?after=${revision}`),
        read: (revision) => getJson(`${path}/revisions/${revision}`),
      },
      browserQueueStorage(userId, workflowId),
    )
  })
  const draft = useSyncExternalStore(store.subscribe, store.getState)
  const { definition, renames } = draft
  useEffect(() => {
    store.resume()
    void store.sync()
  }, [store])
  usePolling(POLL_MS, () => store.poll())

  const shown = useRef<Map<string, Position>>(undefined)
  const positions = useMemo(() => {
    shown.current = positionsOf(definition, shown.current)
    return shown.current
  }, [definition])
  // Deferred, so that typing in a large workflow does not wait for it.
  const checked = useDeferredValue(definition)
  const problems = useMemo(() => validate(checked, setup), [checked, setup])
  const [selection, select] = useState(NOTHING)
  // Before anything is drawn, or a key press could go to the node that now has the old id.
  const [followed, setFollowed] = useState(0)
  if (followed < renames.length) {
    setFollowed(renames.length)
    select((now) => following(now, renames.slice(followed)))
  }
  const unsavedJson = useUnsavedJson(workflowId, renames)
  const flow = useReactFlow()
  const editable = mayEdit && !draft.stored.archived

  /** Nodes that were laid out automatically get their positions stored, or they would shift on the next visit. */
  function pinLayout(): void {
    const ops = pinningOps(definition, positions)
    if (ops.length === 0) return
    const layout = draft.unsaved === 0 && jsonEqual(ops, pinningOps(definition))
    store.edit(ops, { quiet: true, layout })
  }

  const editor: EditorState = {
    testBadges,
    workflowId,
    userId,
    store,
    actions,
    setup,
    editable,
    definition,
    positions,
    problems,
    unsavedJson,
    selection,
    select,
    reveal(nodeId) {
      const at = positions.get(nodeId)
      select(ofNodes(nodeId))
      const zoom = Math.max(flow.getZoom(), READABLE_ZOOM)
      if (at) void flow.setCenter(at.x + NODE_SIZE.width / 2, at.y + NODE_SIZE.height / 2, { zoom })
    },
    edit(ops, mergeKey) {
      if (!editable) return false
      if (ops.some(({ op }) => !KEEPS_LAYOUT.includes(op))) pinLayout()
      const refusal = store.edit(ops, { mergeKey })
      notify(refusal)
      return !refusal
    },
    step(direction) {
      if (editable) store.step(direction)
    },
    async whenSaved(action) {
      const revision = await store.savedRevision()
      return revision === null ? (store.getState().offline ?? UNSAVED) : action(revision)
    },
  }
  return [editor, draft]
}

/** Read again when the person comes back, since a missing secret or workflow is set up in another tab. */
function useSetup(atFirst: Setup, read: EditorActions['readSetup']): Setup {
  const [setup, setSetup] = useState(atFirst)
  const refresh = useEffectEvent(async () => {
    // The save status already tells of a server that cannot be reached.
    const reply = await read().catch(() => null)
    if (reply?.ok) setSetup((now) => (jsonEqual(now, reply.value) ? now : reply.value))
  })
  useEffect(() => {
    const listening = new AbortController()
    window.addEventListener('focus', () => refresh(), listening)
    return () => listening.abort()
  }, [])
  return setup
}
