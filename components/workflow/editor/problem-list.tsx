import { ChevronDown, ChevronUp, CircleAlert, CircleCheck, TriangleAlert, WandSparkles } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { SeverityIcon } from '@/components/workflow/library/severity-icon'
import type { Problem } from '@/lib/workflow/validate/problem'
import { useEditor } from './editor-context'
import { useProblemWords } from './problem-words'

const SHOWN_AT_FIRST = 50

/** Without `onReveal`, the problems are those of the node at hand, and do not link to it. */
export function ProblemList({
  problems,
  onReveal,
  onFixed,
}: {
  problems: Problem[]
  onReveal?: () => void
  onFixed?: () => void
}): ReactNode {
  const t = useTranslations('problems')
  const { definition, edit, editable, reveal } = useEditor()
  const words = useProblemWords(definition.nodes)
  const [all, setAll] = useState(false)
  const sorted = problems.toSorted((a, b) => a.severity.localeCompare(b.severity))
  return (
    <ul className="divide-y">
      {sorted
        .slice(0, all ? undefined : SHOWN_AT_FIRST)
        .map(({ severity, nodeIds, nodeId = nodeIds?.[0], messageI18n, fix }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: problems have no identity, and rows no state.
          <li key={index} className="flex gap-2 px-3 py-2 text-[13px]">
            <SeverityIcon severity={severity} />
            <div className="flex min-w-0 flex-1 flex-wrap items-start gap-x-3 gap-y-1.5">
              <p className="min-w-0 flex-1 basis-64">
                {onReveal && nodeId !== undefined && (
                  <button
                    type="button"
                    className="mr-2 text-left text-accent text-xs hover:underline"
                    onClick={() => {
                      reveal(nodeId)
                      onReveal()
                    }}
                  >
                    {words.nameOf(nodeId)}
                  </button>
                )}
                {words.say(messageI18n, nodeId)}
              </p>
              {fix && editable && (
                <Button
                  size="small"
                  className="h-auto min-h-7 max-w-full whitespace-normal text-left"
                  onClick={() => edit(fix.ops) && onFixed?.()}
                >
                  <WandSparkles />
                  {words.say(fix.labelI18n, nodeId)}
                </Button>
              )}
            </div>
          </li>
        ))}
      {!all && sorted.length > SHOWN_AT_FIRST && (
        <li className="p-2">
          <Button size="small" onClick={() => setAll(true)}>
            {t('showAll', { count: sorted.length })}
          </Button>
        </li>
      )}
    </ul>
  )
}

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
