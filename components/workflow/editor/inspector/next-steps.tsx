import { ArrowRight, Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Select } from '@/components/ui/field'
import { captionOf } from '@/components/workflow/canvas/caption'
import { edgeId } from '@/components/workflow/canvas/elements'
import { usePhrase } from '@/i18n/use-phrase'
import type { WorkflowNode } from '@/lib/workflow/definition'
import type { Commands } from '../canvas/use-commands'
import { useEditor } from '../editor-context'
import { openOnKeys } from '../fields/open-on-keys'
import { ofEdge } from '../selection'

/** A node's edges, for those who work by keyboard or whose target is far off screen. */
export function NextSteps({
  node,
  commands,
  onAddNext,
}: {
  node: WorkflowNode
  commands: Commands
  onAddNext: () => void
}): ReactNode {
  const t = useTranslations('inspector')
  const say = usePhrase()
  const { definition, select } = useEditor()
  const titles = new Map(
    definition.nodes.filter(({ type }) => type !== 'note').map((each) => [each.id, say(captionOf(each))]),
  )
  const edges = new Map(
    definition.edges.filter(({ from }) => from === node.id).map((edge) => [edgeId(edge), edge]),
  )
  return (
    <div className="space-y-1.5">
      {[...edges].map(([key, edge]) => (
        <button
          key={key}
          type="button"
          onClick={() => select(ofEdge(edge))}
          className="flex w-full items-center gap-2 rounded-md border px-2.5 py-1.5 text-left hover:bg-subtle"
        >
          <ArrowRight className="size-4 shrink-0 text-muted" />
          <span className="mr-auto truncate">{titles.get(edge.to) ?? edge.to}</span>
          {edge.label && <Badge>{edge.label}</Badge>}
        </button>
      ))}
      <div className="flex gap-1.5">
        <Select
          aria-label={t('connect')}
          value=""
          onKeyDown={openOnKeys}
          onChange={({ target }) => commands.connect({ nodeId: node.id }, target.value)}
        >
          <option value="">{t('connect')}</option>
          {[...titles].map(([id, title]) => (
            <option key={id} value={id}>
              {title === id ? id : `${title} (${id})`}
            </option>
          ))}
        </Select>
        <Button onClick={onAddNext}>
          <Plus />
          {t('newNode')}
        </Button>
      </div>
    </div>
  )
}
