import { useLocale, useTranslations } from 'next-intl'
import { captionOf } from '@/components/workflow/canvas/caption'
import { isObject } from '@/lib/base/json'
import type { Language, Phrase } from '@/lib/base/language'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { getPath } from '@/lib/workflow/path'
import { type LabelKey, settingLabeller } from './setting-labels'

const LONGEST_NAME = 40
/** After these words comes a key, a label or a value, which a node's id may happen to equal. */
const NO_NODE =
  /(?:\b(?:reads|maps|needs|write|gives|has|takes|is|argument|key|id|tool|model|secret|type|value|workflow|field|test|edge|declare|add|give|(?:it|key) to)|:) “([^”]*)”/gi
const SETTING = /(?:correctly: |\b[Ii]n (?=\S+ of “)|^Clear )([\w.]*\w)/
const NAME_AND_ID = /(“[^”]*”)(?: \(([^()]*)\)|（([^（）]*)）)/g

export function useProblemWords(nodes: WorkflowNode[]): ProblemWords {
  const t = useTranslations()
  return new ProblemWords(nodes, useLocale(), (key) => t(key))
}

/** The validator's messages name ids and keys, as a file has them. This names them as the canvas and the forms do. */
export class ProblemWords {
  private readonly nodes: Map<string, WorkflowNode>

  constructor(
    nodes: WorkflowNode[],
    private readonly language: Language,
    private readonly labelOf: (key: LabelKey) => string,
  ) {
    this.nodes = new Map(nodes.map((node) => [node.id, node]))
  }

  nameOf(id: string): string {
    const node = this.nodes.get(id)
    const name = [...((node && captionOf(node)[this.language].trim().split('\n')[0]) || id)]
    return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1).join('')}…` : name.join('')
  }

  /** Both languages quote the same things, so the English says what each is. */
  say(message: Phrase, nodeId?: string): string {
    const others = new Set([...message.en.matchAll(NO_NODE)].map(([, word]) => word))
    const path = SETTING.exec(message.en)?.[1]
    const node = this.nodes.get(nodeId ?? '')
    let placed = false
    return message[this.language]
      .replace(NAME_AND_ID, (whole, name, en, zh) => (this.nodes.has(en ?? zh) ? name : whole))
      .replace(/“([^”]*)”| ?([\w.]*\w) ?/g, (whole, quoted?: string, word?: string) => {
        if (quoted !== undefined)
          return this.nodes.has(quoted) && !others.has(quoted) ? `“${this.nameOf(quoted)}”` : whole
        const isPath = !placed && word === path
        if (!word || !node || !(isPath || /^(?:requiredWhen|showWhen)$/.test(word))) return whole
        placed ||= isPath
        const label = this.settingOf(node, word)
        if (label === word) return whole
        return this.language === 'zh' ? `“${label}”` : whole.replace(word, () => `“${label}”`)
      })
  }

  private settingOf(node: WorkflowNode, path: string): string {
    const parts = path.split('.')
    const words = parts.map((part, index) => {
      if (/^\d+$/.test(part)) {
        const item = getPath(node, parts.slice(0, index + 1).join('.'))
        const name = isObject(item) && (item.label || item.key)
        return name && typeof name === 'string' ? name : String(Number(part) + 1)
      }
      // Within other settings are the person's own keys.
      const isSetting = index === 0 || ['fields', 'retry'].includes(parts[0] ?? '')
      const key = part.replace(/I18n$/, '')
      return (isSetting && settingLabeller(this.language, this.labelOf)(key, node)) || part
    })
    return words.join(' › ')
  }
}
