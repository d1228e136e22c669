import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { hostMatches } from '@/components/triage/hosts/filter'
import { HostStatusBadge } from '@/components/triage/hosts/host-badges'
import { PasteBox } from '@/components/triage/hosts/paste-box'
import { Checkbox, Input, type Labelling } from '@/components/ui/field'
import type { Host } from '@/lib/triage/rules/case'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import type { HostsDraft } from './draft'

const ROWS_SHOWN = 50
const FILTER_FROM = 8

/** Names a row without its status, which the answer is about to set. */
export function identityOf({ host, ip, product, version }: HostInput): HostInput {
  return { host, ...(ip && { ip }), ...(product && { product }), ...(version && { version }) }
}

const keyOf = (host: HostInput): string => JSON.stringify(identityOf(host))

export function HostsField({
  label,
  hint,
  note,
  table,
  value = { picked: [], text: '' },
  onChange,
}: Labelling & { table: Host[]; value?: HostsDraft; onChange: (value: HostsDraft) => void }): ReactNode {
  const t = useTranslations('hosts')
  const [filter, setFilter] = useState('')
  const rows = new Map(table.map((host) => [keyOf(host), host]))
  const picked = new Map(value.picked.map((host) => [keyOf(host), host]))
  // A ticked row stays in sight if someone edits it out of the table, since it would still be sent.
  const all = [
    ...new Map<string, HostInput>([...rows, ...picked].map(([key, host]) => [key, rows.get(key) ?? host])),
  ]
  const matching = all.filter(([, host]) => hostMatches(host, filter))

  function tick(entries: [string, HostInput][], on: boolean): void {
    for (const [key, host] of entries) {
      if (on) picked.set(key, identityOf(host))
      else picked.delete(key)
    }
    onChange({ ...value, picked: [...picked.values()] })
  }

  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="mb-1 font-medium">
        {label} <span className="ml-1 font-normal text-muted text-xs">{note}</span>
      </legend>
      {all.length > 0 && (
        <div className="rounded-md border">
          <div className="flex min-h-9 flex-wrap items-center justify-between gap-x-3 border-b bg-subtle/50 px-2.5 py-1 text-muted">
            <Checkbox
              label={t('selectAll', { count: matching.length })}
              checked={matching.length > 0 && matching.every(([key]) => picked.has(key))}
              onChange={({ target }) => tick(matching, target.checked)}
            />
            {picked.size > 0 && <span className="mr-auto">{t('selected', { count: picked.size })}</span>}
            {all.length >= FILTER_FROM && (
              <Input
                type="search"
                aria-label={t('filter')}
                placeholder={t('filter')}
                value={filter}
                onChange={({ target }) => setFilter(target.value)}
                onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
                className="h-7 w-44"
              />
            )}
          </div>
          <div className="max-h-56 overflow-y-auto py-1">
            {matching.slice(0, ROWS_SHOWN).map(([key, host]) => (
              <Checkbox
                key={key}
                className="px-2.5 py-1.5 hover:bg-subtle/60"
                checked={picked.has(key)}
                onChange={({ target }) => tick([[key, host]], target.checked)}
                label={
                  <>
                    <span className="min-w-0 flex-1">
                      {host.host}{' '}
                      <span className="text-muted">
                        {[host.ip, host.product, host.version].filter(Boolean).join(' · ')}
                      </span>
                    </span>
                    {host.status && <HostStatusBadge status={host.status} />}
                  </>
                }
              />
            ))}
            {matching.length > ROWS_SHOWN && (
              <p className="px-2.5 py-1 text-muted">{t('narrow', { count: matching.length - ROWS_SHOWN })}</p>
            )}
          </div>
        </div>
      )}
      <PasteBox text={value.text} onChange={(text) => onChange({ ...value, text })} />
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </fieldset>
  )
}
