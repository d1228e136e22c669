'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Card } from '@/components/ui/card'
import { ConfirmButton } from '@/components/ui/dialog'
import { TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useClock } from '@/components/ui/use-clock'
import type { TokenSummary } from '@/lib/platform/accounts/tokens'

export function Tokens({
  tokens,
  create,
  revoke,
}: {
  tokens: TokenSummary[]
  create: (label: unknown) => Promise<Outcome<string>>
  revoke: (id: string) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('myAccount')
  const clock = useClock()
  const [created, setCreated] = useState<string | null>(null)
  return (
    <Card title={t('tokens')}>
      <p className="text-muted">{t('tokensIntro')}</p>
      <ul className="divide-y rounded-md border empty:hidden">
        {tokens.map(({ id, label, createdAt, lastUsedAt }) => (
          <li key={id} className="flex items-center gap-3 px-3 py-2">
            <p className="min-w-0 flex-1 font-medium">
              {label}
              <span className="block font-normal text-muted text-xs">
                {t('created', { when: clock.moment(createdAt) })} ·{' '}
                {lastUsedAt ? t('used', { when: clock.moment(lastUsedAt) }) : t('unused')}
              </span>
            </p>
            <ConfirmButton
              size="small"
              variant="danger"
              label={t('revoke')}
              effect={t('revokeEffect', { label })}
              action={() => revoke(id)}
            />
          </li>
        ))}
      </ul>
      {created && (
        // Selected for copying by hand: a page on plain HTTP has no clipboard API.
        <TextField
          key={created}
          label={t('token')}
          hint={t('shownOnce')}
          value={created}
          readOnly
          autoFocus
          onFocus={({ target }) => target.select()}
          className="[&_input]:font-mono"
        />
      )}
      <ActionForm
        action={({ label }) => create(label)}
        submit={t('create')}
        onDone={setCreated}
        clearWhenDone
      >
        <TextField label={t('label')} name="label" autoComplete="off" required className="max-w-sm" />
      </ActionForm>
    </Card>
  )
}
