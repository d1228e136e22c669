import { Check, CloudOff, LoaderCircle, TriangleAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect } from 'react'
import { usePhrase } from '@/i18n/use-phrase'
import { useEditor } from './editor-context'
import type { DraftState } from './sync/draft-state'

export function SaveStatus({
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
