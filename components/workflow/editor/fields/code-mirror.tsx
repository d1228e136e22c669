import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  closeBrackets,
  closeBracketsKeymap,
} from '@codemirror/autocomplete'
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands'
import { javascript } from '@codemirror/lang-javascript'
import { jinjaLanguage } from '@codemirror/lang-jinja'
import { json } from '@codemirror/lang-json'
import { python } from '@codemirror/lang-python'
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from '@codemirror/language'
import { EditorState, type Extension, Transaction } from '@codemirror/state'
import { EditorView, keymap, lineNumbers, placeholder as placeholderOf, tooltips } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react'
import type { AvailableValue } from '@/lib/workflow/analysis/values-at'
import { type Syntax, suggest } from './completion'

export interface CodeMirrorProps {
  label: string
  syntax: Syntax
  value: string
  onChange: (value: string) => void
  values: () => AvailableValue[]
  readOnly: boolean
  placeholder?: string
  /** For templates that are mostly words. */
  prose?: boolean
  autoFocus?: boolean
}

const LOOK_BACK = 500

const COLOURS = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.keyword, tags.brace, tags.bool, tags.null], color: 'var(--color-accent)' },
    { tag: [tags.string, tags.regexp], color: 'var(--color-good)' },
    { tag: tags.number, color: 'var(--color-warning)' },
    { tag: tags.comment, color: 'var(--color-muted)', fontStyle: 'italic' },
  ]),
)

const THEME = EditorView.theme({
  '&': { maxHeight: '24rem' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'inherit', lineHeight: '20px' },
  '.cm-content': { padding: '7px 0', caretColor: 'var(--color-ink)', outline: 'none' },
  '.cm-line': { padding: '0 10px' },
  '.cm-placeholder': { color: 'var(--color-muted)' },
  '.cm-gutters': { background: 'var(--color-subtle)', color: 'var(--color-muted)', border: 'none' },
  '.cm-tooltip': {
    background: 'var(--color-surface)',
    border: '1px solid var(--color-edge)',
    borderRadius: '6px',
    overflow: 'hidden',
    fontSize: '12px',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '3px 8px' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': {
    background: 'var(--color-accent)',
    color: 'var(--color-on-accent)',
  },
})

const forCode = (indent: string): Extension => [
  lineNumbers(),
  indentUnit.of(indent),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  keymap.of([...closeBracketsKeymap, indentWithTab]),
]

const SYNTAXES: Record<Syntax, () => Extension> = {
  template: () => [jinjaLanguage, EditorView.lineWrapping],
  path: () => EditorState.transactionFilter.of((change) => (change.newDoc.lines > 1 ? [] : change)),
  python: () => [python(), forCode('    ')],
  javascript: () => [javascript(), forCode('  ')],
  text: () => EditorView.lineWrapping,
  json: () => [json(), bracketMatching(), EditorView.lineWrapping],
}

export default function CodeMirror({
  label,
  syntax,
  value,
  onChange,
  values,
  readOnly,
  placeholder = '',
  prose,
  autoFocus,
}: CodeMirrorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(null)
  const changed = useEffectEvent(onChange)
  const available = useEffectEvent(values)
  const current = useEffectEvent(() => value)
  const wantsFocus = useEffectEvent(() => autoFocus)

  useEffect(() => {
    const complete: CompletionSource = ({ state, pos }) => {
      const found = suggest(syntax, state.sliceDoc(Math.max(0, pos - LOOK_BACK), pos), available())
      return (
        found && {
          from: pos - found.typed,
          options: found.values.map(({ path, from }) => ({
            label: path,
            detail: from && !path.startsWith(from) ? from : undefined,
          })),
        }
      )
    }
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: current(),
      extensions: [
        keymap.of([{ key: 'Tab', run: acceptCompletion }]),
        SYNTAXES[syntax](),
        [
          COLOURS,
          THEME,
          history(),
          placeholderOf(placeholder),
          autocompletion({ icons: false }),
          tooltips({ parent: document.body }),
        ],
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorState.languageData.of(() => [{ autocomplete: complete }]),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.every((change) => change.annotation(Transaction.remote)))
            changed(state.doc.toString())
        }),
      ],
    })
    view.current = editor
    if (wantsFocus()) {
      editor.dispatch({ selection: { anchor: 0, head: editor.state.doc.length } })
      editor.focus()
    }
    return () => editor.destroy()
  }, [label, syntax, readOnly, placeholder])

  useLayoutEffect(() => {
    const editor = view.current
    if (!editor) return
    const [before, after] = [editor.state.doc.toString(), editor.state.toText(value).toString()]
    if (before === after) return
    // Only from where they differ, so that a caret before a colleague's change stays put.
    let from = 0
    while (from < before.length && before[from] === after[from]) from++
    editor.dispatch({
      changes: { from, to: before.length, insert: after.slice(from) },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    })
  }, [value])

  return <div ref={parent} className={prose ? undefined : 'font-mono text-[13px]'} />
}
