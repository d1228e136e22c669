import { ChevronDown, ChevronUp, CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useEditor } from './editor-context'
import { ProblemList } from './problem-list'

export function ProblemsPanel({ onReveal }: { onReveal: () => void }): ReactNode {
  const t = useTranslations()
  const { problems } = useEditor()
  // Open for a workflow that arrives broken. Later it stays as it is, so that the canvas does not jump.
  const errors = problems.filter(({ severity }) => severity === 'error').length
  const [open, setOpen] = useState(errors > 0)
  const warnings = problems.length - errors
  const count = 'flex items-center gap-1'
  return (
    <section aria-label={t('problems.title')} className="shrink-0 border-t bg-surface">
      <button
        type="button"
        aria-expanded={open}
        disabled={problems.length === 0}
        onClick={() => setOpen(!open)}
        className="flex h-8 w-full items-center gap-3 px-3 text-[13px] -outline-offset-2 [&_svg]:size-4"
      >
        {problems.length === 0 && (
          <span className={`${count} text-muted`}>
            <CircleCheck />
            {t('problems.none')}
          </span>
        )}
        {errors > 0 && (
          <span className={`${count} font-medium text-danger`}>
            <CircleAlert />
            {t('canvas.errors', { count: errors })}
          </span>
        )}
        {warnings > 0 && (
          <span className={`${count} text-warning`}>
            <TriangleAlert />
            {t('canvas.warnings', { count: warnings })}
          </span>
        )}
        {problems.length > 0 && (
          <span className="ml-auto text-muted">{open ? <ChevronDown /> : <ChevronUp />}</span>
        )}
      </button>
      {open && problems.length > 0 && (
        <div className="max-h-44 overflow-y-auto border-t">
          <ProblemList problems={problems} onReveal={onReveal} />
        </div>
      )}
    </section>
  )
}
