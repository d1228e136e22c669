import Form from 'next/form'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { SelectField, TextField } from '@/components/ui/field'
import { ButtonLink } from '@/components/ui/link'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import type { AuditFilter } from '@/lib/ops/audit/events'
import type { UserSummary } from '@/lib/platform/accounts/users'
import { useAuthorNames } from './use-author-names'

type Option = readonly [value: string, label: string]

export function AuditFilters({
  filter,
  users,
  actions,
}: {
  filter: Partial<Record<keyof AuditFilter, string>>
  users: UserSummary[]
  actions: { action: string; name: Phrase }[]
}): ReactNode {
  const t = useTranslations('audit')
  const say = usePhrase()
  const people: Option[] = [
    ...users.map(({ id, name, email }): Option => [id, `${name} (${email})`]),
    ...useAuthorNames(),
  ]
  const named = actions.map(({ action, name }): Option => [action, say(name)])
  return (
    <Form
      prefetch={false}
      action="/settings/audit"
      className="grid grid-cols-2 items-end gap-3 lg:grid-cols-3"
    >
      <SelectField label={t('person')} name="person" {...choice(filter.person, t('anyone'), people)} />
      <SelectField label={t('action')} name="action" {...choice(filter.action, t('anyAction'), named)} />
      <TextField
        label={t('subject')}
        name="subject"
        defaultValue={filter.subject}
        placeholder={t('subjectHint')}
      />
      <TextField label={t('from')} name="from" type="date" defaultValue={filter.from} />
      <TextField label={t('to')} name="to" type="date" defaultValue={filter.to} />
      <div className="flex gap-2">
        <Button type="submit" variant="primary">
          {t('filter')}
        </Button>
        {Object.keys(filter).length > 0 && <ButtonLink href="/settings/audit">{t('clear')}</ButtonLink>}
      </div>
    </Form>
  )
}

/** The address may hold a value that is not offered, and the form must not claim to show everything then. */
function choice(value = '', any: string, offered: Option[]): { defaultValue: string; options: Option[] } {
  const options: Option[] = [['', any], ...offered]
  if (!options.some(([each]) => each === value)) options.push([value, value])
  return { defaultValue: value, options }
}
