import Form from 'next/form'
import { useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Input } from '@/components/ui/field'
import { ButtonLink, DownloadLink } from '@/components/ui/link'
import { FilterSelect, SearchBox } from '@/components/ui/search-box'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { Tabs } from '@/components/ui/tabs'
import { type RegisterFilter, VIEWS } from '@/lib/report/register/register'

const PAGES = {
  notices: '/notices',
  triages: '/notices/triages',
  units: '/notices/units',
  statements: '/notices/statements',
}
const NAMES = Object.keys(PAGES) as (keyof typeof PAGES)[]

export function RegisterFrame({
  current,
  mayAdd,
  children,
}: {
  current: keyof typeof PAGES
  mayAdd: boolean
  children: ReactNode
}): ReactNode {
  const t = useTranslations()
  return (
    <PageFrame className="space-y-4">
      <div className="flex min-h-9 items-center justify-between gap-3">
        <h1 className={PAGE_TITLE}>{t('shell.notices')}</h1>
        {mayAdd && <ButtonLink href="/">{t('register.add')}</ButtonLink>}
      </div>
      <Tabs
        label={t('shell.notices')}
        tabs={NAMES.map((name) => ({
          href: PAGES[name],
          label: t(`register.tabs.${name}`),
          current: name === current,
        }))}
      />
      {children}
    </PageFrame>
  )
}

export function RegisterFilters({ action, filter }: { action: string; filter: RegisterFilter }): ReactNode {
  const t = useTranslations('register')
  const query = new URLSearchParams({ ...filter, lang: useLocale() })
  return (
    <Form prefetch={false} action={action} className="flex flex-wrap items-center gap-2">
      <SearchBox label={t('search')} searched={filter.q} className="grow basis-64" />
      <FilterSelect name="show" label={t('show')} chosen={filter.show}>
        <option value="">{t('all')}</option>
        {VIEWS.map((view) => (
          <option key={view} value={view}>
            {t(`views.${view}`)}
          </option>
        ))}
      </FilterSelect>
      {(['from', 'to'] as const).map((name) => (
        <Input
          key={`${name}${filter[name]}`}
          type="date"
          name={name}
          aria-label={t(name)}
          title={t(name)}
          defaultValue={filter[name]}
          max="9999-12-31"
          className="w-36"
        />
      ))}
      <Button type="submit">{t('apply')}</Button>
      <DownloadLink href={`/api/v1/notices/export?${query}`}>{t('export')}</DownloadLink>
    </Form>
  )
}
