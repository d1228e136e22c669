import { Plus } from 'lucide-react'
import { useSearchParams } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { type AssistantSetup, ChatView } from '@/components/assistant/chat-view'
import { isOpen } from '@/components/assistant/proposal-card'
import { type Chat, useConversation, useConversationList } from '@/components/assistant/use-conversation'
import { Button, buttonStyle, IconButton } from '@/components/ui/button'
import { Select } from '@/components/ui/field'
import { Link } from '@/components/ui/link'
import { readStored, writeStored } from '@/components/ui/use-stored'
import type { Op } from '@/lib/workflow/edits/ops'
import { useEditor } from '../editor-context'

/** `onPreview` puts operations on the canvas, or takes them off. */
export function AssistantPanel({
  setup,
  previewing,
  onPreview,
}: {
  setup: AssistantSetup
  previewing: boolean
  onPreview: (ops: Op[] | null) => void
}): ReactNode {
  const t = useTranslations('assistant')
  const { workflowId, userId, store, whenSaved, positions, reveal } = useEditor()
  const [accepted, setAccepted] = useState<string | null>(null)
  const lastKey = `paicha:conversation:${userId}:${workflowId}`
  const linked = useSearchParams().get('conversation')
  const [{ id, opened }, setOpen] = useState(() => ({ id: linked ?? readStored<string>(lastKey), opened: 0 }))
  const plain = useConversation(id, workflowId, (created) => setOpen({ id: created, opened }))
  const list = useConversationList(workflowId, plain) ?? []
  const open = (next: string | null): void => setOpen({ id: next, opened: opened + 1 })
  if (plain.failure?.code === 'conversation-not-found') open(null)
  useEffect(() => {
    writeStored(lastKey, id)
    // From here on the stored id says which conversation is open.
    if (linked) history.replaceState(null, '', location.pathname)
  }, [lastKey, id, linked])

  // The assistant reads and edits what is stored, so what is on screen is saved first.
  const chat: Chat = {
    ...plain,
    startTurn: (request) => whenSaved(() => plain.startTurn(request)),
    async decide(proposalId, decision, holdToken) {
      if (decision === 'reject') return plain.decide(proposalId, decision)
      const outcome = await whenSaved(() => plain.decide(proposalId, decision, holdToken))
      await store.poll()
      if (outcome.ok && proposal?.id === proposalId) {
        const { added, changed } = proposal.diff.nodes
        setAccepted((added[0] ?? changed[0]?.after)?.id ?? null)
      }
      return outcome
    },
  }

  const proposal = plain.view?.proposals.findLast((each) => each.workflowId === workflowId && isOpen(each))
  // biome-ignore lint/correctness/useExhaustiveDependencies: a proposal's operations never change.
  useEffect(() => {
    onPreview(proposal?.ops ?? null)
    return () => onPreview(null)
  }, [proposal?.id, onPreview])
  // The canvas under the preview may be looking elsewhere.
  useEffect(() => {
    if (accepted === null || !positions.has(accepted)) return
    reveal(accepted)
    setAccepted(null)
  }, [accepted, positions, reveal])

  return (
    <div className="flex min-h-0 flex-1 flex-col max-lg:h-[80dvh] max-lg:flex-none">
      {(id !== null || list.length > 0) && (
        <div className="flex shrink-0 items-center gap-1 border-b p-2">
          <Select
            aria-label={t('conversations')}
            className="h-7 truncate"
            value={id ?? ''}
            onChange={({ target }) => open(target.value)}
          >
            {!list.some((each) => each.id === id) && (
              <option value={id ?? ''}>{plain.view?.title || t('new')}</option>
            )}
            {list.map((each) => (
              <option key={each.id} value={each.id}>
                {each.title}
              </option>
            ))}
          </Select>
          <IconButton label={t('new')} onClick={() => open(null)}>
            <Plus />
          </IconButton>
        </div>
      )}
      <ChatView
        key={opened}
        chat={chat}
        setup={setup}
        hint={t('welcomeBeside')}
        draftKey={`message.${workflowId}`}
        canvasControl={({ workflowId: target, ops }) =>
          target !== workflowId ? (
            <Link
              href={`/workflows/${encodeURIComponent(target)}?conversation=${id}`}
              className={buttonStyle({ variant: 'ghost', size: 'small' }, 'mr-auto')}
            >
              {t('proposal.show')}
            </Link>
          ) : (
            !previewing && (
              <Button variant="ghost" size="small" className="mr-auto" onClick={() => onPreview(ops)}>
                {t('proposal.show')}
              </Button>
            )
          )
        }
      />
    </div>
  )
}
