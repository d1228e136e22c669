'use client'

import { Plus, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { createContext, type ReactNode, useEffect, useId, useRef, useState } from 'react'
import { Button, type ButtonLook, IconButton } from './button'
import { FailureNote } from './callout'
import { cn } from './cn'
import type { Outcome } from './outcome'
import { useAction } from './use-action'
import { useHydrated } from './use-hydrated'

/** Closes the dialog that a component is in. */
export const CloseDialog = createContext<(() => void) | null>(null)

/** Open for as long as it is rendered. The browser's own element traps focus and handles Escape. */
export function Dialog({
  title,
  onClose,
  className,
  children,
}: {
  title: string
  onClose: () => void
  className?: string
  children: ReactNode
}): ReactNode {
  const t = useTranslations('common')
  const id = useId()
  const ref = useRef<HTMLDialogElement>(null)
  useEffect(() => {
    const opener = document.activeElement
    ref.current?.showModal()
    return () => {
      if (opener instanceof HTMLElement) opener.focus()
    }
  }, [])
  return (
    <dialog
      ref={ref}
      aria-labelledby={id}
      onClose={onClose}
      className={cn(
        'm-auto w-xl max-w-[calc(100vw-1.5rem)] whitespace-normal rounded-xl border bg-surface p-5 text-left text-ink shadow-xl backdrop:bg-[#0008]',
        className,
      )}
    >
      <h2 id={id} className="mb-4 pr-8 font-semibold text-base">
        {title}
      </h2>
      <CloseDialog value={onClose}>{children}</CloseDialog>
      {/* Last, so that focus starts on the content. */}
      <IconButton label={t('close')} onClick={onClose} className="absolute top-4 right-4">
        <X />
      </IconButton>
    </dialog>
  )
}

export function DialogButton({
  label,
  title = label,
  icon,
  children,
  ...look
}: ButtonLook & {
  label: string
  title?: string
  icon?: ReactNode
  children: ReactNode | ((close: () => void) => ReactNode)
}): ReactNode {
  const [open, setOpen] = useState(false)
  const hydrated = useHydrated()
  const close = (): void => setOpen(false)
  return (
    <>
      <Button {...look} disabled={!hydrated} onClick={() => setOpen(true)}>
        {icon}
        {label}
      </Button>
      {open && (
        <Dialog title={title} onClose={close}>
          {typeof children === 'function' ? children(close) : children}
        </Dialog>
      )}
    </>
  )
}

/** For what cannot be undone: says what will happen, and asks again. */
export function ConfirmButton({
  label,
  effect,
  action,
  harmless,
  ...look
}: ButtonLook & {
  label: string
  effect: string
  harmless?: boolean
  action: () => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('run')
  const { pending, failure, run } = useAction()
  return (
    <DialogButton label={label} {...look}>
      {(close) => (
        <div className="space-y-4">
          <p>{effect}</p>
          <FailureNote failure={failure} />
          <div className="flex justify-end gap-2">
            <Button onClick={close}>{t('keep')}</Button>
            <Button
              variant={harmless ? 'primary' : 'danger'}
              busy={pending}
              onClick={() => run(action, close)}
            >
              {label}
            </Button>
          </div>
        </div>
      )}
    </DialogButton>
  )
}

/** Heads a list, and opens the form for a new item. */
export function AddButton(props: { label: string; children: ReactNode }): ReactNode {
  return <DialogButton size="small" variant="primary" icon={<Plus />} {...props} />
}

export function EditButton(props: { title: string; children: ReactNode }): ReactNode {
  return <DialogButton size="small" label={useTranslations('common')('edit')} {...props} />
}

/** Ends a row of a list. `effect` says what is lost. */
export function RemoveButton(props: { effect: string; action: () => Promise<Outcome> }): ReactNode {
  return (
    <ConfirmButton size="small" variant="danger" label={useTranslations('common')('remove')} {...props} />
  )
}
