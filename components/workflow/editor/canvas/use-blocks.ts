import { usePhrase } from '@/i18n/use-phrase'
import type { JsonObject } from '@/lib/base/json'
import type { NodeType } from '@/lib/workflow/nodes/node-type'
import { vocabulary } from '@/lib/workflow/vocabulary'
import { useEditor } from '../editor-context'

/** Something that the palette offers. */
export interface Block {
  key: string
  group: NodeType['group']
  type: string
  title: string
  hint: string
  /** A node's id starts from this. */
  stem: string
  settings: JsonObject
}

export function useBlocks(): Block[] {
  const say = usePhrase()
  const { setup } = useEditor()
  // Each tool has a block of its own.
  const types = Object.entries(vocabulary.nodeTypes).filter(([type]) => type !== 'tool')
  return [
    ...types.map(([type, { group, title, hint, start }]): Block => {
      return { key: type, group, type, title: say(title), hint: say(hint), stem: type, settings: start }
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
