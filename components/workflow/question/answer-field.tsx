import { useTranslations } from 'next-intl'
import { type ReactNode, use } from 'react'
import { TextareaField, TextField } from '@/components/ui/field'
import { usePhrase } from '@/i18n/use-phrase'
import { FINDINGS } from '@/lib/base/finding'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { FormField } from '@/lib/workflow/form'
import type { PluggedFieldTypes } from '@/lib/workflow/nodes/people'
import { QuestionSlots, useAnswerActions } from './answer-actions'
import { Choices } from './choices'
import type { DraftValue } from './draft'
import { FilesField } from './files-field'

export interface AnswerFieldProps {
  field: FormField
  value: DraftValue | undefined
  required: boolean
  /** The answer counts towards a verdict. */
  rated?: boolean
  onChange: (value: DraftValue | undefined) => void
  onUploading: (under: boolean) => void
}

export function AnswerField({
  field,
  value,
  required,
  rated,
  onChange,
  onUploading,
}: AnswerFieldProps): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const { runId, uploadUrl } = useAnswerActions()
  const { fields: views } = use(QuestionSlots)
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
    default: {
      const view = views[field.type satisfies keyof PluggedFieldTypes]
      if (view) return view.input({ ...labelling, value, onChange })
      throw new Error(`No plugin shows a field of the type “${field.type}”.`)
    }
  }
}
