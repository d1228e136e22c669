import type { KeyboardEvent } from 'react'

/**
 * For a `<select>` whose choice acts at once. Closed, an arrow or a letter would choose an option
 * unseen, so they open the list instead.
 */
export function openOnKeys(event: KeyboardEvent<HTMLSelectElement>): void {
  const { key, ctrlKey, metaKey, altKey, currentTarget: select } = event
  if (ctrlKey || metaKey || altKey || !('showPicker' in select)) return
  if (!/^(\S|Arrow\w+|Page\w+|Home|End)$/u.test(key)) return
  event.preventDefault()
  select.showPicker()
}
