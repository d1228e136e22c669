import { SendHorizontal, Square, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { usePhrase } from '@/i18n/use-phrase'
import type { UploadedFile } from '@/lib/assistant/conversation/files'
import type { ConversationView } from '@/lib/assistant/conversation/view'
import { Button, IconButton } from '../ui/button'
import { FailureNote } from '../ui/callout'
import { isSendKey, Textarea } from '../ui/field'
import { FileButton } from '../ui/file-button'
import type { Outcome } from '../ui/outcome'
import { useAction } from '../ui/use-action'
import { useDraft } from '../ui/use-draft'
import type { Chat } from './use-conversation'

export function Composer({ chat, draftKey }: { chat: Chat; draftKey: string }): ReactNode {
  const t = useTranslations('assistant')
  const say = usePhrase()
  const draft = useDraft<string>(draftKey)
  const text = draft.value ?? ''
  const [uploaded, setUploaded] = useState<UploadedFile[]>([])
  const { pending, failure, run } = useAction()
  const ready = !pending && !chat.running && (text.trim() !== '' || uploaded.length > 0)

  function send(): void {
    if (!ready) return
    run(
      () =>
        draft.save(
          () => chat.startTurn({ text, fileIds: uploaded.map(({ id }) => id) }),
          (now, sent) => (now.startsWith(sent) ? now.slice(sent.length) : now),
        ),
      () => setUploaded([]),
    )
  }

  async function attach(files: File[]): Promise<Outcome> {
    for (const file of files) {
      const outcome = await chat.upload(file)
      if (!outcome.ok) {
        const { en, zh } = outcome.message
        return { ...outcome, message: { en: `${file.name}: ${en}`, zh: `${file.name}：${zh}` } }
      }
      setUploaded((before) => [...before, outcome.value])
    }
    return { ok: true, value: null }
  }

  return (
    <div className="shrink-0 space-y-2 border-t p-3">
      <FailureNote failure={failure} />
      {uploaded.map(({ id, name, notes }) => (
        <p key={id} className="flex items-center gap-1 rounded-md bg-subtle pl-2">
          <span className="min-w-0 flex-1">{[name, ...notes.map(say)].join(' · ')}</span>
          <IconButton
            label={t('remove', { name })}
            onClick={() => setUploaded(uploaded.filter((file) => file.id !== id))}
          >
            <X />
          </IconButton>
        </p>
      ))}
      <Textarea
        aria-label={t('message')}
        placeholder={t('placeholder')}
        className="max-h-48"
        value={text}
        onChange={({ target }) => draft.update(() => target.value || null)}
        onKeyDown={(event) => {
          if (!isSendKey(event)) return
          event.preventDefault()
          send()
        }}
      />
      <div className="flex items-center gap-2">
        <FileButton
          variant="ghost"
          size="small"
          label={t('attach')}
          disabled={pending}
          onFiles={(files) => run(() => attach(files))}
        />
        <div className="min-w-0 flex-1">{chat.view?.context && <ContextMeter {...chat.view.context} />}</div>
        {chat.running ? (
          <Button size="small" onClick={({ detail }) => detail < 2 && run(chat.stop)}>
            <Square />
            {t('stop')}
          </Button>
        ) : (
          <Button size="small" variant="primary" busy={pending} disabled={!ready} onClick={send}>
            {!pending && <SendHorizontal />}
            {t('send')}
          </Button>
        )}
      </div>
    </div>
  )
}

function ContextMeter({ used, window, compactAt }: NonNullable<ConversationView['context']>): ReactNode {
  const t = useTranslations('assistant')
  const share = (tokens: number): string => `${Math.min(100, (100 * tokens) / window)}%`
  return (
    <div className="max-w-52 space-y-0.5 text-muted text-xs" title={t('compactsAt', { tokens: compactAt })}>
      <p className="truncate">{t('contextUsed', { used, window })}</p>
      <meter className="sr-only" aria-label={t('context')} max={window} high={compactAt} value={used} />
      <div className="relative h-1 rounded-full bg-line">
        <div className="h-full min-w-1 rounded-full bg-accent" style={{ width: share(used) }} />
        <div className="absolute -inset-y-0.5 w-px bg-edge" style={{ left: share(compactAt) }} />
      </div>
    </div>
  )
}
