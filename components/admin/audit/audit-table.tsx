import { ScrollText } from 'lucide-react'
import { useTimeZone, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { EmptyState } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { MaybeLink } from '@/components/ui/link'
import { usePhrase } from '@/i18n/use-phrase'
import { wallClock } from '@/lib/base/time'
import type { AuditEntry } from '@/lib/ops/audit/events'
import { useAuthorNames } from './use-author-names'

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
