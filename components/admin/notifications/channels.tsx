'use client'

import { BellOff } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card, EmptyState } from '@/components/ui/card'
import { DialogButton, EditButton, RemoveButton } from '@/components/ui/dialog'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import type { ListedChannel } from '@/lib/platform/notify/channel-schema'
import { HookForm, MailForm } from './channel-forms'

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
