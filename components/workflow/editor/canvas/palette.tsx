import { useTranslations } from 'next-intl'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { Input } from '@/components/ui/field'
import { NodeIcon } from '@/components/workflow/canvas/node-icon'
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
