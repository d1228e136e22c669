import { WandSparkles } from 'lucide-react'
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
