import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { DialogButton, EditButton, RemoveButton } from '@/components/ui/dialog'
import { TextField } from '@/components/ui/field'
import { Link } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { useHydrated } from '@/components/ui/use-hydrated'
import { StatusBadge } from '@/components/workflow/run/badges'
import { usePhrase } from '@/i18n/use-phrase'
import type { TriggerView } from '@/lib/engine/triggers/schemas'
import { Row, ScheduleDetails } from './trigger-details'
import { TriggerForm } from './trigger-form'

interface Props {
  trigger: TriggerView
  actions: TriggerActions
  onSaved: (saved: TriggerView) => void
}

export function TriggerCard({
  trigger,
  actions,
  onSaved,
  children,
}: Omit<Props, 'actions'> & { actions: TriggerActions | null; children: ReactNode }): ReactNode {
  const t = useTranslations('triggers')
  const say = usePhrase()
  const clock = useClock()
  const { type, name, enabled, problem, lastError } = trigger
  const kind = kindOf(type)
  return (
    <Card
      title={<span className="wrap-anywhere">{name}</span>}
      actions={
        <>
          {kind && <Badge>{t(`kind.${kind}`)}</Badge>}
          <Badge tone={enabled ? 'accent' : 'neutral'}>
            {t(enabled ? 'enabled' : kind ? 'disabled' : 'unsupported')}
          </Badge>
        </>
      }
    >
      {problem && (
        <Callout tone="warning">{kind ? t('faulty', { problem: say(problem) }) : say(problem)}</Callout>
      )}
      {lastError && (
        <Callout tone="warning" className="wrap-anywhere">
          {t('lastError', { when: clock.moment(lastError.at), cause: say(lastError.message) })}
        </Callout>
      )}
      {type === 'schedule' && !problem && <ScheduleDetails trigger={trigger} />}
      {children}
      {kind && <LastRun trigger={trigger} />}
      {actions && <Controls trigger={trigger} actions={actions} onSaved={onSaved} />}
    </Card>
  )
}

function kindOf(type: string): 'schedule' | 'webhook' | null {
  return type === 'schedule' || type === 'webhook' ? type : null
}

function LastRun({ trigger: { lastFiredAt, lastRun } }: { trigger: TriggerView }): ReactNode {
  const t = useTranslations('triggers')
  const clock = useClock()
  const when = lastFiredAt ? clock.moment(lastFiredAt) : t('never')
  return (
    <Row label={t('lastRun')}>
      {lastRun ? (
        <Link href={`/runs/${lastRun.id}`} className="inline-flex items-center gap-2">
          <span className="text-accent hover:underline">{when}</span>
          <StatusBadge status={lastRun.status} />
        </Link>
      ) : (
        <span className="text-muted">{when}</span>
      )}
    </Row>
  )
}

function Controls({ trigger, actions, onSaved }: Props): ReactNode {
  const t = useTranslations()
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  const { id, type, name, enabled, problem } = trigger
  const kind = kindOf(type)
  return (
    <>
      <FailureNote failure={failure} />
      <div className="flex flex-wrap gap-2 border-t pt-3">
        {(enabled || !problem) && (
          <Button
            size="small"
            variant={enabled ? 'default' : 'primary'}
            busy={pending}
            disabled={!hydrated}
            onClick={() => run(() => actions.change(id, { enabled: !enabled }), onSaved)}
          >
            {t(enabled ? 'triggers.disable' : 'triggers.enable')}
          </Button>
        )}
        {kind && (
          <EditButton title={t('triggers.editTitle', { name })}>
            <TriggerForm
              type={kind}
              trigger={trigger}
              save={(values) => actions.change(id, values)}
              onDone={onSaved}
            />
          </EditButton>
        )}
        {kind === 'webhook' && !problem && (
          <DialogButton size="small" label={t(trigger.hasKey ? 'triggers.replaceKey' : 'triggers.setKey')}>
            <ActionForm action={({ key }) => actions.replaceKey(id, key ? { key } : {})} onDone={onSaved}>
              {trigger.hasKey && <p>{t('triggers.replaceKeyEffect')}</p>}
              <TextField
                label={t('triggers.ownKey')}
                note={t('common.optional')}
                hint={t('triggers.ownKeyHint')}
                name="key"
                type="password"
                autoComplete="new-password"
              />
            </ActionForm>
          </DialogButton>
        )}
        <RemoveButton effect={t('triggers.removeEffect', { name })} action={() => actions.remove(id)} />
      </div>
    </>
  )
}

export interface TriggerActions {
  create(trigger: unknown): Promise<Outcome<TriggerView>>
  change(id: string, change: unknown): Promise<Outcome<TriggerView>>
  replaceKey(id: string, request: unknown): Promise<Outcome<TriggerView>>
  remove(id: string): Promise<Outcome>
}
