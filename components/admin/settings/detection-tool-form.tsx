import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Callout } from '@/components/ui/callout'
import { SelectField, TextareaField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useFieldDraft } from '@/components/ui/use-draft'
import { usePhrase } from '@/i18n/use-phrase'
import type { Connector, ConnectorField } from '@/lib/evidence/connectors/connector'
import type { SearchTopic } from '@/lib/evidence/searches/model'
import type { ListedTool } from '@/lib/triage/settings'

type ConnectorChoice = Pick<
  Connector,
  'name' | 'kind' | 'exampleAddress' | 'credentials' | 'options' | 'isUntried'
> & {
  type: string
  topics: SearchTopic[]
  listsSoftware: boolean
}

export interface ToolChoices {
  kinds: readonly ListedTool['kind'][]
  connectors: ConnectorChoice[]
  units: { id: string; name: string }[]
}

const SYNC_HOURS = ['6', '24', '168'] as const

/** Changes `stored`, or without it adds a tool. */
export function DetectionToolForm({
  stored,
  choices,
  save,
}: {
  stored: ListedTool | null
  choices: ToolChoices
  save(shown: ListedTool | null, input: unknown): Promise<Outcome>
}): ReactNode {
  const t = useTranslations()
  function send(values: FormValues): Promise<Outcome> {
    const { name, kind, where, type, address, certificate, unitId, syncHours } = values
    const connector = choices.connectors.find((each) => each.type === type)
    const pick = (fields: ConnectorField[]) => Object.fromEntries(fields.map(({ key }) => [key, values[key]]))
    const connection = connector && {
      ...{ type, address, certificate, unitId, syncHours: Number(syncHours) || null },
      ...{ options: pick(connector.options), credentials: pick(connector.credentials) },
    }
    return save(stored, { name, kind, where, connection })
  }
  return (
    <ActionForm draft={`detection-tool.${stored?.id ?? 'new'}`} action={send}>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField label={t('detection.name')} name="name" defaultValue={stored?.name} required />
        <SelectField
          label={t('detection.kind')}
          name="kind"
          defaultValue={stored?.kind ?? 'ndr'}
          options={choices.kinds.map((kind) => [kind, t(`detection.kinds.${kind}`)])}
        />
      </div>
      <TextField
        label={t('detection.where')}
        note={t('common.optional')}
        hint={t('detection.whereHint')}
        name="where"
        defaultValue={stored?.where ?? ''}
      />
      <ConnectionFields stored={stored} choices={choices} />
    </ActionForm>
  )
}

function ConnectionFields({
  stored,
  choices,
}: {
  stored: ListedTool | null
  choices: ToolChoices
}): ReactNode {
  const saved = stored?.connection
  const kind = useFieldDraft('kind', stored?.kind ?? 'ndr')
  const t = useTranslations('detection')
  const [say, format, optional] = [usePhrase(), useFormatter(), useTranslations('common')('optional')]
  const chosen = useFieldDraft('type', saved?.type ?? '')?.value
  const connector = choices.connectors.find(({ type }) => type === chosen)
  const same = saved?.type === chosen ? saved : null
  const units = choices.units.map(({ id, name }) => [id, name] as const)
  // Or the list would fall back to its first choice, and the device would speak for other hosts.
  const gone =
    saved?.unitId && !units.some(([id]) => id === saved.unitId)
      ? [[saved.unitId, t('unitGone')] as const]
      : []
  const abilities = connector && [
    ...connector.topics,
    ...(connector.listsSoftware ? ['software' as const] : []),
  ]
  return (
    <>
      <SelectField
        label={t('connector')}
        hint={abilities && t('reads', { list: format.list(abilities.map((each) => t(`abilities.${each}`))) })}
        name="type"
        onChange={({ target }) => {
          const picked = choices.connectors.find(({ type }) => type === target.value)
          if (picked) kind?.set(picked.kind)
        }}
        defaultValue={saved?.type ?? ''}
        options={[
          ['', t('notConnected')],
          ...choices.connectors.map(({ type, name }) => [type, say(name)] as const),
        ]}
      />
      {connector?.isUntried && <Callout>{t('untried')}</Callout>}
      {connector && (
        <div key={connector.type} className="grid gap-4 sm:grid-cols-2">
          <TextField
            label={t('address')}
            hint={same && t('keepCredentials')}
            className="sm:col-span-2"
            name="address"
            defaultValue={saved?.address}
            placeholder={connector.exampleAddress}
            spellCheck={false}
            secret
            required
          />
          {connector.credentials.map(({ key, label, hint, optional: isOptional }) => (
            <TextField
              key={key}
              label={say(label)}
              hint={hint && say(hint)}
              note={isOptional ? optional : undefined}
              name={key}
              type={key === 'username' ? 'text' : 'password'}
              autoComplete={key === 'username' ? 'off' : 'new-password'}
              required={!same && !isOptional}
              secret
            />
          ))}
          {connector.options.map((field) => (
            <OptionField key={field.key} field={field} saved={same?.options} />
          ))}
          <SelectField
            label={t('unit')}
            hint={t('unitHint')}
            name="unitId"
            defaultValue={saved?.unitId ?? ''}
            options={[['', t('own')], ...units, ...gone]}
          />
          {connector.listsSoftware && (
            <SelectField
              label={t('sync')}
              name="syncHours"
              defaultValue={same ? String(same.syncHours ?? '') : '24'}
              options={[
                ...SYNC_HOURS.map((hours) => [hours, t(`syncHours.h${hours}`)] as const),
                ['', t('syncHours.never')],
              ]}
            />
          )}
          <TextareaField
            label={t('certificate')}
            hint={t('certificateHint')}
            note={optional}
            className="sm:col-span-2"
            name="certificate"
            defaultValue={saved?.certificate ?? ''}
            placeholder="-----BEGIN CERTIFICATE-----"
            spellCheck={false}
            // A private key may be pasted by mistake.
            secret
          />
        </div>
      )}
    </>
  )
}

function OptionField({ field, saved }: { field: ConnectorField; saved?: Record<string, string> }): ReactNode {
  const say = usePhrase()
  const { key, label, hint, initial, optional, choices } = field
  const shared = {
    ...{ label: say(label), hint: hint && say(hint), name: key },
    defaultValue: saved ? (saved[key] ?? '') : (initial ?? choices?.[0]?.[0]),
  }
  return choices ? (
    <SelectField {...shared} options={choices.map(([value, text]) => [value, say(text)])} />
  ) : (
    <TextField {...shared} spellCheck={false} required={!optional} />
  )
}
