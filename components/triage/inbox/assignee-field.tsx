import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Field, Select } from '@/components/ui/field'
import { usePhrase } from '@/i18n/use-phrase'
import type { AssigneeChoice } from '@/lib/platform/accounts/assignees'

const KINDS = ['person', 'group', 'role'] as const

export function AssigneeField({
  label,
  hint,
  name,
  nobody,
  current,
  choices,
}: {
  label: string
  hint?: string
  name: string
  nobody: string
  current: string | null
  choices: AssigneeChoice[]
}): ReactNode {
  const t = useTranslations('inbox')
  const say = usePhrase()
  const isGone = current !== null && !choices.some(({ value }) => value === current)
  return (
    <Field label={label} hint={hint}>
      {(ids) => (
        <Select {...ids} name={name} defaultValue={current ?? ''}>
          <option value="">{nobody}</option>
          {isGone && <option value={current}>{t('gone', { name: current })}</option>}
          {KINDS.filter((kind) => choices.some((each) => each.kind === kind)).map((kind) => (
            <optgroup key={kind} label={t(`kinds.${kind}`)}>
              {choices
                .filter((each) => each.kind === kind)
                .map(({ value, name }) => (
                  <option key={value} value={value}>
                    {say(name)}
                  </option>
                ))}
            </optgroup>
          ))}
        </Select>
      )}
    </Field>
  )
}
