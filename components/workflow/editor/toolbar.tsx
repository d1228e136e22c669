import {
  ArrowLeft,
  Check,
  CloudOff,
  Download,
  History,
  LoaderCircle,
  Network,
  Play,
  Redo2,
  Search,
  TriangleAlert,
  Undo2,
  Zap,
} from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect } from 'react'
import { Button, buttonStyle, IconButton } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { PublicationBadge } from '@/components/workflow/library/publication-badge'
import { usePhrase } from '@/i18n/use-phrase'
import { nameOf } from '@/lib/workflow/translations'
import { useCommands } from './canvas/use-commands'
import { useEditor } from './editor-context'
import { PublishButton } from './publish-button'
import { NOTHING } from './selection'
import { ShortcutList } from './shortcut-list'
import type { DraftState } from './sync/draft-state'

const ICON_LINK = buttonStyle({ variant: 'ghost', size: 'icon' })

export function Toolbar({
  draft,
  onFind,
  onTest,
}: {
  draft: DraftState
  onFind: () => void
  onTest: () => void
}): ReactNode {
  const t = useTranslations('editor')
  const say = usePhrase()
  const { workflowId, definition, editable, step, select } = useEditor()
  const { tidy } = useCommands()
  const path = `/workflows/${encodeURIComponent(workflowId)}`
  return (
    <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b bg-surface px-2.5 py-1.5">
      <Link href="/workflows" aria-label={t('back')} title={t('back')} className={ICON_LINK}>
        <ArrowLeft />
      </Link>
      <h1 className="min-w-0 max-w-72 truncate font-semibold text-base">
        <button type="button" title={t('workflowSettings')} onClick={() => select(NOTHING)}>
          {say(nameOf(definition))}
        </button>
      </h1>
      <PublicationBadge {...draft.stored} changed={draft.unsaved > 0} />
      <SaveStatus draft={draft} />
      <div className="ml-auto flex flex-wrap items-center justify-end gap-1">
        {editable && (
          <>
            <IconButton label={t('undo')} disabled={!draft.canUndo} onClick={() => step('undo')}>
              <Undo2 />
            </IconButton>
            <IconButton label={t('redo')} disabled={!draft.canRedo} onClick={() => step('redo')}>
              <Redo2 />
            </IconButton>
            <IconButton label={t('tidy')} onClick={tidy}>
              <Network />
            </IconButton>
          </>
        )}
        <IconButton label={t('find')} onClick={onFind}>
          <Search />
        </IconButton>
        <ShortcutList />
        <a href={`/api/v1${path}/export`} aria-label={t('export')} title={t('export')} className={ICON_LINK}>
          <Download />
        </a>
        <Link href={`${path}/triggers`} className={buttonStyle({ variant: 'ghost', size: 'small' })}>
          <Zap />
          {t('triggers')}
        </Link>
        <Link href={`${path}/history`} className={buttonStyle({ variant: 'ghost', size: 'small' })}>
          <History />
          {t('history')}
        </Link>
        {editable && (
          <>
            <Button size="small" onClick={onTest}>
              <Play />
              {t('test')}
            </Button>
            <PublishButton draft={draft} />
          </>
        )}
      </div>
    </div>
  )
}

function SaveStatus({
  draft: { unsaved, offline, clashes, refusal, survivesReload, theirs },
}: {
  draft: DraftState
}): ReactNode {
  const t = useTranslations('saving')
  const say = usePhrase()
  const { editable, unsavedJson } = useEditor()
  const stuck = clashes.length > 0 || refusal
  const badJson = editable && unsavedJson.all.length > 0
  useEffect(() => {
    if (survivesReload) return
    const warn = (event: Event): void => event.preventDefault()
    addEventListener('beforeunload', warn)
    return () => removeEventListener('beforeunload', warn)
  }, [survivesReload])

  function status(): [ReactNode, string] {
    if (stuck) return [<TriangleAlert key="icon" />, t('stuck')]
    if (badJson) return [<TriangleAlert key="icon" />, t('badJson')]
    if (offline) {
      const cause = offline.code === 'unauthenticated' ? say(offline.message) : t('offline')
      return [
        <CloudOff key="icon" />,
        unsaved === 0 ? cause : `${cause} ${t(survivesReload ? 'kept' : 'notKept', { count: unsaved })}`,
      ]
    }
    if (unsaved > 0) return [<LoaderCircle key="icon" className="animate-spin" />, t('saving')]
    return editable ? [<Check key="icon" />, t('saved')] : [null, t('readOnly')]
  }

  const [icon, text] = status()
  return (
    <>
      <p
        role="status"
        aria-label={t('label')}
        className={`flex items-center gap-1 text-xs [&_svg]:size-3.5 [&_svg]:shrink-0 ${stuck || badJson || offline ? 'text-warning' : 'text-muted'}`}
      >
        {icon}
        {text}
      </p>
      {theirs && !offline && (
        <p className="min-w-0 flex-1 basis-0 truncate text-muted text-xs">
          · {t('theirs', { author: theirs.author, summary: say(theirs.summary) })}
        </p>
      )}
    </>
  )
}
