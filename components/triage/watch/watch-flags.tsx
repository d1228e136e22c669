'use client'

import { BellRing } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { Link, MaybeLink } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'
import { usePhrase } from '@/i18n/use-phrase'
import { sentences } from '@/lib/base/text'
import type { Flag, FlagKind } from '@/lib/triage/watch/flags'

type Actions = Record<'start' | 'dismiss', (id: string) => Promise<Outcome>> | null

interface Props {
  flags: Flag[]
  actions: Actions
  kind?: FlagKind
  /** How many there are of this kind, if the rest are to be linked to. */
  total?: number
  children?: ReactNode
}

export function WatchFlags({ flags, actions, kind = 'triages', total = 0, children }: Props): ReactNode {
  const t = useTranslations('watch')
  if (flags.length === 0 && !children) return null
  return (
    <Card title={t(kind)} flush className="border-warning/50">
      <ul className="divide-y">
        {flags.map((flag) => (
          <FlagRow key={flag.id} flag={flag} actions={actions} />
        ))}
      </ul>
      {total > flags.length && (
        <Link href={`/watch?kind=${kind}`} className="block border-t px-4 py-2 text-accent hover:underline">
          {t('showAll', { count: total })}
        </Link>
      )}
      {children}
    </Card>
  )
}

function FlagRow({ flag, actions }: { flag: Flag; actions: Actions }): ReactNode {
  const t = useTranslations('watch')
  const say = usePhrase()
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  const { id, runId, open, title, vulnerabilityId, lines } = flag
  return (
    <li className="space-y-2 px-4 py-2.5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <BellRing className="size-4 shrink-0 text-warning" />
        <div className="min-w-0 flex-1 basis-64">
          <p className="font-medium">
            <MaybeLink href={runId && `/runs/${runId}`} className="hover:underline">
              {say(title)}
            </MaybeLink>{' '}
            {say(title) !== vulnerabilityId && (
              <span className="font-normal text-muted text-xs">{vulnerabilityId}</span>
            )}
          </p>
          <p>{say(sentences(...lines))}</p>
        </div>
        {actions && (
          <fieldset disabled={!hydrated || pending} className="flex gap-2">
            <Button size="small" variant="primary" onClick={() => run(() => actions.start(id))}>
              {t(open ? 'matchAgain' : runId ? 'reopen' : 'start')}
            </Button>
            <Button size="small" variant="ghost" onClick={() => run(() => actions.dismiss(id))}>
              {t('dismiss')}
            </Button>
          </fieldset>
        )}
      </div>
      <FailureNote failure={failure} />
    </li>
  )
}
