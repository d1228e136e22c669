'use client'

import { BookOpen, Plus, Upload } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button, buttonStyle } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { DialogButton } from '@/components/ui/dialog'
import { EmptyState } from '@/components/ui/empty-state'
import { FileButton } from '@/components/ui/file-button'
import type { Outcome } from '@/components/ui/outcome'
import { RemoveButton } from '@/components/ui/remove-button'
import { upload } from '@/components/ui/upload'
import { useAction } from '@/components/ui/use-action'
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
  const router = useRouter()
  const { pending, failure, run } = useAction()
  const [last, setLast] = useState<{ file: File; result?: Uploaded } | null>(null)
  const send = (file: File, replace: boolean): void => {
    setLast({ file })
    run(
      () => upload<Uploaded>(`/api/v1/skills?replace=${replace}`, file, () => {}),
      (result) => {
        setLast({ file, result })
        router.refresh()
      },
    )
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
      <DialogButton size="small" variant="primary" label={t('skills.add')} icon={<Plus />}>
        {(close) => <SkillForm save={actions.save} onDone={close} />}
      </DialogButton>
    </div>
  )
  const uploaded = skills.some(({ name }) => name === last?.result?.name) ? last?.result : undefined
  return (
    <div className="space-y-4">
      {!actions && <Callout>{t('settings.adminOnly')}</Callout>}
      <p className="text-muted">{t('skills.intro')}</p>
      <FailureNote failure={failure} about={last?.file.name} />
      {last && failure?.code === 'skill-exists' && (
        <Button variant="danger" onClick={() => send(last.file, true)}>
          {t('skills.replace')}
        </Button>
      )}
      {uploaded && (
        <Callout tone={uploaded.leftOut.length > 0 ? 'warning' : 'good'}>
          {t('skills.uploaded', { name: uploaded.name })}{' '}
          {uploaded.leftOut.length > 0 && t('skills.leftOut', { paths: uploaded.leftOut.join(', ') })}
        </Callout>
      )}
      <Card title={t('settings.lists.skills')} actions={adding} flush>
        {skills.length === 0 && (
          <EmptyState icon={BookOpen} title={t('skills.none')} hint={t('skills.noneHint')} />
        )}
        <ul className="divide-y">
          {skills.map((skill) => (
            <SkillRow key={skill.name} skill={skill} actions={actions} />
          ))}
        </ul>
      </Card>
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
            <DialogButton size="small" label={t('common.edit')} title={name}>
              {(close) => <EditSkill name={name} save={actions.save} onDone={close} />}
            </DialogButton>
            <RemoveButton effect={t('skills.removeEffect', { name })} action={() => actions.remove(name)} />
          </>
        )}
      </div>
      <MissingLinks links={missing} />
    </li>
  )
}
