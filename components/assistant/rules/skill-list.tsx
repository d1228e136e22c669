'use client'

import { BookOpen, Upload } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button, buttonStyle } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { ListCard } from '@/components/ui/card'
import { AddButton, EditButton, RemoveButton } from '@/components/ui/dialog'
import { FileButton } from '@/components/ui/file-button'
import type { Outcome } from '@/components/ui/outcome'
import { useChange, useResult } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import type { Link } from '@/lib/assistant/skills/links'
import type { SkillSummary } from '@/lib/assistant/skills/skills'
import { MissingLinks } from './missing-links'
import { EditSkill, SkillForm, skillUrl } from './skill-form'

type ListedSkill = Omit<SkillSummary, 'links'> & { missing: Link[] }
/** Null for someone who may only look. */
type Actions = {
  save: (request: unknown) => Promise<Outcome>
  remove: (name: string) => Promise<Outcome>
} | null

interface Uploaded {
  name: string
  leftOut: string[]
}

export function SkillList({ skills, actions }: { skills: ListedSkill[]; actions: Actions }): ReactNode {
  const t = useTranslations()
  const change = useChange()
  const { pending, failure, result, run } = useResult<Uploaded>()
  const [last, setLast] = useState<File | null>(null)
  const send = (file: File, replace: boolean): void => {
    setLast(file)
    run(() => change(`/skills?replace=${replace}`, file))
  }
  const adding = actions && (
    <div className="flex flex-wrap gap-2">
      <FileButton
        size="small"
        label={t('skills.upload')}
        icon={<Upload />}
        multiple={false}
        accept=".md,.zip,.skill"
        disabled={pending}
        onFiles={([file]) => file && send(file, false)}
      />
      <AddButton label={t('skills.add')}>
        <SkillForm save={actions.save} />
      </AddButton>
    </div>
  )
  const uploaded = skills.some(({ name }) => name === result?.name) ? result : null
  return (
    <div className="space-y-4">
      {!actions && <Callout>{t('settings.adminOnly')}</Callout>}
      <p className="text-muted">{t('skills.intro')}</p>
      <FailureNote failure={failure} about={last?.name} />
      {last && failure?.code === 'skill-exists' && (
        <Button variant="danger" onClick={() => send(last, true)}>
          {t('skills.replace')}
        </Button>
      )}
      {uploaded && (
        <Callout tone={uploaded.leftOut.length > 0 ? 'warning' : 'good'}>
          {t('skills.uploaded', { name: uploaded.name })}{' '}
          {uploaded.leftOut.length > 0 && t('skills.leftOut', { paths: uploaded.leftOut.join(', ') })}
        </Callout>
      )}
      <ListCard
        title={t('settings.lists.skills')}
        actions={adding}
        empty={{ icon: BookOpen, title: t('skills.none'), hint: t('skills.noneHint') }}
      >
        {skills.map((skill) => (
          <SkillRow key={skill.name} skill={skill} actions={actions} />
        ))}
      </ListCard>
    </div>
  )
}

function SkillRow({ skill, actions }: { skill: ListedSkill; actions: Actions }): ReactNode {
  const t = useTranslations()
  const clock = useClock()
  const { name, description, paths, updatedBy, updatedAt, missing } = skill
  return (
    <li className="space-y-2 px-4 py-3">
      <div className="flex flex-wrap items-start gap-2">
        <div className="wrap-anywhere min-w-56 flex-1">
          <p className="font-medium font-mono">{name}</p>
          <p>{description}</p>
          <p className="text-muted text-xs">
            {t('skills.references', { count: paths.length - 1 })} · {updatedBy} · {clock.moment(updatedAt)}
          </p>
        </div>
        <a href={`${skillUrl(name)}/export`} download className={buttonStyle({ size: 'small' })}>
          {t('rules.export')}
        </a>
        {actions && (
          <>
            <EditButton title={name}>
              <EditSkill name={name} save={actions.save} />
            </EditButton>
            <RemoveButton effect={t('skills.removeEffect', { name })} action={() => actions.remove(name)} />
          </>
        )}
      </div>
      <MissingLinks links={missing} />
    </li>
  )
}
