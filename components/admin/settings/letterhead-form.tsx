'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { FormValues } from '@/components/ui/action-form'
import { Card } from '@/components/ui/card'
import { Checkbox, SelectField, TextareaField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { Fonts, Letterhead } from '@/lib/triage/rules/letterhead'
import { AdminForm } from './admin-form'

const FONTS = ['title', 'body', 'heading', 'subheading', 'pageNumber', 'latin'] satisfies (keyof Fonts)[]

export function LetterheadForm({
  letterhead,
  timeZones,
  save,
}: {
  letterhead: Letterhead
  timeZones: string[]
  save: ((input: unknown) => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations('letterhead')
  const text = (name: Exclude<keyof Letterhead, 'copies' | 'sealed' | 'fonts'>) => ({
    name,
    label: t(name),
    defaultValue: letterhead[name] ?? '',
  })
  const zones = [...new Set([letterhead.timeZone, 'UTC', ...timeZones])].sort()
  return (
    <AdminForm draft="letterhead" intro={t('intro')} save={save && ((values) => save(letterheadOf(values)))}>
      <Card title={t('organisation')}>
        <div className="grid gap-3 sm:grid-cols-2">
          <TextField {...text('name')} />
          <TextField {...text('englishName')} hint={t('englishNameHint')} />
          <TextField {...text('selfReference')} hint={t('selfReferenceHint')} required />
          <TextField {...text('numberPrefix')} hint={t('numberPrefixHint')} />
          <TextField {...text('signer')} />
          <TextField {...text('printedBy')} hint={t('printedByHint')} />
          <TextField {...text('contactName')} />
          <TextField {...text('contactPhone')} />
          <TextareaField
            label={t('copies')}
            hint={t('copiesHint')}
            name="copies"
            defaultValue={letterhead.copies.join('\n')}
          />
          <SelectField
            {...text('timeZone')}
            hint={t('timeZoneHint')}
            options={zones.map((zone) => [zone, zone])}
          />
        </div>
        <Checkbox label={t('sealed')} name="sealed" defaultChecked={letterhead.sealed} />
      </Card>
      <Card title={t('fonts')}>
        <p className="text-muted">{t('fontsIntro')}</p>
        <div className="grid gap-3 sm:grid-cols-3">
          {FONTS.map((role) => (
            <TextField
              key={role}
              label={t(`font.${role}`)}
              name={`fonts.${role}`}
              defaultValue={letterhead.fonts[role]}
              required
            />
          ))}
        </div>
      </Card>
    </AdminForm>
  )
}

function letterheadOf(values: FormValues): unknown {
  return {
    ...values,
    copies: values.copies?.split('\n').filter((line) => line.trim()),
    sealed: values.sealed !== undefined,
    fonts: Object.fromEntries(FONTS.map((role) => [role, values[`fonts.${role}`]])),
  }
}
