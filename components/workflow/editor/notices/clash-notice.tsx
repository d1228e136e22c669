import { useTranslations } from 'next-intl'
import type { MouseEvent, ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { useClock } from '@/components/ui/use-clock'
import { ValueChange } from '@/components/workflow/history/value-change'
import type { Side } from '@/lib/workflow/edits/merge-values'
import { useEditor } from '../editor-context'
import type { DraftState } from '../sync/draft-state'
import { NoticeCard } from './notice-card'
import { useNames } from './use-names'

/** Asks about one clash at a time. Each answer concerns only what is shown. */
export function ClashNotice({ clashes: [clash, ...more] }: Pick<DraftState, 'clashes'>): ReactNode {
  const t = useTranslations('held')
  const clock = useClock()
  const names = useNames()
  const { store, positions, reveal } = useEditor()
  if (!clash) return null
  const { id, node, edge, deletedBy, differences, cause } = clash
  const subject = names.subject(node ? [node.id] : edge ? [edge.from, edge.to] : [])
  const shown = (value: unknown): unknown => (value === undefined && !deletedBy ? t('nothing') : value)
  const own = differences.flatMap(({ mine }) => (mine === undefined ? [] : [mine]))
  const copy =
    node && deletedBy === 'theirs'
      ? JSON.stringify({ nodes: [node], edges: [] }, null, 2)
      : own.map((value) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2))).join('\n')
  // The second click of a double click must not decide the next clash unseen.
  const deciding = (side: Side) => (event: MouseEvent) => event.detail < 2 && store.decide(id, side)
  return (
    <NoticeCard
      title={t(deletedBy ? `deleted.${deletedBy}` : 'title')}
      aside={more.length > 0 && t('more', { count: more.length })}
      copy={copy}
      actions={
        <>
          <Button size="small" onClick={deciding('theirs')}>
            {t(deletedBy === 'theirs' ? 'leaveDeleted' : 'keepTheirs')}
          </Button>
          <Button
            size="small"
            variant={deletedBy === 'theirs' ? 'primary' : 'danger'}
            onClick={deciding('mine')}
          >
            {t(deletedBy ? `insist.${deletedBy}` : 'overwrite')}
          </Button>
        </>
      }
    >
      <p className="flex flex-wrap items-baseline gap-x-2">
        {node && positions.has(node.id) ? (
          <button
            type="button"
            className="line-clamp-2 text-left font-medium text-accent hover:underline"
            onClick={() => reveal(node.id)}
          >
            {subject}
          </button>
        ) : (
          <span className="line-clamp-2 font-medium">{subject}</span>
        )}
        {node && subject !== node.id && <span className="font-mono text-muted text-xs">{node.id}</span>}
        {cause && (
          <span className="text-muted text-xs">
            {t(deletedBy === 'theirs' ? 'deletedBy' : 'changedBy', {
              author: cause.author,
              time: clock.moment(cause.at),
            })}
          </span>
        )}
      </p>
      {deletedBy && differences.length === 0 && <p>{t(`connected.${deletedBy}`)}</p>}
      {differences.map(({ path, mine, theirs }) => (
        <ValueChange
          key={path.join('\t')}
          name={names.field(path)}
          labels={[t('theirValue'), t('yourValue')]}
          before={shown(theirs)}
          after={shown(mine)}
        />
      ))}
      <p className="text-muted text-xs">{t('restKept')}</p>
    </NoticeCard>
  )
}
