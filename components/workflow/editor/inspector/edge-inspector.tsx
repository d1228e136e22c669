import { Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useId } from 'react'
import { Button } from '@/components/ui/button'
import { Checkbox, Field } from '@/components/ui/field'
import { captionOf } from '@/components/workflow/canvas/caption'
import { edgeId } from '@/components/workflow/canvas/elements'
import { usePhrase } from '@/i18n/use-phrase'
import { valuesAt } from '@/lib/workflow/analysis/values-at'
import type { WorkflowEdge } from '@/lib/workflow/definition'
import { addressOf } from '@/lib/workflow/edits/ops'
import { CALL_SETTINGS } from '@/lib/workflow/nodes/flow'
import { isGate, isRouter } from '@/lib/workflow/vocabulary'
import { useCommands } from '../canvas/use-commands'
import { useEditor } from '../editor-context'
import { asObject, bind, changeOf, type Patch } from '../fields/binding'
import { NameInput, NumberSetting } from '../fields/plain-fields'
import { RecordField } from '../fields/record-field'
import { Section } from '../fields/section'
import { ofEdge } from '../selection'
import { GateEdgeLabel } from './gate-forms'
import { InspectorFrame, SelectionActions } from './inspector-frame'

const { inputs_mapping: mapping, inputs_const: constants } = CALL_SETTINGS

export function EdgeInspector({ edge }: { edge: WorkflowEdge }): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const list = useId()
  const { askForNode } = useCommands()
  const { definition, setup, edit, select } = useEditor()
  const [source, target] = [edge.from, edge.to].map(
    (id) => definition.nodes.find((node) => node.id === id) ?? { id },
  )
  if (!source || !target) return null
  const patch: Patch = (values) =>
    edit(
      [{ op: 'update_edge', ...addressOf(edge), ...changeOf(values) }],
      `${edgeId(edge)} ${Object.keys(values)}`,
    )
  const at = bind(edge, patch)
  // An empty mapping must go, since one that is there keeps every other value back.
  const record = (key: string) => ({
    value: edge[key],
    onChange: (value: unknown) =>
      patch({ [key]: Object.keys(asObject(value)).length > 0 ? value : undefined }),
  })

  function relabel(text: string): string | undefined {
    const label = text || undefined
    const changed = { ...edge, label }
    if (definition.edges.some((other) => edgeId(other) === edgeId(changed))) return t('edge.exists')
    if (edit([{ op: 'update_edge', ...addressOf(edge), ...changeOf({ label }) }])) select(ofEdge(changed))
  }

  const options = isRouter(source)
    ? (valuesAt(definition, source.id, setup).find(({ path }) => path === source.select_key)?.options ?? [])
    : null
  return (
    <InspectorFrame
      title={`${say(captionOf(source))} → ${say(captionOf(target))}`}
      subject={[edge.from, edge.to]}
      actions={<SelectionActions copies={false} />}
      values={() =>
        valuesAt(
          {
            ...definition,
            edges: definition.edges.map((each) => (each === edge ? { ...edge, mapping: null } : each)),
          },
          edge.to,
          setup,
        )
      }
    >
      {options ? (
        <Field label={t('edge.label')} hint={t('edge.labelHint')}>
          {(ids) => (
            <NameInput
              {...ids}
              list={list}
              placeholder={t('canvas.otherwise')}
              value={edge.label ?? ''}
              onCommit={relabel}
            />
          )}
        </Field>
      ) : isGate(source) ? (
        <GateEdgeLabel value={edge.label} onChange={(to = '') => relabel(to)} />
      ) : (
        <Checkbox
          label={t('edge.onError')}
          checked={edge.label === 'error'}
          onChange={({ target }) => relabel(target.checked ? 'error' : '')}
        />
      )}
      <datalist id={list}>
        {options?.map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
      <Button size="small" onClick={() => askForNode({ on: edge })}>
        <Plus />
        {t('canvas.insert')}
      </Button>
      <Section title={t('edge.values')} open={Boolean(edge.mapping ?? edge.const)}>
        <RecordField
          name="mapping"
          label={say(mapping.label)}
          hint={say(mapping.hint)}
          paths
          {...record('mapping')}
        />
        <RecordField
          name={`const ${edge.label ?? ''}`}
          label={say(constants.label)}
          literal
          {...record('const')}
        />
        <NumberSetting label={t('edge.order')} hint={t('edge.orderHint')} min={0} step={1} {...at('order')} />
      </Section>
    </InspectorFrame>
  )
}
