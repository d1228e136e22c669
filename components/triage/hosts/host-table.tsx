'use client'

import { Server } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRunActions } from '@/components/triage/run/run-actions'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { CARD, EmptyState } from '@/components/ui/card'
import { Checkbox } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { Pager } from '@/components/ui/pager'
import { useAction } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'
import type { HostRow } from '@/lib/triage/cases/host-view'
import type { Host } from '@/lib/triage/rules/case'
import { EditHosts, PasteHosts } from './edit-hosts'
import { hostMatches } from './filter'
import { HostFilters, HostRows, listColumns } from './host-rows'

const PAGE_SIZE = 100
const NONE: ReadonlySet<number> = new Set()

/** Rows go by their index, so a choice of rows holds only for the version that it was made on. */
interface Chosen {
  version: number
  table: Host[]
  indexes: ReadonlySet<number>
}

/** The server keeps what a row leaves out, so an undo has to say that these were empty. */
function inFull(host: Host): Host {
  return { criticality: null, justification: null, system: null, measure: null, retestDate: null, ...host }
}

export function HostTable({
  rows,
  version,
  editable,
  files,
  children,
}: {
  /** In the order to fix. */
  rows: HostRow[]
  version: number
  editable: boolean
  /** The end of the toolbar. */
  files?: ReactNode
  /** The start of the toolbar. */
  children: ReactNode
}): ReactNode {
  const t = useTranslations()
  const { setHosts, addHosts } = useRunActions()
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  const [view, setView] = useState({ filter: '', status: '', page: 1 })
  const [ticked, setTicked] = useState<Chosen | null>(null)
  const [editing, setEditing] = useState<Chosen | null>(null)
  const [before, setBefore] = useState<{ version: number; hosts: Host[] } | null>(null)

  const hosts = rows.toSorted((a, b) => a.index - b.index).map(({ host }) => host)
  const matching = rows.filter(
    ({ host, details }) =>
      hostMatches(host, view.filter, details) && (!view.status || host.status === view.status),
  )
  const page = Math.min(view.page, Math.ceil(matching.length / PAGE_SIZE) || 1)
  const selected = ticked?.version === version ? ticked.indexes : NONE
  const choose = (indexes: Iterable<number>): Chosen => ({ version, table: hosts, indexes: new Set(indexes) })

  async function undoable(saving: Promise<Outcome<number>>): Promise<Outcome> {
    const outcome = await saving
    if (outcome.ok) setBefore({ version: outcome.value, hosts })
    return outcome
  }

  const save = (next: Host[], base = version): Promise<Outcome> => undoable(setHosts(next, base))

  function select(indexes: number[], on: boolean): void {
    const changed = new Set(indexes)
    setTicked(choose(on ? [...selected, ...changed] : [...selected].filter((index) => !changed.has(index))))
  }

  /** A row that the filter hides must not be edited unseen. */
  function narrow(change: Partial<typeof view>): void {
    setView({ ...view, ...change, page: 1 })
    setTicked(null)
  }

  return (
    <fieldset disabled={!hydrated || pending} className="min-w-0 space-y-3">
      <div className="flex flex-wrap items-center gap-2">
        {children}
        {editable && (
          <PasteHosts
            ticked={hosts.filter((_, index) => selected.has(index))}
            save={(added) => undoable(addHosts(added, version))}
          />
        )}
        {files}
      </div>
      <FailureNote failure={failure} />
      {editable && before?.version === version && (
        <Callout tone="accent">
          {t('hosts.changed')}{' '}
          <button
            type="button"
            className="font-medium text-accent underline"
            onClick={() => run(() => setHosts(before.hosts.map(inFull), version))}
          >
            {t('common.undo')}
          </button>
        </Callout>
      )}
      <div className={CARD}>
        {hosts.length === 0 && (
          <EmptyState icon={Server} title={t('hosts.none')} hint={t('hosts.noneHint')} />
        )}
        {hosts.length > 0 && (
          <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-b px-4 py-2">
            {editable && (
              <Checkbox
                className="min-h-8"
                label={t('hosts.selectAll', { count: matching.length })}
                checked={matching.length > 0 && selected.size === matching.length}
                onChange={({ target }) =>
                  select(
                    matching.map(({ index }) => index),
                    target.checked,
                  )
                }
              />
            )}
            {selected.size > 0 && (
              <>
                <Button size="small" onClick={() => setEditing(choose(selected))}>
                  {t('hosts.editMany', { count: selected.size })}
                </Button>
                <Button
                  size="small"
                  variant="danger"
                  onClick={() => run(() => save(hosts.filter((_, index) => !selected.has(index))))}
                >
                  {t('common.remove')}
                </Button>
              </>
            )}
            <HostFilters hosts={hosts} view={view} onChange={narrow} />
          </div>
        )}
        {hosts.length > 0 && (
          <HostRows
            columns={listColumns(hosts)}
            rows={matching.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)}
            controls={editable ? { selected, select, edit: (index) => setEditing(choose([index])) } : null}
          />
        )}
        {hosts.length > 0 && matching.length === 0 && (
          <p className="border-t p-6 text-center text-muted">{t('hosts.noMatch')}</p>
        )}
        <Pager
          page={page}
          size={PAGE_SIZE}
          total={matching.length}
          onTurn={(to) => setView({ ...view, page: to })}
        />
      </div>
      {editing && (
        <EditHosts
          hosts={editing.table.filter((_, index) => editing.indexes.has(index))}
          apply={(cells) =>
            save(
              editing.table.map((host, index) => (editing.indexes.has(index) ? { ...host, ...cells } : host)),
              editing.version,
            )
          }
          onClose={() => setEditing(null)}
        />
      )}
    </fieldset>
  )
}
