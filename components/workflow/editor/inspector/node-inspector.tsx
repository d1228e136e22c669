import { ArrowRight, Flag, Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useMemo, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { Field, Select } from '@/components/ui/field'
import { captionOf } from '@/components/workflow/canvas/caption'
import { edgeId } from '@/components/workflow/canvas/elements'
import { NodeIcon } from '@/components/workflow/canvas/node-icon'
import { usePhrase } from '@/i18n/use-phrase'
import type { JsonObject } from '@/lib/base/json'
import { valuesAt } from '@/lib/workflow/analysis/values-at'
import { joinModeOf, typeOf, type WorkflowNode } from '@/lib/workflow/definition'
import { nodesOf } from '@/lib/workflow/validate/problem'
import { findNodeType, findSetting } from '@/lib/workflow/vocabulary'
import { useCommands } from '../canvas/use-commands'
import { useEditor } from '../editor-context'
import { asObject, type Bound, bind, changeOf, type Patch, patched } from '../fields/binding'
import { JsonBox } from '../fields/json-field'
import { ChoiceSetting, NameInput, NumberSetting, openOnKeys, TextSetting } from '../fields/plain-fields'
import { Section } from '../fields/section'
import { TranslatedField } from '../fields/translated-field'
import { ProblemList } from '../problem-list'
import { ofEdge } from '../selection'
import { FormPreview } from './form-preview'
import { InspectorFrame, SelectionActions } from './inspector-frame'
import { NodeForm } from './node-forms'
import type { NodeFormProps } from './setting-field'

/** The name of the box that holds all settings. */
const WHOLE = '*'

export function NodeInspector({ node }: { node: WorkflowNode }): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const { definition, setup, problems, edit, unsavedJson } = useEditor()
  const { id, position, ...settings } = node
  const type = typeOf(node)
  const known = findNodeType(node)
  const own = problems.filter((problem) => nodesOf(problem).includes(id))
  const patch: Patch = (values) =>
    edit([{ op: 'update_node', id, ...changeOf(values) }], `${id} ${Object.keys(values)}`)
  // Worked out on the first completion after each edit, not on each edit.
  const values = useMemo(() => once(() => valuesAt(definition, id, setup)), [definition, id, setup])

  function replace(whole: JsonObject): void {
    const keys = [...new Set([...Object.keys(settings), ...Object.keys(whole)])].filter((key) => key !== 'id')
    const changed = keys.filter((key) => JSON.stringify(whole[key]) !== JSON.stringify(settings[key]))
    if (changed.length > 0) patch(Object.fromEntries(changed.map((key) => [key, whole[key]])))
  }

  return (
    <InspectorFrame
      icon={<NodeIcon type={type} />}
      title={known ? say(known.title) : type}
      actions={<SelectionActions copies />}
      subject={[id]}
      values={values}
      footer={
        <>
          {own.length > 0 && (
            <div className="max-h-36 shrink-0 overflow-y-auto border-t bg-page">
              <ProblemList problems={own} />
            </div>
          )}
          {type === 'ask' && <FormPreview node={node} />}
        </>
      }
    >
      {known && type !== 'tool' && <p className="text-muted text-xs">{say(known.hint)}</p>}
      {type !== 'note' && (
        <div className="grid grid-cols-2 gap-3">
          <TranslatedField label={t('inspector.name')} owner={node} name="name" patch={patch} />
          <Field label={t('inspector.id')}>
            {(ids) => (
              <NameInput
                {...ids}
                title={t('inspector.idHint')}
                value={id}
                taken={(to) => definition.nodes.some((other) => other.id === to)}
                onCommit={(to) => edit([{ op: 'rename_node', id, to }])}
              />
            )}
          </Field>
        </div>
      )}
      {known ? (
        <NodeForm node={node} patch={patch} />
      ) : (
        <Callout tone="warning">{t('inspector.unknownType', { type })}</Callout>
      )}
      {type !== 'note' && (
        <>
          <Section title={t('inspector.next')}>
            <NextSteps node={node} />
          </Section>
          <Section title={t('inspector.more')}>
            <CommonSettings node={node} patch={patch} />
          </Section>
          <Section
            title={t('inspector.json')}
            open={!known || unsavedJson.at({ ids: [id], name: WHOLE }) !== undefined}
          >
            <JsonBox
              name={WHOLE}
              label={t('inspector.json')}
              objectOnly
              tall
              value={settings}
              onChange={(whole) => replace(asObject(whole))}
            />
          </Section>
        </>
      )}
    </InspectorFrame>
  )
}

function CommonSettings({ node, patch }: NodeFormProps): ReactNode {
  const t = useTranslations('inspector')
  const { definition, edit } = useEditor()
  const at = bind(node, patch)
  const join = joinModeOf(node)
  return (
    <>
      {!findSetting(node, 'description') && (
        <TextSetting label={t('description')} long {...at('description')} />
      )}
      <NumberSetting
        label={t('timeout')}
        hint={t(node.type === 'ask' ? 'askTimeoutHint' : 'timeoutHint')}
        min={0}
        {...at('timeout_s')}
      />
      {findNodeType(node)?.retried !== false && <RetrySettings {...at('retry')} />}
      <ChoiceSetting
        label={t('join')}
        hint={t(`joinHint.${join}`)}
        {...at('join')}
        value={join === 'auto' ? '' : join}
        options={[
          ['', t('joins.auto')],
          ['any', t('joins.any')],
          ['all', t('joins.all')],
        ]}
      />
      <ChoiceSetting
        label={t('conflict')}
        {...at('join_conflict')}
        value={node.join_conflict}
        options={[
          ['', t('conflicts.auto')],
          ['overwrite', t('conflicts.overwrite')],
          ['error', t('conflicts.error')],
        ]}
      />
      {definition.start !== node.id && (
        <Button size="small" onClick={() => edit([{ op: 'update_workflow', set: { start: node.id } }])}>
          <Flag />
          {t('makeStart')}
        </Button>
      )}
    </>
  )
}

function once<Value>(compute: () => Value): () => Value {
  let kept: Value | undefined
  return () => {
    kept ??= compute()
    return kept
  }
}

function RetrySettings({ value, onChange }: Bound): ReactNode {
  const t = useTranslations('inspector')
  const policy = typeof value === 'number' ? { max_retries: value } : asObject(value)
  // A blank count takes the whole setting away, also while it is only being retyped.
  const [setAside, putAside] = useState<JsonObject>({})
  const at = bind(policy, (values) => {
    const changed = patched({ ...setAside, ...policy }, values)
    const blank = changed.max_retries === undefined
    putAside(blank ? changed : {})
    onChange(blank ? undefined : changed)
  })
  return (
    <>
      <NumberSetting
        label={t('retries')}
        hint={t('retriesHint')}
        placeholder="0"
        min={0}
        step={1}
        {...at('max_retries')}
      />
      {Boolean(policy.max_retries) && (
        <div className="grid grid-cols-2 gap-3">
          <NumberSetting label={t('retryDelay')} placeholder="1" min={0} {...at('delay_s')} />
          <NumberSetting label={t('retryBackoff')} placeholder="2" min={1} {...at('backoff')} />
        </div>
      )}
    </>
  )
}

/** A node's edges, for those who work by keyboard or whose target is far off screen. */
function NextSteps({ node }: { node: WorkflowNode }): ReactNode {
  const t = useTranslations('inspector')
  const say = usePhrase()
  const { definition, select } = useEditor()
  const commands = useCommands()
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
        <Button onClick={() => commands.askForNode({})}>
          <Plus />
          {t('newNode')}
        </Button>
      </div>
    </div>
  )
}
