import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { Checkbox, TextField } from '@/components/ui/field'
import { useAction, useChange } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { Copyable } from '@/components/workflow/triggers/trigger-details'
import type { NewLink } from '@/lib/triage/inbox/links'
import type { Thread } from '@/lib/triage/inbox/threads'

/** Without PAICHA_URL the server knows itself only as loopback, and this browser may know better. */
export function reachable(url: string): string {
  const { hostname, pathname } = new URL(url)
  return hostname === '127.0.0.1' ? location.origin + pathname : url
}

export function Links({ thread: { id, unit, links, may } }: { thread: Thread }): ReactNode {
  const t = useTranslations('inbox.links')
  const change = useChange()
  const clock = useClock()
  const { pending, failure, run } = useAction()
  const [made, setMade] = useState<NewLink | null>(null)
  const revoke = (linkId: string): void =>
    run(
      () => change(`/links/${linkId}/revoke`),
      () => linkId === made?.id && setMade(null),
    )
  return (
    <div className="space-y-4">
      <p className="text-muted">{t(made ? 'once' : 'intro')}</p>
      {made && <Copyable label={t('title')} text={reachable(made.url)} />}
      {!made && may.link && (
        <ActionForm
          submit={t('create')}
          onDone={setMade}
          staysOpen
          action={({ days, wholeUnit }) =>
            change<NewLink>(`/questions/${id}/links`, { days: Number(days), wholeUnit: Boolean(wholeUnit) })
          }
        >
          <TextField
            label={t('days')}
            name="days"
            type="number"
            min={1}
            max={90}
            defaultValue={7}
            required
            className="max-w-40"
          />
          {unit && <Checkbox label={t('wholeUnit', { name: unit.name })} name="wholeUnit" defaultChecked />}
        </ActionForm>
      )}
      {links.length > 0 && (
        <ul className="divide-y rounded-md border">
          {links.map((link) => (
            <li key={link.id} className="flex items-center gap-2 px-3 py-2">
              <p className="wrap-anywhere min-w-0 flex-1">
                {link.label}
                <span className="block text-muted text-xs">
                  {t(link.wholeUnit ? 'unitUntil' : 'until', { time: clock.moment(link.expiresAt) })}
                </span>
              </p>
              <Button size="small" variant="danger" disabled={pending} onClick={() => revoke(link.id)}>
                {t('revoke')}
              </Button>
            </li>
          ))}
        </ul>
      )}
      <FailureNote failure={failure} />
    </div>
  )
}
