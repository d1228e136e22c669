'use client'

import { KeyRound } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Badge } from '@/components/ui/badge'
import { Callout } from '@/components/ui/callout'
import { ListCard } from '@/components/ui/card'
import { AddButton, EditButton, RemoveButton } from '@/components/ui/dialog'
import { TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useClock } from '@/components/ui/use-clock'
import type { SecretSummary } from '@/lib/platform/secrets/secrets'
import { HostsField, hostsOf } from './network-form'

export function SecretList({
  secrets,
  actions,
}: {
  secrets: SecretSummary[]
  /** Null for someone who may only look. */
  actions: { save: SaveSecret; remove: (name: string) => Promise<Outcome> } | null
}): ReactNode {
  const t = useTranslations()
  const clock = useClock()
  const add = actions && (
    <AddButton label={t('secrets.add')}>
      <SecretForm takenNames={secrets.map(({ name }) => name)} save={actions.save} />
    </AddButton>
  )
  return (
    <div className="space-y-4">
      {!actions && <Callout>{t('settings.adminOnly')}</Callout>}
      <p className="text-muted">{t('secrets.intro')}</p>
      <ListCard
        title={t('settings.lists.secrets')}
        actions={add}
        empty={{ icon: KeyRound, title: t('secrets.none'), hint: t('secrets.noneHint') }}
      >
        {secrets.map((secret) => {
          const { name, hosts, updatedBy, updatedAt } = secret
          return (
            <li key={name} className="flex flex-wrap items-center gap-2 px-4 py-2.5">
              <p className="wrap-anywhere min-w-0 flex-1 basis-48">
                <code className="select-all font-mono">{`{{ secrets.${name} }}`}</code>
                <span className="block text-muted text-xs">
                  {hosts.length > 0 ? (
                    t('secrets.onlyTo', { hosts: hosts.join(', ') })
                  ) : (
                    <Badge tone="warning">{t('secrets.noHosts')}</Badge>
                  )}{' '}
                  · {t('secrets.updated', { name: updatedBy, when: clock.moment(updatedAt) })}
                </span>
              </p>
              {actions && (
                <>
                  <EditButton title={t('secrets.editTitle', { name })}>
                    <SecretForm secret={secret} save={actions.save} />
                  </EditButton>
                  <RemoveButton
                    effect={t('secrets.removeEffect', { name })}
                    action={() => actions.remove(name)}
                  />
                </>
              )}
            </li>
          )
        })}
      </ListCard>
    </div>
  )
}

type SaveSecret = (name: unknown, change: unknown) => Promise<Outcome>

/** Changes `secret`, or without it adds one. */
function SecretForm({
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
