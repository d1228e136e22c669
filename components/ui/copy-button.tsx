'use client'

import { Check, Copy } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button, type ButtonLook } from './button'

export function CopyButton({
  text,
  label,
  done,
  ...look
}: ButtonLook & { text: string; label: string; done: string; className?: string }): ReactNode {
  const [copied, setCopied] = useState<string | null>(null)

  // Through the event, because `navigator.clipboard` is missing on plain HTTP.
  function copy(): void {
    const fill = (event: ClipboardEvent): void => {
      event.preventDefault()
      event.stopPropagation()
      event.clipboardData?.setData('text/plain', text)
      setCopied(text)
    }
    addEventListener('copy', fill, true)
    document.execCommand('copy')
    removeEventListener('copy', fill, true)
  }

  return (
    <Button {...look} onClick={copy} onBlur={() => setCopied(null)}>
      {copied === text ? <Check /> : <Copy />}
      {copied === text ? done : label}
    </Button>
  )
}
