import { ReactFlowProvider } from '@xyflow/react'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useMemo, useState } from 'react'
import { Button } from '@/components/ui/button'
import { ViewCanvas } from '@/components/workflow/canvas/canvas'
import { compare } from '@/components/workflow/history/differences'
import { usePhrase } from '@/i18n/use-phrase'
import { isAppError } from '@/lib/base/errors'
import { applyOps } from '@/lib/workflow/edits/apply'
import type { Op } from '@/lib/workflow/edits/ops'
import { useEditor } from '../editor-context'

/** Covers the canvas with the draft as it would be, with the differences marked. */
export function ProposalPreview({ ops, onClose }: { ops: Op[]; onClose: () => void }): ReactNode {
  const t = useTranslations('assistant.proposal')
  const language = useLocale()
  const say = usePhrase()
  const { definition } = useEditor()
  const [selected, setSelected] = useState<string | null>(null)
  const { elements, focus, refusal } = useMemo(() => {
    try {
      return { ...compare(definition, applyOps(definition, ops), language), refusal: null }
    } catch (error) {
      if (isAppError(error)) return { ...compare(definition, definition, language), refusal: error.phrase }
      throw error
    }
  }, [definition, ops, language])
  return (
    <section aria-label={t('canvas')} className="absolute inset-0 z-10 flex flex-col bg-page">
      <div className="flex items-center gap-3 border-accent/25 border-b bg-accent/8 px-3 py-1.5">
        <p className="mr-auto min-w-0">{refusal ? say(refusal) : t('previewing')}</p>
        <Button size="small" onClick={onClose}>
          {t('back')}
        </Button>
      </div>
      <div className="min-h-0 flex-1">
        <ReactFlowProvider key={focus.join(' ')}>
          <ViewCanvas
            label={t('canvas')}
            elements={elements}
            focus={focus}
            selected={selected}
            onSelect={setSelected}
          />
        </ReactFlowProvider>
      </div>
    </section>
  )
}
