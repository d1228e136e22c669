'use client'

import { Search } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { cn } from './cn'
import { Input, Select } from './field'

/** A form's `q`. `searched` is what the address holds, which Back and links change too. */
export function SearchBox({
  label,
  searched = '',
  className,
}: {
  label: string
  searched?: string
  className?: string
}): ReactNode {
  const [text, setText] = useFollowing(searched)
  return (
    <div className={cn('relative min-w-0', className)}>
      <Search className="pointer-events-none absolute top-2.5 left-2.5 size-4 text-muted" />
      <Input
        type="search"
        name="q"
        className="text-ellipsis pl-8"
        value={text}
        onChange={({ target }) => setText(target.value)}
        aria-label={label}
        placeholder={label}
      />
    </div>
  )
}

/** Submits its form when it is changed. */
export function FilterSelect({
  name,
  label,
  chosen = '',
  children,
}: {
  name: string
  label: string
  chosen?: string
  children: ReactNode
}): ReactNode {
  const [value, setValue] = useFollowing(chosen)
  return (
    <Select
      name={name}
      aria-label={label}
      className="w-40 max-sm:grow"
      value={value}
      onChange={({ target }) => {
        setValue(target.value)
        target.form?.requestSubmit()
      }}
    >
      {children}
    </Select>
  )
}

/** State that starts again whenever `given` changes. A `key` would do the same, but drop the focus. */
export function useFollowing(given: string): [string, (value: string) => void] {
  const [last, setLast] = useState(given)
  const [value, setValue] = useState(given)
  if (given !== last) {
    setLast(given)
    setValue(given)
  }
  return [value, setValue]
}
