import { Info } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { buttonStyle } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Link } from '@/components/ui/link'
import { type ProblemWords, useProblemWords } from '@/components/workflow/editor/problem-words'
import type { Phrase } from '@/lib/base/language'
import type { Definition } from '@/lib/workflow/definition'
import type { ImportNote } from '@/lib/workflow/flocks-differences'
import type { Problem } from '@/lib/workflow/validate/problem'
import { SeverityIcon } from './severity-icon'

export interface Imported {
  id: string
  definition: Definition
  problems: Problem[]
  notes: ImportNote[]
}

export function ImportReport({
  imported: { id, definition, problems, notes },
  onClose,
}: {
  imported: Imported
  onClose: () => void
}): ReactNode {
  const t = useTranslations('workflows')
  const words = useProblemWords(definition.nodes)
  return (
    <Dialog title={t('imported')} onClose={onClose} className="w-2xl">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else to focus. */}
      <div tabIndex={0} className="max-h-[60dvh] space-y-4 overflow-y-auto outline-none">
        <Remarks title={t('importProblems')} remarks={problems} words={words} />
        <Remarks title={t('importNotes')} remarks={notes} words={words} />
      </div>
      <div className="mt-4 flex justify-end">
        <Link href={`/workflows/${id}`} className={buttonStyle({ variant: 'primary' })}>
          {t('openImported')}
        </Link>
      </div>
    </Dialog>
  )
}

function Remarks({
  title,
  remarks,
  words,
}: {
  words: ProblemWords
  title: string
  remarks: { messageI18n: Phrase; nodeId?: string; nodeIds?: string[]; severity?: Problem['severity'] }[]
}): ReactNode {
  if (remarks.length === 0) return null
  return (
    <section>
      <h3 className="font-semibold">{title}</h3>
      <ul className="mt-1.5 space-y-1.5">
        {remarks.map(({ messageI18n, nodeIds = [], nodeId = nodeIds[0], severity }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes, and texts may repeat.
          <li key={index} className="flex gap-2">
            {severity ? (
              <SeverityIcon severity={severity} />
            ) : (
              <Info className="mt-0.5 size-4 shrink-0 text-muted" />
            )}
            <p className="min-w-0 break-words">
              {words.say(messageI18n, nodeId)}
              {!severity && nodeIds.length > 0 && (
                <span className="block text-muted text-xs">
                  {nodeIds.map((each) => words.nameOf(each)).join(', ')}
                </span>
              )}
            </p>
          </li>
        ))}
      </ul>
    </section>
  )
}
