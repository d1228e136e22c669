import { useTimeZone, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { FormValues } from '@/components/ui/action-form'
import { Checkbox, SelectField, TextField } from '@/components/ui/field'
import { instantOf, wallClock } from '@/lib/base/time'
import { RATINGS } from '@/lib/evidence/model/typed-facts'
import type { Notice } from '@/lib/triage/rules/case'

export function NoticeFields({ notice }: { notice: Notice }): ReactNode {
  const t = useTranslations('notice')
  const zone = useTimeZone() ?? 'UTC'
  const deadline = notice.deadline ?? ''
  const [day, time] = (deadline.includes('T') ? wallClock(instantOf(deadline, zone), zone) : deadline).split(
    'T',
  )
  const saved = (name: 'title' | 'issuer' | 'number' | 'rating') => ({
    name,
    defaultValue: notice[name] ?? '',
  })
  return (
    <div className="grid grid-cols-2 gap-3 sm:grid-cols-6">
      <TextField label={t('heading')} {...saved('title')} className="col-span-full" />
      <TextField label={t('issuer')} {...saved('issuer')} className="sm:col-span-3" />
      <TextField label={t('number')} {...saved('number')} className="sm:col-span-3" />
      <SelectField
        label={t('rating')}
        {...saved('rating')}
        options={[['', t('unrated')], ...RATINGS.map((rating) => [rating, t(`ratings.${rating}`)] as const)]}
        className="col-span-2"
      />
      <TextField
        label={t('deadline')}
        name="day"
        data-field="deadline"
        type="date"
        defaultValue={day}
        className="sm:col-span-2"
      />
      <TextField
        label={t('time')}
        name="time"
        type="time"
        defaultValue={time?.slice(0, 5)}
        className="sm:col-span-2"
      />
      <Checkbox
        label={t('exploited')}
        name="exploited"
        defaultChecked={notice.exploited}
        className="col-span-full"
      />
    </div>
  )
}

/** A time without a day is sent as it is, for the server to refuse by name. */
export function noticeOf({ issuer, title, number, rating, day, time, exploited }: FormValues): unknown {
  const deadline = [day, time].filter(Boolean).join('T')
  return { issuer, title, number, rating, deadline, exploited: exploited !== undefined }
}
