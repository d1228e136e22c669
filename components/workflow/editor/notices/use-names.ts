import { useLocale, useTranslations } from 'next-intl'
import { captionOf } from '@/components/workflow/canvas/caption'
import { usePhrase } from '@/i18n/use-phrase'
import { useEditor } from '../editor-context'
import { settingLabeller } from '../setting-labels'

/** Names things as the canvas and the forms do. */
export function useNames(): { subject(ids: string[]): string; field(path: string[]): string } {
  const t = useTranslations()
  const say = usePhrase()
  const label = settingLabeller(useLocale(), (key) => t(key))
  const { definition, store } = useEditor()
  const nodes = [...definition.nodes, ...store.getState().stored.definition.nodes]
  return {
    subject: (ids) =>
      ids.map((id) => say(captionOf(nodes.find((node) => node.id === id) ?? { id })) || id).join(' → ') ||
      t('workflowForm.title'),
    field: (path) =>
      path
        .map((part, index) => {
          const key = part.replace(/I18n$/, '')
          // The parts between are the person's own keys.
          const isSetting = index === 0 || (index % 2 === 0 && ['fields', 'inputs'].includes(path[0] ?? ''))
          if (path[index - 1]?.endsWith('I18n')) return part.startsWith('zh') ? '中文' : part.toUpperCase()
          return (isSetting && label(key)) || part
        })
        .join(' › '),
  }
}
