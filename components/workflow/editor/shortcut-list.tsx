import { Keyboard } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { IconButton } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'

const KEYS = {
  add: 'A',
  find: 'Ctrl F',
  settings: 'E',
  undo: 'Ctrl Z',
  redo: 'Ctrl Shift Z',
  selectAll: 'Ctrl A',
  selectMore: 'Shift',
  copy: 'Ctrl C',
  cut: 'Ctrl X',
  paste: 'Ctrl V',
  duplicate: 'Ctrl D',
  remove: 'Delete',
  nudge: '← ↑ → ↓',
  tidy: 'Shift L',
  fit: 'Shift F',
  complete: 'Ctrl Space',
} as const

export function ShortcutList(): ReactNode {
  const t = useTranslations('shortcuts')
  const [open, setOpen] = useState(false)
  return (
    <>
      <IconButton label={t('title')} onClick={() => setOpen(true)}>
        <Keyboard />
      </IconButton>
      {open && (
        <Dialog title={t('title')} onClose={() => setOpen(false)} className="w-md">
          <dl className="space-y-1.5">
            {(Object.keys(KEYS) as (keyof typeof KEYS)[]).map((name) => (
              <div key={name} className="flex justify-between gap-4">
                <dt>{t(name)}</dt>
                <dd className="flex shrink-0 items-start gap-1">
                  {KEYS[name].split(' ').map((key) => (
                    <kbd key={key} className="rounded border bg-subtle px-1.5 font-sans text-xs leading-5">
                      {key}
                    </kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
          <p className="mt-3 text-muted text-xs">{t('mac')}</p>
        </Dialog>
      )}
    </>
  )
}
