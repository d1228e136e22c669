import { usePathname } from 'next/navigation'
import { useTimeZone, useTranslations } from 'next-intl'
import { type ReactNode, useId } from 'react'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Checkbox, SelectField, TextareaField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { readJson } from '@/components/ui/read-json'
import { useFieldDraft } from '@/components/ui/use-draft'
import { isObject, type JsonObject } from '@/lib/base/json'
import { DEFAULT_HEADER } from '@/lib/engine/library/webhook-request'
import type { TriggerView } from '@/lib/engine/triggers/schemas'

const CODE = {
  className: '[&_input]:font-mono [&_textarea]:font-mono',
  autoComplete: 'off',
  spellCheck: false,
}

/** Changes `trigger`, or without it adds one. */
export function TriggerForm({
  type,
  trigger,
  save,
  onDone,
}: {
  type: 'schedule' | 'webhook'
  trigger?: TriggerView
  save: (values: { name?: string; settings: JsonObject }) => Promise<Outcome<TriggerView>>
  onDone: (saved: TriggerView) => void
}): ReactNode {
  const t = useTranslations()
  const path = usePathname()
  const stored = trigger?.settings ?? {}

  async function send(values: FormValues): Promise<Outcome<TriggerView>> {
    const input = readJson(values.input ?? '', t('triggers.input'), true)
    if (!input.ok) return input
    const mapping = readJson(values.mapping ?? '', t('triggers.mapping'), true)
    if (!mapping.ok) return mapping
    const { name, cron, timeZone, seconds, auth, headerName, queryParam, filter, noOverlap } = values
    const own =
      type === 'schedule'
        ? { cron, timeZone, intervalSeconds: seconds ? Number(seconds) : null }
        : { auth, headerName, queryParam, filter, mapping: mapping.value }
    return save({
      name,
      settings: { ...own, input: input.value, noOverlap: noOverlap !== undefined } as JsonObject,
    })
  }

  return (
    <ActionForm draft={`trigger.${trigger?.id ?? `${path}.${type}`}`} action={send} onDone={onDone}>
      <TextField
        label={t('triggers.name')}
        name="name"
        defaultValue={trigger?.name}
        autoComplete="off"
        required
      />
      {type === 'schedule' ? <ScheduleFields stored={stored} /> : <WebhookFields stored={stored} />}
      <TextareaField
        {...CODE}
        label={t('triggers.input')}
        note={t('common.optional')}
        hint={t('triggers.inputHint')}
        name="input"
        secret
        defaultValue={textOf(stored.input)}
      />
      <Checkbox label={t('triggers.noOverlap')} name="noOverlap" defaultChecked={Boolean(stored.noOverlap)} />
    </ActionForm>
  )
}

/** An imported trigger may hold anything, and is shown as it is so that it can be corrected. */
function textOf(value: unknown): string {
  if (value == null || (isObject(value) && Object.keys(value).length === 0)) return ''
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2)
}

function ScheduleFields({ stored }: { stored: JsonObject }): ReactNode {
  const t = useTranslations('triggers')
  const [ownZone, zonesId] = [useTimeZone(), useId()]
  const saved = stored.intervalSeconds == null ? 'cron' : 'interval'
  const timing = useFieldDraft('timing', saved)?.value ?? saved
  return (
    <>
      <SelectField
        label={t('when')}
        name="timing"
        defaultValue={saved}
        options={[
          ['cron', t('atTimes')],
          ['interval', t('atInterval')],
        ]}
      />
      {timing === 'cron' ? (
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField
            {...CODE}
            label={t('cron')}
            hint={t('cronHint')}
            name="cron"
            defaultValue={textOf(stored.cron)}
            required
          />
          <TextField
            label={t('timeZone')}
            name="timeZone"
            list={zonesId}
            defaultValue={textOf(stored.timeZone) || ownZone}
            autoComplete="off"
            required
          />
          <datalist id={zonesId}>
            {[...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((zone) => (
              <option key={zone} value={zone} />
            ))}
          </datalist>
        </div>
      ) : (
        <TextField
          label={t('seconds')}
          name="seconds"
          data-field="intervalSeconds"
          type="number"
          min={1}
          defaultValue={textOf(stored.intervalSeconds)}
          required
        />
      )}
    </>
  )
}

function authOf(value: unknown): keyof typeof DEFAULT_HEADER {
  return value === 'standard' || value === 'hmac' ? value : 'key'
}

function WebhookFields({ stored }: { stored: JsonObject }): ReactNode {
  const t = useTranslations('triggers')
  const optional = { ...CODE, note: useTranslations('common')('optional') }
  const saved = authOf(stored.auth)
  const auth = authOf(useFieldDraft('auth', saved)?.value ?? saved)
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField
          label={t('auth')}
          name="auth"
          defaultValue={saved}
          options={[
            ['key', t('authKey')],
            ['standard', t('authStandard')],
            ['hmac', t('authHmac')],
          ]}
        />
        {auth !== 'standard' && (
          <TextField
            {...optional}
            label={t('header')}
            name="headerName"
            defaultValue={textOf(stored.headerName)}
            placeholder={DEFAULT_HEADER[auth]}
          />
        )}
      </div>
      {auth === 'key' && (
        <TextField
          {...optional}
          label={t('queryParam')}
          hint={t('queryParamHint')}
          name="queryParam"
          defaultValue={textOf(stored.queryParam)}
        />
      )}
      <TextField
        {...optional}
        label={t('filter')}
        hint={t('filterHint')}
        name="filter"
        defaultValue={textOf(stored.filter)}
        placeholder={'body.severity == "high"'}
      />
      <TextareaField
        {...optional}
        label={t('mapping')}
        hint={t('mappingHint')}
        name="mapping"
        defaultValue={textOf(stored.mapping)}
        placeholder={'{"host": "body.hosts[0].ip"}'}
      />
    </>
  )
}
