import { useRouter } from 'next/navigation'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { DialogButton } from '@/components/ui/dialog'
import { TextareaField } from '@/components/ui/field'
import { sendJson } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { usePhrase } from '@/i18n/use-phrase'
import type { Hit, Sought } from '@/lib/evidence/searches/model'
import type { ShownSearch } from '@/lib/triage/cases/search-view'

/** Who is looking: an analyst, someone who may only read, or the holder of a link. */
export type SearchAccess = 'analyst' | 'viewer' | { linkUrl: string }

/** A search's rows, and all that is needed to check or repeat it. */
export function SearchDetails({ search, access }: { search: ShownSearch; access: SearchAccess }): ReactNode {
  const t = useTranslations('searches')
  const [say, clock, language] = [usePhrase(), useClock(), useLocale()]
  const { id, rows, total, kept, sought, notRun, hosts, file, at } = search
  const [queries, terms] = [sought.filter(isQuery), sought.filter((each) => !isQuery(each))]
  const facts: [string, string[]][] = [
    [t('sought'), terms.map(({ text, author }) => (author ? `${text} (${t('by', { author })})` : text))],
    [t('notRun'), notRun.map(({ text, reason }) => `${text}: ${say(reason)}`)],
    [t('hosts'), hosts.length > 0 ? [hosts.join(', ')] : []],
    [t('file'), file ? [`${t('lines', { count: file.lines })} · SHA-256 ${file.sha256}`] : []],
    [t('at'), [clock.moment(at)]],
  ]
  const mayMislead = rows.some(({ status, succeeded }) => !succeeded && status !== null && status < 300)
  return (
    <details className="text-xs">
      <summary className="w-fit py-0.5 text-accent">{rows.length > 0 ? t('rows') : t('query')}</summary>
      <div className="mt-1.5 space-y-2">
        {rows.length > 0 && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
          <ol tabIndex={0} className="max-h-72 divide-y overflow-y-auto rounded-md bg-subtle px-2.5">
            {rows.map((hit, place) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two hits may be alike, and the list never changes
              <HitRow key={place} hit={hit} />
            ))}
          </ol>
        )}
        <p className="space-x-1 text-muted empty:hidden">
          {rows.length < total && <span>{t('firstRows', { shown: rows.length, total })}</span>}
          {mayMislead && <span>{t('noSuccess')}</span>}
        </p>
        <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1">
          {facts.map(
            ([label, lines]) =>
              lines.length > 0 && (
                <div key={label} className="contents">
                  <dt className="text-muted">{label}</dt>
                  <dd className="wrap-anywhere whitespace-pre-line">{lines.join('\n')}</dd>
                </div>
              ),
          )}
        </dl>
        {queries.length > 0 && (
          <details>
            <summary className="w-fit text-accent">{t('sent')}</summary>
            <p className="wrap-anywhere mt-1 whitespace-pre-line font-mono">
              {queries.map(({ text }) => text).join('\n')}
            </p>
          </details>
        )}
        {typeof access === 'string' && (
          <div className="flex flex-wrap items-center gap-3 empty:hidden">
            {kept > 0 && (
              <a
                download
                href={`/api/v1/searches/${id}/sheet?lang=${language}`}
                className="text-accent hover:underline"
              >
                {t('download', { count: kept })}
              </a>
            )}
            {access === 'analyst' && (
              <DialogButton
                size="small"
                label={t('withdraw')}
                title={t('withdrawTitle', { name: search.searcher.name })}
              >
                <Withdrawal search={search} />
              </DialogButton>
            )}
          </div>
        )}
      </div>
    </details>
  )
}

function isQuery({ kind }: Sought): boolean {
  return kind === 'query'
}

function HitRow({ hit }: { hit: Hit }): ReactNode {
  const t = useTranslations('searches')
  const clock = useClock()
  const { at, source, target, host, request, rule, author, status, succeeded } = hit
  return (
    <li className="wrap-anywhere space-y-0.5 py-1.5">
      <p className="flex flex-wrap items-center gap-x-2 tabular-nums">
        {at && <span className="text-muted">{clock.moment(at)}</span>}
        <span>{[source, host ?? target].filter(Boolean).join(' → ')}</span>
        {status !== null && <span className="text-muted">HTTP {status}</span>}
        {succeeded && <Badge tone="danger">{t('states.succeeded')}</Badge>}
      </p>
      {request && (
        <p title={request} className="line-clamp-3 font-mono">
          {request}
        </p>
      )}
      <p className="text-muted">
        {t('matched', { rule: author ? `${rule} (${t('by', { author })})` : rule })}
      </p>
    </li>
  )
}

/** Not a form, since a unit's reply is one already. */
function Withdrawal({ search: { id, total } }: { search: ShownSearch }): ReactNode {
  const t = useTranslations('searches')
  const router = useRouter()
  const [reason, setReason] = useState('')
  const { pending, failure, run } = useAction()
  const withdraw = (): void =>
    run(
      () => sendJson(`/api/v1/searches/${id}/withdraw`, { reason }),
      () => router.refresh(),
    )
  return (
    <div className="space-y-4 text-sm">
      <p>{t('withdrawEffect')}</p>
      {total > 0 && (
        <TextareaField
          label={t('reason')}
          value={reason}
          onChange={({ target }) => setReason(target.value)}
        />
      )}
      <FailureNote failure={failure} />
      <Button variant="danger" busy={pending} onClick={withdraw}>
        {t('withdraw')}
      </Button>
    </div>
  )
}
