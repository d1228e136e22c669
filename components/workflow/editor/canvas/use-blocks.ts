import { useTranslations } from 'next-intl'
import { usePhrase } from '@/i18n/use-phrase'
import type { JsonObject } from '@/lib/base/json'
import { type NodeType, RUNNABLE_TYPES } from '@/lib/workflow/node-types'
import { useEditor } from '../editor-context'

/** Something that the palette offers. */
export interface Block {
  key: string
  group: 'people' | 'flow' | 'work' | 'tools'
  type: NodeType
  title: string
  hint: string
  /** A node's id starts from this. */
  stem: string
  settings: JsonObject
}

const NOTES = { key: 'notes', type: 'text', label: 'Notes', labelI18n: { zh: '补充说明' } }
const FINDING = { key: 'finding', type: 'finding', label: 'Your finding', labelI18n: { zh: '核查结论' } }

/** A new node starts with what it cannot run without left blank, so that the validator asks for it. */
const STARTS: Record<Exclude<NodeType, 'tool'>, [Block['group'], JsonObject]> = {
  ask: ['people', { prompt: '', fields: [FINDING, NOTES] }],
  note: ['people', { text: '' }],
  branch: ['flow', { select_key: '' }],
  loop: ['flow', { select_key: '' }],
  subworkflow: ['flow', { workflow_id: '' }],
  foreach: ['flow', { over: '', workflow_id: '' }],
  gate: ['flow', { over: '', assert: '' }],
  wait: ['flow', { seconds: 60 }],
  logic: ['flow', { description: '' }],
  set: ['work', { values: {} }],
  report: ['work', {}],
  python: ['work', { code: '' }],
  javascript: ['work', { code: '' }],
  http_request: ['work', { method: 'GET', url: '' }],
  llm: ['work', { prompt: '' }],
}

export function useBlocks(): Block[] {
  const t = useTranslations('nodeTypes')
  const say = usePhrase()
  const { setup } = useEditor()
  const offered: string[] = [...RUNNABLE_TYPES, 'note']
  const types = (Object.keys(STARTS) as (keyof typeof STARTS)[]).filter((type) => offered.includes(type))
  return [
    ...types.map((type): Block => {
      const [group, settings] = STARTS[type]
      return {
        key: type,
        group,
        type,
        title: t(`${type}.name`),
        hint: t(`${type}.hint`),
        stem: type,
        settings,
      }
    }),
    ...setup.tools.map(({ name, description }): Block => {
      const stem = name.split('.').at(-1)?.replace(/\W/g, '_') ?? 'tool'
      return {
        key: `tool:${name}`,
        group: 'tools',
        type: 'tool',
        title: name,
        hint: say(description),
        stem,
        settings: { tool_name: name, output_key: stem },
      }
    }),
  ]
}

export function matches(query: string, ...texts: string[]): boolean {
  const all = texts.join('\n').toLowerCase()
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word))
}
