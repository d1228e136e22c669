import { useTimeZone, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { FormValues } from '@/components/ui/action-form'
import { TextField } from '@/components/ui/field'
import { instantOf, wallClock } from '@/lib/base/time'
import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import type { Proposal } from '@/lib/triage/notices/confirmation'
import { passagesOf } from './flaw-fields'

/** A notice's heading, as the values of `HeadFields`. */
export function useHeadValues({ title, issuer, number, deadline }: Proposal['notice']): FormValues {
  const zone = useTimeZone() ?? 'UTC'
  const [day, time] = (
    deadline?.includes('T') ? wallClock(instantOf(deadline, zone), zone) : (deadline ?? '')
  ).split('T')
  return { title: title ?? '', issuer: issuer ?? '', number: number ?? '', day, time: time?.slice(0, 5) }
}

export function readHead({ title, issuer, number, day, time }: FormValues): FormValues {
  return { title, issuer, number, deadline: [day, time].filter(Boolean).join('T') }
}

/** Under each is the passage that it was read from, where that says more. */
export function HeadFields({ values, reading }: { values: FormValues; reading: NoticeReading }): ReactNode {
  const t = useTranslations('notice')
  const field = (name: 'title' | 'issuer' | 'number'): object => ({
    name,
    defaultValue: values[name],
    hint: reading[name]?.passage.trim() === values[name] ? null : passagesOf(reading[name]),
  })
  return (
    <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-[3fr_2fr_2fr_17rem]">
      <TextField label={t('heading')} {...field('title')} />
      <TextField label={t('issuer')} {...field('issuer')} />
      <TextField label={t('number')} {...field('number')} />
      <div className="grid grid-cols-[5fr_4fr] content-start gap-x-2 gap-y-1">
        <TextField
          label={t('deadline')}
          name="day"
          data-field="deadline"
          type="date"
          defaultValue={values.day}
        />
        <TextField label={t('time')} name="time" type="time" defaultValue={values.time} />
        <div className="col-span-2 text-muted text-xs">{passagesOf(reading.deadline)}</div>
      </div>
    </div>
  )
}
