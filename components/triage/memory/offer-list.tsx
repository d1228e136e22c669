'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Checkbox } from '@/components/ui/field'
import { Link } from '@/components/ui/link'
import { TableHead } from '@/components/ui/lists'
import { ScrollBox } from '@/components/ui/scroll-box'
import { useChange, useResult } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { useHydrated } from '@/components/ui/use-hydrated'
import { usePhrase } from '@/i18n/use-phrase'
import { groupBy } from '@/lib/base/groups'
import type { Confirmed } from '@/lib/triage/memory/confirm-offers'
import type { Offer } from '@/lib/triage/memory/recall'

/** `path` is where offers are confirmed, or `null` for someone who may only read them. */
export function OfferList({ offers, path }: { offers: Offer[]; path: string | null }): ReactNode {
  const t = useTranslations('memory')
  const [say, change, hydrated] = [usePhrase(), useChange(), useHydrated()]
  const { pending, failure, result, run } = useResult<Confirmed>()
  const [left, setLeft] = useState<string[]>([])
  if (offers.length === 0) return null
  const offerIds = offers.map(({ id }) => id).filter((id) => !left.includes(id))
  const refusals = new Map(result?.refused.map(({ offerId, message }) => [offerId, message]))
  const gone = result?.refused.find(({ offerId }) => !offers.some(({ id }) => id === offerId))
  return (
    <div>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2">
        <p className="min-w-0 flex-1 basis-80 text-muted">{t('hint')}</p>
        {path && (
          <>
            <Checkbox
              label={t('all')}
              checked={offerIds.length === offers.length}
              onChange={({ target }) => setLeft(target.checked ? [] : offers.map(({ id }) => id))}
            />
            <Button
              variant="primary"
              size="small"
              busy={pending}
              disabled={!hydrated || offerIds.length === 0}
              onClick={() => run(() => change(path, { offerIds }))}
            >
              {t('confirm', { count: offerIds.length })}
            </Button>
          </>
        )}
      </div>
      <div className="space-y-2 px-4 pb-2 empty:hidden">
        <FailureNote failure={failure} />
        {result && (
          <Callout>
            {t('confirmed', { count: result.confirmed })} {gone && say(gone.message)}
          </Callout>
        )}
      </div>
      <ScrollBox className="max-h-80 border-t">
        <table className="w-full min-w-3xl text-left [&_:is(td,th):last-child]:pr-4 [&_:is(td,th)]:py-1.5 [&_:is(td,th)]:pl-4">
          <TableHead labels={[t('unit'), t('flaw'), t('offered'), t('when')]} />
          {[...groupBy(offers, ({ unit }) => unit?.name ?? t('own'))].map(([unit, own]) => (
            <tbody key={unit} className="border-t align-top">
              {own.map((offer, at) => {
                const refusal = refusals.get(offer.id)
                return (
                  <tr key={offer.id}>
                    {at === 0 && (
                      <th scope="rowgroup" rowSpan={own.length} className="w-1/6 font-medium">
                        {unit}
                      </th>
                    )}
                    <td className="w-1/3">
                      <Checkbox
                        label={say(offer.flaw)}
                        disabled={!path}
                        checked={!left.includes(offer.id)}
                        onChange={({ target }) =>
                          setLeft(target.checked ? left.filter((id) => id !== offer.id) : [...left, offer.id])
                        }
                      />
                    </td>
                    <td className="wrap-anywhere">
                      <Said offer={offer} />
                      {refusal && (
                        <p role="alert" className="text-danger">
                          {say(refusal)}
                        </p>
                      )}
                    </td>
                    <td className="whitespace-nowrap">
                      <Sources sources={offer.sources} />
                    </td>
                  </tr>
                )
              })}
            </tbody>
          ))}
        </table>
      </ScrollBox>
    </div>
  )
}

function Said({ offer: { sources, answers, hosts } }: { offer: Offer }): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const statements = sources.flatMap(({ says }) => (says ? say(says) : []))
  const findings = answers.flatMap(({ topic, finding }) =>
    topic && finding !== 'unknown' ? t(`memory.answers.${topic}.${finding}`) : [],
  )
  const words = [...new Set(sources.flatMap(({ words }) => words ?? []))]
  return (
    <>
      <p>{(statements.length > 0 ? statements : findings).join(' · ')}</p>
      {words.length > 0 && <p className="text-muted text-xs">“{words.join('” “')}”</p>}
      {hosts.length > 0 && (
        <details className="text-muted text-xs">
          <summary>{t('memory.hosts', { count: hosts.length })}</summary>
          <p className="whitespace-pre-line">
            {hosts
              .map(({ host, version, status }) =>
                [host, version, t(`hosts.statuses.${status}`)].filter(Boolean).join(' · '),
              )
              .join('\n')}
          </p>
        </details>
      )}
    </>
  )
}

function Sources({ sources }: Pick<Offer, 'sources'>): ReactNode {
  const clock = useClock()
  const lines = new Map(
    sources.map(({ at, by, runId }) => [[clock.day(at), by].filter(Boolean).join(' · '), runId]),
  )
  return [...lines].map(([line, runId]) => (
    <Link key={line} href={`/runs/${runId}`} className="block min-h-6 text-accent hover:underline">
      {line}
    </Link>
  ))
}
