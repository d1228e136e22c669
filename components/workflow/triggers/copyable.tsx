import { Check, Copy } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useRef, useState } from 'react'
import { IconButton } from '@/components/ui/button'

export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  const t = useTranslations('triggers')
  const ref = useRef<HTMLPreElement>(null)
  const [copied, setCopied] = useState<string | null>(null)

  // Through the selection, because `navigator.clipboard` is missing on plain HTTP.
  function copy(): void {
    if (ref.current) getSelection()?.selectAllChildren(ref.current)
    if (document.execCommand('copy')) setCopied(text)
  }

  return (
    <figure aria-label={label} className="flex items-start rounded-md border bg-subtle">
      <pre
        ref={ref}
        className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap px-2.5 py-1.5 font-mono text-xs"
      >
        {text}
      </pre>
      <IconButton
        label={t(copied === text ? 'copied' : 'copy')}
        onClick={copy}
        onBlur={() => setCopied(null)}
      >
        {copied === text ? <Check /> : <Copy />}
      </IconButton>
    </figure>
  )
}
