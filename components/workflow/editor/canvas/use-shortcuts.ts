import { useReactFlow } from '@xyflow/react'
import { useEffect, useEffectEvent } from 'react'
import { useEditor } from '../editor-context'
import { NOTHING, ofNodes } from '../selection'
import { readFragment } from './gestures'
import type { Commands } from './use-commands'

/** Where keys and the clipboard belong to something else than the canvas. */
const ELSEWHERE = 'input, textarea, select, [contenteditable], dialog'

function isElsewhere({ target }: Event): boolean {
  return target instanceof Element && target.closest(ELSEWHERE) !== null
}

/** Not `active` while the canvas is covered, when a key would change what cannot be seen. */
export function useShortcuts(
  commands: Commands,
  open: Record<'add' | 'find' | 'settings', () => void>,
  active = true,
): void {
  const { definition, editable, select, step, store } = useEditor()
  const flow = useReactFlow()

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const name = [
      (event.ctrlKey || event.metaKey) && 'mod',
      event.altKey && 'alt',
      event.shiftKey && 'shift',
      event.key?.toLowerCase(),
    ]
      .filter(Boolean)
      .join('+')
    const anywhere: Record<string, () => void> = { 'mod+s': () => store.sync() }
    const looking = {
      'mod+f': open.find,
      e: open.settings,
      'mod+a': () => select(ofNodes(...definition.nodes.map(({ id }) => id))),
      'shift+f': () => flow.fitView(),
      escape: () => select(NOTHING),
    }
    const editing = {
      a: open.add,
      'mod+z': () => step('undo'),
      'mod+shift+z': () => step('redo'),
      'mod+y': () => step('redo'),
      'mod+d': commands.duplicate,
      'shift+l': commands.tidy,
      delete: commands.remove,
      backspace: commands.remove,
    }
    const keys: typeof anywhere = isElsewhere(event)
      ? anywhere
      : { ...anywhere, ...looking, ...(editable && editing) }
    if (!Object.hasOwn(keys, name) || event.isComposing) return
    event.preventDefault()
    keys[name]?.()
  })

  // Clipboard events, because `navigator.clipboard` is missing on plain HTTP.
  const onClipboard = useEffectEvent((event: ClipboardEvent) => {
    if (isElsewhere(event)) return
    if (event.type === 'paste') {
      const fragment = readFragment(event.clipboardData?.getData('text/plain') ?? '')
      if (fragment) commands.paste(fragment)
      return
    }
    const fragment = commands.copy()
    if (fragment.nodes.length === 0 || getSelection()?.toString()) return
    event.preventDefault()
    event.clipboardData?.setData('text/plain', JSON.stringify(fragment, null, 2))
    if (event.type === 'cut') commands.remove()
  })

  useEffect(() => {
    if (!active) return
    const listening = new AbortController()
    document.addEventListener('keydown', (event) => onKey(event), listening)
    for (const type of ['copy', 'cut', 'paste'] as const)
      document.addEventListener(type, (event) => onClipboard(event), listening)
    return () => listening.abort()
  }, [active])
}
