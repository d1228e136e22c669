import { ChevronDown, ChevronUp, Eye } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useStored } from '@/components/ui/use-stored'
import { AnswerContext } from '@/components/workflow/question/answer-actions'
import { AnswerField } from '@/components/workflow/question/answer-field'
import { type Draft, isNeeded, shownFields, valueIn } from '@/components/workflow/question/draft'
import { usePhrase } from '@/i18n/use-phrase'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { buildForm, type Form } from '@/lib/workflow/form'
import type { fieldsSetting } from '@/lib/workflow/nodes/people'
import { translationsSchema } from '@/lib/workflow/translations'
import { findSetting } from '@/lib/workflow/vocabulary'
import { useEditor } from '../editor-context'
import { asList, asText } from '../fields/binding'

/** The question as it will be asked, with its templates as written. Fields that are not complete yet are left out. */
export function FormPreview({ node }: { node: WorkflowNode }): ReactNode {
  const t = useTranslations('builder')
  const closed = useStored<true>('paicha.preview-closed')
  const { schema } = findSetting(node, 'fields') as ReturnType<typeof fieldsSetting>
  const fields = asList(node.fields).flatMap((field) => schema.element.safeParse(field).data ?? [])
  const promptI18n = translationsSchema.safeParse(node.promptI18n).data
  return (
    <section aria-label={t('preview')} className="flex shrink-0 flex-col border-t bg-page lg:max-h-[34%]">
      <button
        type="button"
        aria-expanded={!closed.value}
        onClick={() => closed.update((was) => (was ? null : true))}
        className="flex h-8 shrink-0 items-center gap-1.5 px-4 font-medium text-muted text-xs -outline-offset-2 [&_svg]:size-3.5"
      >
        <Eye />
        <span className="mr-auto">{t('preview')}</span>
        {closed.value ? <ChevronUp /> : <ChevronDown />}
      </button>
      {!closed.value && (
        <div className="overflow-y-auto px-4 pb-4">
          <TriedForm
            form={buildForm({ id: node.id, prompt: asText(node.prompt), promptI18n, fields }, null)}
          />
        </div>
      )}
    </section>
  )
}

/** A form that can be filled in, to see its conditions at work, and is sent nowhere. */
export function TriedForm({ form }: { form: Form }): ReactNode {
  const say = usePhrase()
  const { actions } = useEditor()
  const [draft, setDraft] = useState<Draft>({})
  const idOf = ({ key, type }: Form['fields'][number]): string => `${type} ${key}`
  // By type too, so that what was entered does not outlive a change of the field's type.
  const values: Draft = Object.fromEntries(
    form.fields.map((field) => [field.key, valueIn(draft, idOf(field))]),
  )
  return (
    <AnswerContext value={{ ...actions, runId: null }}>
      <div className="space-y-3">
        <p className="whitespace-pre-wrap font-semibold">{say(form.prompt)}</p>
        {shownFields(form, values).map((field) => (
          <AnswerField
            key={idOf(field)}
            field={field}
            value={valueIn(values, field.key)}
            required={isNeeded(field, values)}
            onChange={(value) => setDraft({ ...draft, [idOf(field)]: value })}
            onUploading={() => {}}
          />
        ))}
      </div>
    </AnswerContext>
  )
}
