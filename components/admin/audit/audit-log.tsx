import { ScrollText } from 'lucide-react'
import Form from 'next/form'
import { useTimeZone, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { SelectField, TextField } from '@/components/ui/field'
import { ButtonLink, MaybeLink } from '@/components/ui/link'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import { wallClock } from '@/lib/base/time'
import type { AuditEntry, AuditFilter } from '@/lib/ops/audit/events'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import type { UserSummary } from '@/lib/platform/accounts/users'
import { ENGINE, STRANGER } from '@/lib/platform/db/audit'

const COLUMNS = { time: 'w-44', person: 'w-32', action: '', subject: 'w-48' } as const
const UUID = /^[\da-f-]{36}$/

export function AuditTable({ events }: { events: AuditEntry[] }): ReactNode {
  const t = useTranslations('audit')
  if (events.length === 0) return <EmptyState icon={ScrollText} title={t('none')} />
  return (
    <div className="overflow-x-auto">
      <table className="w-full min-w-2xl table-fixed text-left [&_:is(td,th)]:py-2 [&_:is(td,th)]:pl-4 [&_:is(td,th):last-child]:pr-4">
        <thead className="text-muted text-xs">
          <tr>
            {(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map((name) => (
              <th key={name} scope="col" className={`font-medium ${COLUMNS[name]}`}>
                {t(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {events.map((event) => (
            <Row key={event.id} {...event} />
          ))}
        </tbody>
      </table>
    </div>
  )
}

function Row({ at, person, action, actionName, subject, detail }: AuditEntry): ReactNode {
  const say = usePhrase()
  const zone = useTimeZone() ?? 'UTC'
  const authors = useAuthorNames()
  const bareId = UUID.test(say(subject.name))
  return (
    <tr className="border-t align-top">
      <td className="text-muted tabular-nums">
        <time dateTime={at.toISOString()}>{wallClock(at, zone).replace('T', ' ')}</time>
      </td>
      <td>{(person.id === null && authors.get(person.name)) || person.name}</td>
      <td title={action}>
        {detail === null ? (
          say(actionName)
        ) : (
          <details>
            <summary>{say(actionName)}</summary>
            <pre className="mt-1 max-h-64 overflow-auto whitespace-pre-wrap rounded bg-subtle p-2 text-xs">
              {JSON.stringify(detail, null, 2)}
            </pre>
          </details>
        )}
      </td>
      <td title={subject.id} className={cn(bareId && 'truncate font-mono text-muted text-xs leading-5')}>
        <MaybeLink href={subject.href} className="text-accent hover:underline">
          {say(subject.name)}
        </MaybeLink>
      </td>
    </tr>
  )
}

/** The authors who have no account: each one's name in the log, and in the reader's language. */
export function useAuthorNames(): Map<string, string> {
  const t = useTranslations('audit')
  return new Map([
    [ENGINE.name, ENGINE.name],
    [COMMAND_LINE.name, t('commandLine')],
    [STRANGER.name, t('stranger')],
  ])
}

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
