import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Callout } from '@/components/ui/callout'
import { TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { SecretSummary } from '@/lib/platform/secrets/secrets'
import { HostsField, hostsOf } from './network-hosts'

export type SaveSecret = (name: unknown, change: unknown) => Promise<Outcome>

/** Changes `secret`, or without it adds one. */
export function SecretForm({
  secret,
  takenNames = [],
  save,
}: {
  secret?: SecretSummary
  takenNames?: string[]
  save: SaveSecret
}): ReactNode {
  const t = useTranslations()
  const [name, setName] = useState(secret?.name ?? '')
  return (
    <ActionForm action={({ value, hosts }) => save(name, { ...(value && { value }), hosts: hostsOf(hosts) })}>
      {!secret && (
        <TextField
          label={t('secrets.name')}
          hint={t('secrets.nameHint')}
          data-field="name"
          value={name}
          onChange={({ target }) => setName(target.value.trim())}
          autoComplete="off"
          spellCheck={false}
          required
        />
      )}
      {takenNames.includes(name) && <Callout tone="warning">{t('secrets.taken')}</Callout>}
      <TextField
        label={t('secrets.value')}
        hint={secret && t('secrets.keepValue')}
        name="value"
        type="password"
        autoComplete="new-password"
        required={!secret}
      />
      <HostsField
        label={t('secrets.hosts')}
        hint={t('secrets.hostsHint')}
        name="hosts"
        hosts={secret?.hosts ?? []}
        placeholder="api.example.com"
        required
      />
    </ActionForm>
  )
}
