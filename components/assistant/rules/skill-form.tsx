import { Plus, Trash2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Button, IconButton } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { DraftStatus, Overtaken } from '@/components/ui/draft-notes'
import { Input, Textarea, TextareaField } from '@/components/ui/field'
import { CHANGED_SINCE, getJson, type Outcome } from '@/components/ui/outcome'
import { useEdit } from '@/components/ui/use-draft'
import type { SkillFile } from '@/lib/assistant/skills/skill-files'
import type { Skill } from '@/lib/assistant/skills/skills'

type Save = (request: unknown) => Promise<Outcome>

type Opened = Pick<Skill, 'name' | 'revision' | 'files'>

export function skillUrl(name: string): string {
  return `/api/v1/skills/${encodeURIComponent(name)}`
}

/** The list holds no file's text, so a skill is fetched when it is opened. */
export function EditSkill({ name, save }: { name: string; save: Save }): ReactNode {
  const [skill, setSkill] = useState<Outcome<Opened> | null>(null)
  useEffect(() => void getJson<Opened>(skillUrl(name)).then(setSkill), [name])
  if (!skill?.ok) return <FailureNote failure={skill} />
  const { revision } = skill.value
  async function saveOrCatchUp(request: unknown): Promise<Outcome> {
    const outcome = await save(request)
    const now = outcome.ok ? null : await getJson<Opened>(skillUrl(name))
    if (outcome.ok || !now?.ok || now.value.revision === revision) return outcome
    setSkill(now)
    return { ...outcome, message: CHANGED_SINCE }
  }
  return <SkillForm skill={skill.value} save={saveOrCatchUp} />
}

export function SkillForm({ skill, save }: { skill?: Opened; save: Save }): ReactNode {
  const t = useTranslations()
  const saved = skill?.files ?? [{ path: 'SKILL.md', text: t('skills.template') }]
  const edit = useEdit(`skill.${skill?.name ?? ''}`, saved)
  const rows = edit.value
  const change = (index: number, part: Partial<SkillFile>): void =>
    edit.set(rows.map((row, at) => (at === index ? { ...row, ...part } : row)))
  return (
    <ActionForm
      action={() =>
        edit.save(() => save({ files: rows, base: skill && { name: skill.name, revision: skill.revision } }))
      }
      secondary={
        <>
          <Button onClick={() => edit.set([...rows, { path: 'references/', text: '' }])}>
            <Plus />
            {t('skills.addFile')}
          </Button>
          <DraftStatus draft={edit.draft} />
        </>
      }
    >
      {skill && edit.overtaken && (
        <Overtaken
          theirs={saved.map(({ path, text }) => `${path}\n${text}`).join('\n\n')}
          onKeepMine={edit.keepMine}
          onUseTheirs={edit.draft.discard}
        />
      )}
      <TextareaField
        label="SKILL.md"
        hint={t('skills.mainHint')}
        className="[&_textarea]:min-h-48 [&_textarea]:font-mono"
        value={rows[0]?.text}
        onChange={({ target }) => change(0, { text: target.value })}
      />
      {rows.slice(1).map(({ path, text }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row holds no state of its own
        <div key={index} className="space-y-1">
          <div className="flex items-center gap-2">
            <Input
              aria-label={t('skills.path')}
              className="font-mono"
              value={path}
              onChange={({ target }) => change(index + 1, { path: target.value })}
              required
            />
            <IconButton
              label={t('skills.removeFile', { path })}
              onClick={() => edit.set(rows.toSpliced(index + 1, 1))}
            >
              <Trash2 />
            </IconButton>
          </div>
          <Textarea
            aria-label={t('skills.textOf', { path })}
            className="font-mono"
            value={text}
            onChange={({ target }) => change(index + 1, { text: target.value })}
          />
        </div>
      ))}
    </ActionForm>
  )
}
