'use client'

import { Upload } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { DraftStatus } from '@/components/ui/draft-notes'
import { Textarea } from '@/components/ui/field'
import { FileButton } from '@/components/ui/file-button'
import { DownloadLink } from '@/components/ui/link'
import { failureOfRefusal, type Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useEdit } from '@/components/ui/use-draft'
import { useHydrated } from '@/components/ui/use-hydrated'
import { ValueChange } from '@/components/workflow/history/value-change'
import type { Rules } from '@/lib/assistant/rules/rules'
import { textOfRulesFile } from '@/lib/assistant/skills/text-file'

async function readRulesFile(file: File): Promise<Outcome<string>> {
  try {
    return { ok: true, value: textOfRulesFile(file.name, new Uint8Array(await file.arrayBuffer())) }
  } catch (error) {
    return failureOfRefusal(error)
  }
}

export function RulesEditor({
  rules,
  save,
}: {
  rules: Rules
  /** Null for someone who may only look. */
  save: ((request: unknown) => Promise<Outcome<Rules>>) | null
}): ReactNode {
  const t = useTranslations()
  const hydrated = useHydrated()
  const { pending, failure, run } = useAction()
  const edit = useEdit('rules', rules.text)
  const [saved, setSaved] = useState<number | null>(null)
  const text = save ? edit.value : rules.text
  const isStale = save !== null && edit.overtaken
  const submit = (): void => {
    if (!save) return
    run(
      // The other version is on the page by now, so saving again is a choice to replace it.
      () => edit.save(() => save({ text, baseVersion: rules.version })),
      ({ version }) => setSaved(version),
    )
  }
  const actions = (
    <div className="flex flex-wrap items-center gap-2">
      {rules.version > 0 && <Badge>{t('rules.version', { version: rules.version })}</Badge>}
      {save && (
        <FileButton
          size="small"
          label={t('rules.import')}
          icon={<Upload />}
          multiple={false}
          accept=".md,.markdown,.txt"
          onFiles={([file]) => file && run(() => readRulesFile(file), edit.set)}
        />
      )}
      {rules.version > 0 && (
        <DownloadLink href="/api/v1/rules/export" download size="small">
          {t('rules.export')}
        </DownloadLink>
      )}
    </div>
  )
  return (
    <Card title="AGENTS.md" actions={actions}>
      {!save && <Callout>{t('settings.adminOnly')}</Callout>}
      <Textarea
        aria-label="AGENTS.md"
        name="text"
        className="max-h-[60vh] min-h-56 font-mono"
        placeholder={save ? t('rules.example') : t('rules.none')}
        readOnly={!save || !hydrated}
        value={text}
        onChange={({ target }) => edit.set(target.value)}
      />
      {isStale && (
        <>
          <Callout tone="warning">{t('rules.stale', { version: rules.version })}</Callout>
          <ValueChange
            name="AGENTS.md"
            before={rules.text}
            after={text}
            labels={[t('rules.stored'), t('rules.yours')]}
          />
        </>
      )}
      {failure?.code !== 'rules-changed' && <FailureNote failure={failure} />}
      {!edit.draft.value && saved === rules.version && (
        <Callout tone="good">{t('rules.saved', { version: saved })}</Callout>
      )}
      {save && (
        <div className="flex flex-wrap items-center gap-2">
          <Button variant="primary" busy={pending} disabled={!edit.draft.value} onClick={submit}>
            {isStale ? t('rules.saveOver', { version: rules.version }) : t('common.save')}
          </Button>
          <DraftStatus draft={edit.draft} />
        </div>
      )}
    </Card>
  )
}
