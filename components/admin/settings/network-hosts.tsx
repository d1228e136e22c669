import type { ComponentProps, ReactNode } from 'react'
import { type Labelling, TextareaField } from '@/components/ui/field'

/** A list of hosts, one to a line. `hostsOf` reads its value. */
export function HostsField({
  hosts,
  ...props
}: Labelling & ComponentProps<'textarea'> & { hosts: string[] }): ReactNode {
  return (
    <TextareaField
      defaultValue={hosts.join('\n')}
      spellCheck={false}
      autoCapitalize="none"
      className="[&_textarea]:font-mono"
      {...props}
    />
  )
}

export function hostsOf(text = ''): string[] {
  return text.split(/[\s,，]+/).filter(Boolean)
}
