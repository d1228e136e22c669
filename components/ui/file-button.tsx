'use client'

import { Paperclip } from 'lucide-react'
import type { ReactNode } from 'react'
import { type ButtonLook, buttonStyle } from './button'
import { useHydrated } from './use-hydrated'

export function FileButton({
  label,
  onFiles,
  disabled,
  multiple = true,
  accept,
  icon = <Paperclip />,
  ...look
}: ButtonLook & {
  label: string
  onFiles: (files: File[]) => void
  disabled?: boolean
  multiple?: boolean
  accept?: string
  icon?: ReactNode
}): ReactNode {
  const hydrated = useHydrated()
  return (
    <label
      className={buttonStyle(
        look,
        'relative cursor-pointer outline-accent has-disabled:opacity-50 has-focus-visible:outline-2',
      )}
    >
      {icon}
      {label}
      <input
        type="file"
        className="sr-only"
        multiple={multiple}
        accept={accept}
        disabled={disabled || !hydrated}
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])])
          // So that choosing the same file again is a change too.
          target.value = ''
        }}
      />
    </label>
  )
}
