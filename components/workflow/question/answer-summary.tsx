import { useTranslations } from 'next-intl'
import { type ReactNode, use } from 'react'
import { DetailsList } from '@/components/ui/lists'
import { usePhrase } from '@/i18n/use-phrase'
import type { Finding } from '@/lib/base/finding'
import type { JsonObject } from '@/lib/base/json'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { Form, FormField } from '@/lib/workflow/form'
import { QuestionSlots } from './answer-actions'

/** Shows an answer, or a draft of one. */
export function AnswerSummary({
  form,
  values,
  attachments,
}: {
  form: Form
  values: JsonObject
  attachments: AttachmentLink[]
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const { fields: views } = use(QuestionSlots)

  function shown({ type, options }: FormField, value: unknown): ReactNode {
    if (type === 'finding') return t(`finding.${value as Finding}`)
    if (type === 'flag') return t(value ? 'common.yes' : 'common.no')
    if (views[type]) return views[type].summary(value)
    if (type === 'file') return fileLinks(value as (string | AttachmentLink)[], attachments)
    const option = options.find((each) => each.value === value)
    return option ? say(option.label) : String(value)
  }

  const given = form.fields.filter(({ key }) => Object.hasOwn(values, key))
  return <DetailsList rows={given.map((field) => [say(field.label), shown(field, values[field.key])])} />
}

function fileLinks(files: (string | AttachmentLink)[], attachments: AttachmentLink[]): ReactNode {
  const links = files.flatMap((file) =>
    typeof file === 'string' ? attachments.filter(({ id }) => id === file) : file,
  )
  if (links.length === 0) return null
  return links.map(({ id, url, fileName }) => (
    <a key={id} href={url} className="block w-fit text-accent hover:underline">
      {fileName}
    </a>
  ))
}
