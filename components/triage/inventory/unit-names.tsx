'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { Select } from '@/components/ui/field'
import { Pager } from '@/components/ui/pager'
import { useAction, useChange } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'
import type { UnitName } from '@/lib/triage/rules/units'
import type { WrittenName } from '@/lib/triage/units/unit-names'

const PAGE_SIZE = 30

interface Props {
  names: WrittenName[]
  units: UnitName[]
  canChange: boolean
}

/** The unit names in inventories that the list lacks. Each choice is saved at once, and can be changed. */
export function UnitNames({ names, units, canChange }: Props): ReactNode {
  const t = useTranslations('unitNames')
  const change = useChange()
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  if (names.length === 0) return null
  const open = names.filter(({ means }) => means === null)
  const resolved = names.filter(({ means }) => means !== null)
  const resolve = (chosen: WrittenName[], means: string | null): void =>
    run(() => change('/unit-names', { names: chosen.map(({ name }) => ({ name, means })) }))
  return (
    <fieldset disabled={!canChange || !hydrated || pending} className="min-w-0 space-y-2">
      <Card
        flush
        title={t('title')}
        actions={
          canChange &&
          open.length > 0 && (
            <Button size="small" onClick={() => resolve(open, 'new')}>
              {t('addAll', { count: open.length })}
            </Button>
          )
        }
      >
        <p role="status" className="px-4 py-2 text-muted">
          {open.length > 0
            ? t('open', { names: open.length, hosts: open.reduce((sum, { hosts }) => sum + hosts, 0) })
            : t('allResolved')}
        </p>
        <NameRows names={open} units={units} resolve={resolve} />
        {resolved.length > 0 && (
          <details className="border-t">
            <summary className="px-4 py-2">{t('resolved', { count: resolved.length })}</summary>
            <NameRows names={resolved} units={units} resolve={resolve} />
          </details>
        )}
      </Card>
      <FailureNote failure={failure} />
    </fieldset>
  )
}

function NameRows({
  names,
  units,
  resolve,
}: Omit<Props, 'canChange'> & { resolve(names: WrittenName[], means: string | null): void }): ReactNode {
  const t = useTranslations('unitNames')
  const [wanted, setPage] = useState(1)
  const page = Math.min(wanted, Math.ceil(names.length / PAGE_SIZE) || 1)
  return (
    <>
      <ul>
        {names.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((written) => (
          <li key={written.name} className="flex flex-wrap items-center gap-x-2 gap-y-1 border-t px-4 py-1.5">
            <p className="wrap-anywhere mr-auto min-w-0">
              <span className="mr-2 font-medium">{written.name}</span>
              <span className="text-muted">{t('hosts', { count: written.hosts })}</span>
            </p>
            {written.near.map(({ id, name }) => (
              <Button key={id} size="small" onClick={() => resolve([written], id)}>
                {t('itIs', { name })}
              </Button>
            ))}
            <Select
              aria-label={t('means', { name: written.name })}
              className="h-8 sm:w-56"
              value={written.means ?? ''}
              onChange={({ target }) => resolve([written], target.value || null)}
              options={[
                ['', t('unresolved')],
                ['new', t('add')],
                ['own', t('own')],
                ...units.map(({ id, name }) => [id, name] as const),
              ]}
            />
          </li>
        ))}
      </ul>
      <Pager page={page} size={PAGE_SIZE} total={names.length} onTurn={setPage} />
    </>
  )
}
