'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { DialogButton } from '@/components/ui/dialog'
import { Checkbox, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useResult } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { useHydrated } from '@/components/ui/use-hydrated'
import { usePhrase } from '@/i18n/use-phrase'
import type { SourceStock } from '@/lib/evidence/intel/overview'
import type { SourceSetup, SourceTest } from '@/lib/evidence/intel/setup'
import { SOURCE_WORDS } from '@/lib/evidence/model/sources'

interface Actions {
  save(source: string, input: unknown): Promise<Outcome>
  test(source: string): Promise<Outcome<SourceTest>>
}

/** `setups` is empty for all but admins. */
export function IntelStock({
  stock,
  setups,
  offline,
  ...actions
}: { stock: SourceStock[]; setups: SourceSetup[]; offline: boolean } & Actions): ReactNode {
  const t = useTranslations()
  return (
    <>
      <p className="text-muted">{t(offline ? 'sources.offline' : 'sources.online')}</p>
      <Card title={t('sources.title')} flush>
        <ul className="divide-y">
          {stock.map((each) => (
            <Source
              key={each.source}
              stock={each}
              setup={setups.find(({ source }) => source === each.source)}
              {...actions}
            />
          ))}
        </ul>
        <p className="border-t px-4 py-2 text-muted text-xs">{t('intel.nistNotice')}</p>
      </Card>
    </>
  )
}

function Source({
  stock,
  setup,
  save,
  test,
}: { stock: SourceStock; setup?: SourceSetup } & Actions): ReactNode {
  const t = useTranslations()
  const [say, clock, hydrated] = [usePhrase(), useClock(), useHydrated()]
  const { pending, failure, result: tested, run, forget } = useResult<SourceTest>()
  const { source, mode, count, newestAt, fetchedAt } = stock
  const name = say(SOURCE_WORDS[source].title)
  const isKev = source === 'kev'
  const facts = [
    isKev && count === 0 ? t('sources.noKev') : t('sources.stored', { count }),
    newestAt && t(isKev ? 'sources.released' : 'sources.newest', { day: clock.day(newestAt) }),
    fetchedAt && t('sources.fetched', { moment: clock.moment(fetchedAt) }),
  ]
  return (
    <li aria-label={name} className="space-y-2 px-4 py-2.5">
      <div className="flex flex-wrap items-center gap-2">
        <div className="mr-auto min-w-0">
          <div className="flex items-center gap-2">
            <span className="font-medium">{name}</span>
            <Badge tone={mode === 'live' ? 'accent' : 'neutral'}>{t(`sources.mode.${mode}`)}</Badge>
            {setup?.key && <Badge>{t('sources.hasKey')}</Badge>}
          </div>
          <p className="text-muted text-xs">{facts.filter(Boolean).join(' · ')}</p>
          <p className="break-all text-muted text-xs">{setup?.baseUrl ?? setup?.fallbackUrl}</p>
        </div>
        {setup && (
          <>
            <Button size="small" busy={pending} disabled={!hydrated} onClick={() => run(() => test(source))}>
              {t('sources.test')}
            </Button>
            <DialogButton size="small" label={t('sources.setUp')} title={t('sources.setUpSource', { name })}>
              <SetupForm setup={setup} save={save} onDone={forget} />
            </DialogButton>
          </>
        )}
      </div>
      <FailureNote failure={failure} />
      {tested && <Callout tone={tested.works ? 'good' : 'warning'}>{say(tested.message)}</Callout>}
    </li>
  )
}

function SetupForm({
  setup,
  save,
  onDone,
}: { setup: SourceSetup; onDone: () => void } & Pick<Actions, 'save'>): ReactNode {
  const t = useTranslations()
  const { source, baseUrl, fallbackUrl, takesKey, key } = setup
  return (
    <ActionForm
      action={({ removeKey, ...values }) => save(source, { ...values, removeKey: removeKey !== undefined })}
      onDone={onDone}
    >
      {setup.isUntested && <Callout>{t('sources.untested')}</Callout>}
      <TextField
        name="baseUrl"
        label={t('sources.baseUrl')}
        defaultValue={baseUrl ?? ''}
        autoComplete="off"
        hint={fallbackUrl ? t('sources.baseUrlHint', { url: fallbackUrl }) : t('sources.baseUrlOffline')}
      />
      {takesKey && (
        <TextField
          name="key"
          type="password"
          autoComplete="new-password"
          label={t('sources.key')}
          hint={t(`sources.keyHint.${key ?? 'none'}`)}
        />
      )}
      {key === 'saved' && <Checkbox name="removeKey" label={t('sources.removeKey')} />}
    </ActionForm>
  )
}
