import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Checkbox, Input, TextareaField } from '@/components/ui/field'
import type { SearchHost } from '@/lib/evidence/searches/model'

const SHOWN = 50

interface Props {
  hosts: SearchHost[]
  chosen: string[]
  onChange(names: string[]): void
}

/** None is ticked at first: an access log seldom says whose it is, and it must not clear the others. */
export function CoveredHosts({ hosts, chosen, onChange }: Props): ReactNode {
  const t = useTranslations('logs')
  const [filter, setFilter] = useState('')
  if (hosts.length === 0) {
    return (
      <TextareaField
        label={t('hosts')}
        hint={t('typeHosts')}
        value={chosen.join('\n')}
        onChange={({ target }) => onChange(target.value.split('\n'))}
      />
    )
  }
  const labelOf = ({ name, addresses }: SearchHost): string => [...new Set([name, ...addresses])].join(' · ')
  const found = hosts.filter((host) => labelOf(host).toLowerCase().includes(filter.trim().toLowerCase()))
  const ticked = new Set(chosen)
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="font-medium">{t('hosts')}</legend>
      <p className="text-muted text-xs">{t('hostsHint')}</p>
      {hosts.length > SHOWN && (
        <Input
          aria-label={t('filter')}
          placeholder={t('filter')}
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      )}
      <div className="grid max-h-48 gap-x-4 gap-y-1 overflow-y-auto sm:grid-cols-2">
        {found.slice(0, SHOWN).map((host) => (
          <Checkbox
            key={host.name}
            className="wrap-anywhere"
            label={labelOf(host)}
            checked={ticked.has(host.name)}
            onChange={({ target }) =>
              onChange(target.checked ? [...chosen, host.name] : chosen.filter((name) => name !== host.name))
            }
          />
        ))}
      </div>
      {hosts.length > 1 && (
        <div className="flex flex-wrap items-center gap-2 text-muted text-xs">
          <Button
            size="small"
            onClick={() => onChange([...new Set([...chosen, ...found.map(({ name }) => name)])])}
          >
            {t('tickAll', { count: found.length })}
          </Button>
          <Button size="small" disabled={chosen.length === 0} onClick={() => onChange([])}>
            {t('tickNone')}
          </Button>
          {t('ticked', { ticked: chosen.length, count: hosts.length })}
        </div>
      )}
    </fieldset>
  )
}
