'use client'

import { BellOff } from 'lucide-react'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card, EmptyState } from '@/components/ui/card'
import { DialogButton, EditButton, RemoveButton } from '@/components/ui/dialog'
import { SelectField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { LANGUAGE_NAMES, type Language } from '@/lib/base/language'
import type { HookKind, ListedChannel } from '@/lib/platform/notify/channel-schema'

interface Actions {
  save(id: string | null, input: unknown): Promise<Outcome>
  test(id: string): Promise<Outcome>
  remove(id: string): Promise<Outcome>
}

export function Channels({ channels, actions }: { channels: ListedChannel[]; actions: Actions }): ReactNode {
  const t = useTranslations('notifications')
  const add = (input: unknown): Promise<Outcome> => actions.save(null, input)
  return (
    <Card title={t('channels')} flush>
      {channels.length === 0 && <EmptyState icon={BellOff} title={t('none')} hint={t('noneHint')} />}
      <ul className="divide-y">
        {channels.map((channel) => (
          <Row key={channel.id} channel={channel} actions={actions} />
        ))}
      </ul>
      <div className="flex flex-wrap gap-2 border-t px-4 py-2.5">
        {!channels.some(({ kind }) => kind === 'email') && (
          <DialogButton size="small" label={t('addMail')}>
            <MailForm save={add} />
          </DialogButton>
        )}
        <DialogButton size="small" label={t('addHook')}>
          <HookForm save={add} />
        </DialogButton>
      </div>
    </Card>
  )
}

function Row({ channel, actions }: { channel: ListedChannel; actions: Actions }): ReactNode {
  const t = useTranslations('notifications')
  const { pending, failure, run } = useAction()
  const [tested, setTested] = useState(false)
  const isMail = channel.kind === 'email'
  const name = isMail ? t('kinds.email') : channel.name
  const save = (input: unknown): Promise<Outcome> => {
    setTested(false)
    return actions.save(channel.id, input)
  }

  function test(): void {
    setTested(false)
    run(
      () => actions.test(channel.id),
      () => setTested(true),
    )
  }

  return (
    <li className="space-y-2 px-4 py-2.5">
      <div className="flex flex-wrap items-center gap-2">
        <p className="wrap-anywhere min-w-0 flex-1 basis-48 font-medium">
          {name}
          <span className="block font-normal text-muted text-xs">
            {isMail
              ? `${channel.host}:${channel.port} · ${channel.from}`
              : `${t(`kinds.${channel.kind}`)} · ${channel.host}`}
          </span>
        </p>
        <Button size="small" busy={pending} onClick={test}>
          {t('test')}
        </Button>
        <EditButton title={name}>
          {isMail ? <MailForm channel={channel} save={save} /> : <HookForm channel={channel} save={save} />}
        </EditButton>
        <RemoveButton effect={t('removeEffect', { name })} action={() => actions.remove(channel.id)} />
      </div>
      <FailureNote failure={failure} />
      {tested && <Callout tone="good">{t(isMail ? 'testedMail' : 'tested')}</Callout>}
    </li>
  )
}

interface Props<Channel> {
  channel?: Channel
  save: (input: unknown) => Promise<Outcome>
}

const SECURITY = ['starttls', 'tls', 'none'] as const
const KINDS: HookKind[] = ['wecom', 'dingtalk', 'feishu', 'webhook']

function MailForm({ channel, save }: Props<ListedChannel & { kind: 'email' }>): ReactNode {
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

function HookForm({ channel, save }: Props<ListedChannel & { kind: HookKind }>): ReactNode {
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
