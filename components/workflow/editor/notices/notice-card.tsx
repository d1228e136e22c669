import { useTranslations } from 'next-intl'
import { type ReactNode, useId } from 'react'
import { CopyButton } from '@/components/ui/copy-button'
import { ScrollBox } from '@/components/ui/scroll-box'

/** Not a modal dialog: it may appear during typing, and a key press must not answer it. */
export function NoticeCard({
  title,
  aside,
  copy,
  actions,
  children,
}: {
  title: string
  aside?: ReactNode
  /** The person's unsaved text, to take elsewhere. */
  copy?: string
  actions: ReactNode
  children: ReactNode
}): ReactNode {
  const id = useId()
  const t = useTranslations('held')
  return (
    <section
      role="alert"
      aria-labelledby={id}
      className="space-y-3 rounded-lg border border-warning bg-surface p-4 shadow-lg"
    >
      <div className="flex items-baseline gap-3">
        <h2 id={id} className="mr-auto font-semibold">
          {title}
        </h2>
        <span className="shrink-0 text-muted text-xs">{aside}</span>
      </div>
      <ScrollBox className="max-h-64 space-y-2">{children}</ScrollBox>
      <div className="flex flex-wrap justify-end gap-2">
        {copy && (
          <CopyButton
            size="small"
            variant="ghost"
            className="mr-auto"
            text={copy}
            label={t('copy')}
            done={t('copied')}
          />
        )}
        {actions}
      </div>
    </section>
  )
}
