import { CopyPlus, Trash2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { IconButton } from '@/components/ui/button'
import type { Commands } from '../canvas/use-commands'
import { useEditor } from '../editor-context'

export function SelectionActions({ commands, copies }: { commands: Commands; copies: boolean }): ReactNode {
  const t = useTranslations('shortcuts')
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
