import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { TextareaField, TextField } from '@/components/ui/field'
import { usePhrase } from '@/i18n/use-phrase'
import { FINDINGS } from '@/lib/base/finding'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { Host } from '@/lib/triage/rules/case'
import type { FormField } from '@/lib/workflow/form'
import { useAnswerActions } from './answer-actions'
import { Choices } from './choices'
import type { DraftValue, HostsDraft } from './draft'
import { FilesField } from './files-field'
import { HostsField } from './hosts-field'

export interface AnswerFieldProps {
  field: FormField
  value: DraftValue | undefined
  required: boolean
  hosts: Host[]
  /** The answer counts towards a verdict. */
  rated?: boolean
  onChange: (value: DraftValue | undefined) => void
  onUploading: (under: boolean) => void
}

export function AnswerField({
  field,
  value,
  required,
  hosts,
  rated,
  onChange,
  onUploading,
}: AnswerFieldProps): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const { runId, uploadUrl } = useAnswerActions()
  const labelling = {
    label: say(field.label),
    hint: field.hint ? say(field.hint) : undefined,
    note: required ? undefined : t('common.optional'),
  }
  const choosing = { ...labelling, value, required, onChange }
  const typing = {
    ...labelling,
    required,
    value: (value as string | undefined) ?? field.suggestion ?? '',
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  }
  switch (field.type) {
    case 'finding':
      return (
        <Choices
          {...choosing}
          hint={value === 'unknown' && rated ? t('question.unknownHint') : labelling.hint}
          choices={FINDINGS.map((each) => ({
            value: each,
            label: t(`finding.${each}`),
            unknown: each === 'unknown',
          }))}
        />
      )
    case 'flag':
      return (
        <Choices
          {...choosing}
          choices={[true, false].map((each) => ({
            value: each,
            label: t(each ? 'common.yes' : 'common.no'),
          }))}
        />
      )
    case 'choice':
      return (
        <Choices
          {...choosing}
          choices={field.options.map((option) => ({ value: option.value, label: say(option.label) }))}
        />
      )
    case 'text':
      return field.short ? <TextField {...typing} /> : <TextareaField {...typing} />
    case 'number':
      return (
        <TextField
          {...typing}
          type="number"
          min={field.min ?? undefined}
          step={field.integer ? 1 : 'any'}
          className="sm:max-w-56"
        />
      )
    case 'date':
      return <TextField {...typing} type="date" className="sm:max-w-56" />
    case 'hosts':
      return (
        <HostsField
          {...labelling}
          table={hosts}
          value={value as HostsDraft | undefined}
          onChange={onChange}
        />
      )
    case 'file':
      return (
        <FilesField
          {...labelling}
          uploadUrl={uploadUrl ?? (runId && `/api/v1/runs/${runId}/attachments`)}
          files={(value as AttachmentLink[] | undefined) ?? []}
          onChange={onChange}
          onUploading={onUploading}
        />
      )
  }
}
