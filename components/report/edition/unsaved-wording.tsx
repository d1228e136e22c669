'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import type { FieldEdits } from '@/components/ui/edit'
import { DetailsList } from '@/components/ui/lists'
import { useDraft } from '@/components/ui/use-draft'
import type { EditionView } from '@/lib/report/editions/view'

type Edition = Pick<EditionView, 'runId' | 'sequence' | 'state' | 'wording'>

/** Not by the edition's id, so that the one which replaces a discarded edition finds the wording. */
export function wordingDraft({ runId, sequence }: Edition): string {
  return `edition.${runId}.${sequence}`
}

/** When an edition is submitted under someone who is wording it, they keep their words. */
export function UnsavedWording({ edition }: { edition: Edition }): ReactNode {
  const t = useTranslations()
  const draft = useDraft<FieldEdits>(wordingDraft(edition))
  const rows = (['recipient', 'scope', 'summary', 'nextSteps'] as const).flatMap(
    (name): [string, string][] => {
      const typed = draft.value?.[name]?.typed
      return typed && typed !== edition.wording[name] ? [[t(`editions.${name}`), typed]] : []
    },
  )
  if (edition.state === 'draft' || rows.length === 0) return null
  return (
    <Callout tone="warning">
      <div className="space-y-2">
        <p className="font-medium">{t('editions.overtaken')}</p>
        <DetailsList rows={rows} />
        <Button size="small" onClick={draft.discard}>
          {t('question.discard')}
        </Button>
      </div>
    </Callout>
  )
}
