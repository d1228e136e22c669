'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRunActions } from '@/components/triage/run/run-actions'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { Checkbox, TextField } from '@/components/ui/field'
import { Pager } from '@/components/ui/pager'
import { useAction } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'
import type { ProposalRow } from '@/lib/triage/cases/host-view'
import { nameHost } from './filter'

const KINDS = ['regressed', 'fixed', 'cleared', 'gone'] as const
const PAGE_SIZE = 100

export function Proposals({ at, proposals }: { at: string; proposals: ProposalRow[] }): ReactNode {
  const t = useTranslations('comparison')
  const { decide } = useRunActions()
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  // An inventory of another kind may simply not list the product, so that is never ticked for the analyst.
  const [ticked, setTicked] = useState(
    () => new Set(proposals.filter(({ kind }) => kind !== 'gone').map(({ position }) => position)),
  )
  const accepted = proposals.map(({ position }) => position).filter((position) => ticked.has(position))

  const [reason, setReason] = useState('')
  const isDisputed = proposals.some(({ kind, position }) => kind === 'regressed' && !ticked.has(position))

  function tick(rows: ProposalRow[], on: boolean): void {
    const next = new Set(ticked)
    for (const { position } of rows) next[on ? 'add' : 'delete'](position)
    setTicked(next)
  }

  return (
    <Card title={t('proposals')} className="border-accent/50">
      <fieldset disabled={!hydrated || pending} className="min-w-0 space-y-3">
        {KINDS.map((kind) => {
          const rows = proposals.filter((proposal) => proposal.kind === kind)
          return (
            rows.length > 0 && (
              <Group
                key={kind}
                label={t(`kinds.${kind}`, { count: rows.length })}
                rows={rows}
                ticked={ticked}
                tick={tick}
              />
            )
          )
        })}
        {isDisputed && (
          <TextField
            label={t('fixStands')}
            hint={t('fixStandsHint')}
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
        )}
        <FailureNote failure={failure} />
        <div className="flex flex-wrap items-center gap-2">
          <Button
            variant="primary"
            busy={pending}
            disabled={accepted.length === 0}
            onClick={() => run(() => decide({ at, accepted, reason }))}
          >
            {t('accept', { count: accepted.length })}
          </Button>
          <Button
            variant="ghost"
            onClick={() => run(() => decide({ at, accepted: [], reason: isDisputed ? reason : '' }))}
          >
            {t('decline')}
          </Button>
        </div>
      </fieldset>
    </Card>
  )
}

function Group({
  label,
  rows,
  ticked,
  tick,
}: {
  label: string
  rows: ProposalRow[]
  ticked: ReadonlySet<number>
  tick(rows: ProposalRow[], on: boolean): void
}): ReactNode {
  const [page, setPage] = useState(1)
  return (
    <div className="rounded-md border">
      <Checkbox
        className="border-b bg-subtle/50 px-2.5 py-1.5 font-medium"
        label={label}
        checked={rows.every(({ position }) => ticked.has(position))}
        onChange={({ target }) => tick(rows, target.checked)}
      />
      <div className="max-h-48 overflow-y-auto py-1">
        {rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((row) => (
          <Checkbox
            key={row.position}
            className="px-2.5 py-1 hover:bg-subtle/60"
            checked={ticked.has(row.position)}
            onChange={({ target }) => tick([row], target.checked)}
            label={
              <span className="min-w-0">
                {nameHost(row.before)} · {row.before.version ?? '?'} → {row.version ?? '—'}{' '}
                <span className="text-muted text-xs">{row.reason}</span>
              </span>
            }
          />
        ))}
      </div>
      <Pager page={page} size={PAGE_SIZE} total={rows.length} onTurn={setPage} />
    </div>
  )
}
