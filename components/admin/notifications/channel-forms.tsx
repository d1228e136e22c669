import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { SelectField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { LANGUAGE_NAMES, type Language } from '@/lib/base/language'
import type { HookKind, ListedChannel } from '@/lib/platform/notify/channel-schema'

interface Props<Channel> {
  channel?: Channel
  save: (input: unknown) => Promise<Outcome>
}

const SECURITY = ['starttls', 'tls', 'none'] as const
const KINDS: HookKind[] = ['wecom', 'dingtalk', 'feishu', 'webhook']

export function MailForm({ channel, save }: Props<ListedChannel & { kind: 'email' }>): ReactNode {
  const t = useTranslations('notifications')
  const common = useTranslations('common')
  return (
    <ActionForm action={(values) => save({ ...values, kind: 'email', port: Number(values.port) })}>
      <div className="grid gap-3 sm:grid-cols-[1fr_7rem]">
        <TextField label={t('host')} hint={t('hostHint')} name="host" defaultValue={channel?.host} required />
        <TextField label={t('port')} name="port" type="number" defaultValue={channel?.port ?? 587} required />
      </div>
      <SelectField
        label={t('security')}
        name="security"
        defaultValue={channel?.security}
        options={SECURITY.map((each) => [each, t(`securities.${each}`)])}
      />
      <TextField label={t('from')} name="from" type="email" defaultValue={channel?.from} required />
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField
          label={t('user')}
          note={common('optional')}
          name="user"
          autoComplete="off"
          defaultValue={channel?.user ?? ''}
        />
        <TextField
          label={t('password')}
          name="password"
          type="password"
          autoComplete="new-password"
          placeholder={channel?.user ? t('kept') : undefined}
        />
      </div>
      <LanguageField current={channel?.language} />
    </ActionForm>
  )
}

export function HookForm({ channel, save }: Props<ListedChannel & { kind: HookKind }>): ReactNode {
  const t = useTranslations('notifications')
  const common = useTranslations('common')
  const [kind, setKind] = useState(channel?.kind ?? 'wecom')
  return (
    <ActionForm action={(values) => save({ ...values, kind })}>
      <SelectField
        label={t('kind')}
        value={kind}
        disabled={Boolean(channel)}
        onChange={({ target }) => setKind(target.value as HookKind)}
        options={KINDS.map((each) => [each, t(`kinds.${each}`)])}
      />
      <TextField label={t('name')} name="name" defaultValue={channel?.name} required />
      <TextField
        label={t('url')}
        name="url"
        type="url"
        autoComplete="off"
        required={!channel}
        placeholder={channel && t('kept')}
      />
      {kind !== 'wecom' && (
        <TextField
          label={t('secret')}
          note={common('optional')}
          hint={channel?.signed && t('secretHint')}
          name="secret"
          type="password"
          autoComplete="new-password"
          placeholder={channel?.signed ? t('kept') : undefined}
        />
      )}
      <LanguageField current={channel?.language} />
    </ActionForm>
  )
}

function LanguageField({ current }: { current?: Language }): ReactNode {
  const t = useTranslations('notifications')
  const own = useLocale()
  return (
    <SelectField
      label={t('language')}
      name="language"
      defaultValue={current ?? own}
      options={LANGUAGE_NAMES}
    />
  )
}
