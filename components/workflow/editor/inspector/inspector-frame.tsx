import { CopyPlus, Trash2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { IconButton } from '@/components/ui/button'
import type { AvailableValue } from '@/lib/workflow/analysis/values-at'
import { useCommands } from '../canvas/use-commands'
import { useEditor } from '../editor-context'
import { CodeScope } from '../fields/code-field'
import { FormSubject } from '../fields/json-field'

export function InspectorFrame({
  icon,
  title,
  actions,
  footer,
  subject = [],
  values = () => [],
  children,
}: {
  icon?: ReactNode
  title: string
  actions?: ReactNode
  footer?: ReactNode
  /** The node's id, or those of the edge's ends. */
  subject?: string[]
  values?: () => AvailableValue[]
  children: ReactNode
}): ReactNode {
  const { editable } = useEditor()
  return (
    <CodeScope value={{ values, readOnly: !editable }}>
      <div className="flex min-h-11 shrink-0 items-center gap-2 border-b px-4">
        {icon}
        <h2 className="mr-auto truncate font-semibold">{title}</h2>
        {actions}
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <fieldset disabled={!editable} className="min-w-0 space-y-4 p-4">
          <FormSubject value={subject}>{children}</FormSubject>
        </fieldset>
      </div>
      {footer}
    </CodeScope>
  )
}

export function SelectionActions({ copies }: { copies: boolean }): ReactNode {
  const t = useTranslations('shortcuts')
  const commands = useCommands()
  if (!useEditor().editable) return null
  return (
    <div className="-mr-1.5 flex">
      {copies && (
        <IconButton label={t('duplicate')} onClick={commands.duplicate}>
          <CopyPlus />
        </IconButton>
      )}
      <IconButton label={t('remove')} onClick={commands.remove}>
        <Trash2 />
      </IconButton>
    </div>
  )
}
