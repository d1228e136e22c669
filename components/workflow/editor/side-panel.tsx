import { useTranslations } from 'next-intl'
import type { ReactNode, Ref } from 'react'
import { cn } from '@/components/ui/cn'
import { useEditor } from './editor-context'
import { EdgeInspector } from './inspector/edge-inspector'
import { SelectionActions } from './inspector/inspector-frame'
import { NodeInspector } from './inspector/node-inspector'
import { WorkflowInspector } from './inspector/workflow-inspector'
import { identityOf, selectedIn } from './selection'
import { NodeTrial } from './test/node-trial'
import { TestPanel } from './test/test-panel'
import type { TestRun } from './test/use-test-run'

const TABS = ['settings', 'node', 'test', 'assistant'] as const
export type PanelTab = (typeof TABS)[number]

export function SidePanel({
  ref,
  tab,
  onTab,
  test,
  assistant,
}: {
  ref: Ref<HTMLElement>
  tab: PanelTab
  onTab: (tab: PanelTab) => void
  test: TestRun
  assistant: ReactNode
}): ReactNode {
  const t = useTranslations('editor')
  const { definition, selection, editable, store } = useEditor()
  const { nodes, edges } = selectedIn(definition, selection)
  const node = nodes.length === 1 ? nodes[0] : undefined
  const edge = nodes.length === 0 && edges.length === 1 ? edges[0] : undefined

  function content(): ReactNode {
    if (tab === 'assistant') return assistant
    if (tab === 'test') return <TestPanel test={test} />
    if (tab === 'node') return <NodeTrial key={node?.id} node={node} run={test.run} />
    if (node) return <NodeInspector key={identityOf(node.id, store.getState().renames)} node={node} />
    if (edge) return <EdgeInspector key={`${edge.from} ${edge.to}`} edge={edge} />
    if (nodes.length + edges.length === 0) return <WorkflowInspector />
    return (
      <div className="flex items-center gap-1 p-4">
        <h2 className="mr-auto font-semibold">
          {t('selected', { nodes: nodes.length, edges: edges.length })}
        </h2>
        <SelectionActions copies={nodes.length > 0} />
      </div>
    )
  }

  return (
    <aside
      ref={ref}
      aria-label={t('panel')}
      className="flex min-h-0 shrink-0 flex-col bg-surface max-lg:border-t lg:w-[23rem] lg:border-l 2xl:w-[28rem]"
    >
      {editable && (
        <div className="flex shrink-0 border-b px-1">
          {TABS.map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === tab}
              onClick={() => onTab(name)}
              className={cn(
                'border-b-2 px-3 py-2 font-medium -outline-offset-2',
                name === tab ? 'border-accent' : 'border-transparent text-muted hover:text-ink',
              )}
            >
              {t(`tabs.${name}`)}
            </button>
          ))}
        </div>
      )}
      {content()}
    </aside>
  )
}
