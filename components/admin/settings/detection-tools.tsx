'use client'

import { Plus, Radar, Trash2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button, IconButton } from '@/components/ui/button'
import { CARD, EmptyState } from '@/components/ui/card'
import { DraftStatus, Overtaken } from '@/components/ui/draft-notes'
import { SelectField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useEdit } from '@/components/ui/use-draft'
import { useHydrated } from '@/components/ui/use-hydrated'
import type { DetectionTool } from '@/lib/triage/rules/wording/detection-tools'
import { AdminForm } from './admin-form'

const BLANK: DetectionTool = { name: '', kind: 'ndr', where: null }

export function DetectionTools({
  tools,
  kinds,
  save,
}: {
  tools: DetectionTool[]
  kinds: readonly DetectionTool['kind'][]
  save: ((input: unknown) => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations()
  const hydrated = useHydrated()
  const edit = useEdit('detection-tools', tools)
  const rows = save ? edit.value : tools
  const change = (index: number, part: Partial<DetectionTool>): void =>
    edit.set(rows.map((tool, at) => (at === index ? { ...tool, ...part } : tool)))
  const [added, setAdded] = useState(false)
  const addRow = (): void => {
    setAdded(true)
    edit.set([...rows, BLANK])
  }
  const add = (
    <Button disabled={!hydrated} onClick={addRow}>
      <Plus />
      {t('detection.add')}
    </Button>
  )
  return (
    <AdminForm
      intro={t('detection.intro')}
      save={save && (() => edit.save(() => save(rows)))}
      secondary={
        <>
          {rows.length > 0 && add}
          <DraftStatus draft={edit.draft} />
        </>
      }
    >
      {edit.overtaken && (
        <Overtaken
          theirs={tools
            .map(({ name, kind, where }) =>
              [name, t(`detection.kinds.${kind}`), where].filter(Boolean).join(' · '),
            )
            .join('\n')}
          onKeepMine={edit.keepMine}
          onUseTheirs={edit.draft.discard}
        />
      )}
      <fieldset disabled={!hydrated} className={`${CARD} min-w-0 divide-y`}>
        {rows.length === 0 && (
          <EmptyState icon={Radar} title={t('detection.none')} hint={t('detection.noneHint')}>
            {save && add}
          </EmptyState>
        )}
        {rows.map((tool, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row holds no state of its own
          <div key={index} className="grid items-end gap-3 p-4 sm:grid-cols-[1fr_1fr_1.4fr_auto]">
            <TextField
              label={t('detection.name')}
              data-field={`${index}.name`}
              value={tool.name}
              onChange={({ target }) => change(index, { name: target.value })}
              required
              autoFocus={added}
            />
            <SelectField
              label={t('detection.kind')}
              value={tool.kind}
              onChange={({ target }) => change(index, { kind: target.value as DetectionTool['kind'] })}
              options={kinds.map((kind) => [kind, t(`detection.kinds.${kind}`)])}
            />
            <TextField
              label={t('detection.where')}
              note={t('common.optional')}
              value={tool.where ?? ''}
              onChange={({ target }) => change(index, { where: target.value || null })}
            />
            <IconButton
              label={t('common.remove')}
              className="mb-1"
              onClick={() => edit.set(rows.toSpliced(index, 1))}
            >
              <Trash2 />
            </IconButton>
          </div>
        ))}
      </fieldset>
    </AdminForm>
  )
}
