import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Checkbox, Input, type Labelling } from '@/components/ui/field'
import { ScrollBox } from '@/components/ui/scroll-box'
import type { FieldView } from '@/components/workflow/question/draft'
import { groupBy } from '@/lib/base/groups'
import { fitsOwner, OWN_UNIT } from '@/lib/evidence/model/unit-names'
import type { Host } from '@/lib/triage/rules/case'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import { withTickedRow } from '@/lib/triage/rules/hosts/host-table'
import { hostMatches } from './filter'
import { HostStatusBadge } from './host-badges'
import { nameOnly, PasteBox, type ReadHostText } from './paste-box'

interface HostsDraft {
  picked: HostInput[]
  text: string
}

const ROWS_SHOWN = 50
const FILTER_FROM = 8

/** Names a row without its status, which the answer is about to set. */
function identityOf({ host, ip, product, version, unit }: HostInput): HostInput {
  const owner = unit !== undefined && { unit: unit ?? OWN_UNIT }
  return { host, ...(ip && { ip }), ...(product && { product }), ...(version && { version }), ...owner }
}

const keyOf = (host: HostInput): string => JSON.stringify(identityOf(host))

/** A question's `hosts` field: rows of `table` to tick, and a box to paste more into. */
export function hostsFieldView(table: Host[], read: ReadHostText): FieldView {
  return {
    input: ({ value, ...props }) => (
      <HostsField {...props} table={table} read={read} value={value as HostsDraft} />
    ),
    summary(value) {
      const { picked, text } = Array.isArray(value) ? { picked: value, text: '' } : (value as HostsDraft)
      const lines = [picked.map(({ host }) => host).join(', '), text].filter(Boolean).join('\n')
      return lines && <ScrollBox className="max-h-40">{lines}</ScrollBox>
    },
    async toAnswer(value, form, draft) {
      const { picked, text } = value as HostsDraft
      const pasted = text.trim() ? await read(text, nameOnly(picked)) : null
      if (pasted && !pasted.ok) return pasted
      // A tick says that the host is fixed, and not that it still runs the version in the table.
      const isFixed =
        form.topic === 'remediation' &&
        form.fields.some(({ type, key }) => type === 'finding' && draft[key] === 'yes')
      const ticked = isFixed ? picked.map(({ version: _, ...row }) => row) : picked
      return { ok: true, value: withTickedRow(ticked, pasted?.value.hosts ?? []) }
    },
    toDraft(answer, { topic }) {
      // A ticked row takes its status from the answer, so one that stated its own is left to the table.
      const setsStatus = topic === 'asset' || topic === 'remediation'
      const named = (answer as HostInput[]).filter(
        (row) => !(setsStatus && row.status) && !(topic === 'exposure' && row.exposure),
      )
      const byName = groupBy(named, ({ host }) => host.toLowerCase())
      const isNamed = (row: Host): boolean =>
        byName.get(row.host.toLowerCase())?.some((each) => fitsOwner(each, row)) ?? false
      return { picked: table.filter(isNamed).map(identityOf), text: '' }
    },
  }
}

function HostsField({
  label,
  hint,
  note,
  table,
  read,
  value = { picked: [], text: '' },
  onChange,
}: Labelling & {
  table: Host[]
  read: ReadHostText
  value?: HostsDraft
  onChange: (value: HostsDraft) => void
}): ReactNode {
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
                        {[host.unit, host.system, host.ip, host.product, host.version]
                          .filter(Boolean)
                          .join(' · ')}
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
      <PasteBox
        text={value.text}
        host={nameOnly(value.picked)}
        read={read}
        onChange={(text) => onChange({ ...value, text })}
      />
      <p className="text-muted text-xs">{t('packagesHint')}</p>
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </fieldset>
  )
}
