'use client'

import { useTranslations } from 'next-intl'
import type { ComponentProps, ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { type Labelling, TextareaField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { Network } from '@/lib/platform/outbound/allowed-hosts'
import { AdminForm } from './admin-form'

export function NetworkForm({
  network: { allowedHosts, fromEnvironment },
  save,
}: {
  network: Network
  save: (input: unknown) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('network')
  return (
    <AdminForm
      draft="network"
      intro={t('intro')}
      boxed
      save={(values) => save({ allowedHosts: hostsOf(values.allowedHosts) })}
    >
      <HostsField
        label={t('allowed')}
        hint={t('allowedHint')}
        name="allowedHosts"
        hosts={allowedHosts}
        placeholder={'siem.example.com:8443\n10.2.0.0/16'}
      />
      {fromEnvironment.length > 0 && (
        <Callout>{t('fromEnvironment', { hosts: fromEnvironment.join(', ') })}</Callout>
      )}
    </AdminForm>
  )
}

/** A list of hosts, one to a line. `hostsOf` reads its value. */
export function HostsField({
  hosts,
  ...props
}: Labelling & ComponentProps<'textarea'> & { hosts: string[] }): ReactNode {
  return (
    <TextareaField
      defaultValue={hosts.join('\n')}
      spellCheck={false}
      autoCapitalize="none"
      className="[&_textarea]:font-mono"
      {...props}
    />
  )
}

export function hostsOf(text = ''): string[] {
  return text.split(/[\s,，]+/).filter(Boolean)
}
