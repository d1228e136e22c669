import { useTranslations } from 'next-intl'
import { type KeyboardEvent, type ReactNode, useId, useState } from 'react'
import { Dialog } from '@/components/ui/dialog'
import { Input } from '@/components/ui/field'
import { captionOf } from '@/components/workflow/canvas/caption'
import { NodeIcon } from '@/components/workflow/canvas/node-icon'
import { usePhrase } from '@/i18n/use-phrase'
import { typeOf } from '@/lib/workflow/definition'
import { useEditor } from '../editor-context'
import { type Block, matches, useBlocks } from './use-blocks'

export const BLOCK_MEDIA_TYPE = 'application/x-paicha-block'
const GROUPS = ['people', 'flow', 'work', 'tools'] as const

export function Palette({ onAdd }: { onAdd: (block: Block) => void }): ReactNode {
  const t = useTranslations('palette')
  const [query, setQuery] = useState('')
  const blocks = useBlocks().filter(({ title, hint, type }) => matches(query, title, hint, type))
  return (
    <section
      aria-label={t('title')}
      onKeyDown={moveByArrows}
      className="flex shrink-0 flex-col bg-surface max-lg:max-h-44 max-lg:border-b lg:w-52 lg:border-r"
    >
      <div className="p-2">
        <Input
          type="search"
          aria-label={t('search')}
          placeholder={t('search')}
          value={query}
          onChange={({ target }) => setQuery(target.value)}
          onKeyDown={({ key, nativeEvent }) =>
            key === 'Enter' && !nativeEvent.isComposing && blocks[0] && onAdd(blocks[0])
          }
          className="h-8"
        />
      </div>
      <div className="min-h-0 overflow-y-auto px-2 pb-2">
        {blocks.length === 0 && <p className="px-1.5 text-muted">{t('noMatch')}</p>}
        {GROUPS.filter((group) => blocks.some((block) => block.group === group)).map((group) => (
          <div key={group}>
            <h2 className="px-1.5 pt-2 pb-1 font-medium text-muted text-xs">{t(group)}</h2>
            {blocks
              .filter((block) => block.group === group)
              .map((block) => (
                <button
                  key={block.key}
                  type="button"
                  draggable
                  tabIndex={block === blocks[0] ? 0 : -1}
                  title={block.hint}
                  onClick={() => onAdd(block)}
                  onDragStart={({ dataTransfer }) => dataTransfer.setData(BLOCK_MEDIA_TYPE, block.key)}
                  className="flex w-full cursor-grab items-center gap-2 rounded-md px-1.5 py-1 text-left text-[13px] -outline-offset-2 hover:bg-subtle"
                >
                  <NodeIcon type={block.type} />
                  <span className="truncate">{block.title}</span>
                </button>
              ))}
          </div>
        ))}
      </div>
    </section>
  )
}

/** The list is one stop for Tab, so that the canvas is not thirty stops away. */
function moveByArrows(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step || event.nativeEvent.isComposing) return
  event.preventDefault()
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, button')]
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus()
}

interface Entry {
  key: string
  type: string
  title: string
  hint: string
  /** Searched, but not shown. */
  inner?: string
}

const MOST_SHOWN = 50

export function AddNodePicker({
  onPick,
  onClose,
}: {
  onPick: (block: Block) => void
  onClose: () => void
}): ReactNode {
  return (
    <Picker
      title={useTranslations('palette')('title')}
      entries={useBlocks()}
      onPick={onPick}
      onClose={onClose}
    />
  )
}

export function FindNodePicker({ onClose }: { onClose: () => void }): ReactNode {
  const say = usePhrase()
  const { definition, reveal } = useEditor()
  const [entries] = useState(() =>
    definition.nodes.map((node) => ({
      key: node.id,
      type: typeOf(node),
      title: say(captionOf(node)),
      hint: node.id,
      inner: JSON.stringify(Object.values(node)),
    })),
  )
  return (
    <Picker
      title={useTranslations('editor')('find')}
      entries={entries}
      onPick={({ key }) => reveal(key)}
      onClose={onClose}
    />
  )
}

function Picker<Item extends Entry>({
  title,
  entries,
  onPick,
  onClose,
}: {
  title: string
  entries: Item[]
  onPick: (entry: Item) => void
  onClose: () => void
}): ReactNode {
  const t = useTranslations('palette')
  const id = useId()
  const [query, setQuery] = useState('')
  const [active, setActive] = useState(0)
  const found = [
    ...new Set([
      ...entries.filter(({ key }) => key === query.trim()),
      ...entries.filter((entry) => matches(query, entry.title, entry.key)),
      ...entries.filter((entry) => matches(query, entry.title, entry.hint, entry.inner ?? '')),
    ]),
  ]
  const shown = found.slice(0, MOST_SHOWN)

  function pick(entry: Item | undefined): void {
    if (!entry) return
    onClose()
    onPick(entry)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key]
    if (move === undefined || event.nativeEvent.isComposing) return
    event.preventDefault()
    const next = (active + move + shown.length) % (shown.length || 1)
    if (move === 0) pick(shown[active])
    setActive(next)
    document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: 'nearest' })
  }

  return (
    <Dialog title={title} onClose={onClose} className="mt-[12dvh] w-lg">
      <Input
        role="combobox"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={shown.length > 0 ? `${id}-${active}` : undefined}
        aria-label={title}
        placeholder={t('search')}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value)
          setActive(0)
        }}
        onKeyDown={onKeyDown}
      />
      <div id={id} role="listbox" aria-label={title} className="mt-2 max-h-[50dvh] overflow-y-auto">
        {shown.map((entry, index) => (
          <button
            key={entry.key}
            id={`${id}-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => pick(entry)}
            className="flex w-full items-center gap-2.5 rounded-md px-2 py-1.5 text-left hover:bg-subtle aria-selected:bg-subtle"
          >
            <NodeIcon type={entry.type} />
            <span className="min-w-0">
              <span className="block truncate font-medium">{entry.title}</span>
              <span className="block truncate text-muted text-xs">{entry.hint}</span>
            </span>
          </button>
        ))}
      </div>
      {found.length === 0 && <p className="mt-2 text-muted">{t('noMatch')}</p>}
      {found.length > shown.length && (
        <p className="mt-2 text-muted text-xs">{t('more', { count: found.length - shown.length })}</p>
      )}
    </Dialog>
  )
}
