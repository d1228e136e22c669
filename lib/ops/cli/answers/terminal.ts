import { createInterface } from 'node:readline'
import { FINDINGS } from '@/lib/base/finding'
import { type JsonObject, parseExactNumber } from '@/lib/base/json'
import type { Language } from '@/lib/base/language'
import { type Form, type FormField, holds } from '@/lib/workflow/form'
import { printProgress } from '../output'

export interface Terminal {
  say(text: string): void
  /** `null` once the input has ended. */
  ask(prompt: string): Promise<string | null>
}

const SKIP = { en: 'Enter alone leaves it unanswered.', zh: '直接回车表示不作回答。' }
const ROWS = { en: 'One host a line; an empty line ends the list.', zh: '每行一台主机，以空行结束。' }
const NEEDED = { en: 'This answer needs it.', zh: '作此回答时必须填写。' }
const CHOOSE = { en: 'Type one of: ', zh: '请输入其中之一：' }
const SPELLINGS = new Map([
  ['y', 'yes'],
  ['n', 'no'],
  ['是', 'yes'],
  ['否', 'no'],
  ['未知', 'unknown'],
])

/** Asks for a form's fields in turn. `null` means that the person left it unanswered. */
export async function askOnTerminal(
  terminal: Terminal,
  form: Form,
  language: Language,
): Promise<JsonObject | null> {
  terminal.say(SKIP[language])
  const values: JsonObject = {}
  for (const field of form.fields) {
    if (field.type === 'file' || (field.showWhen && !holds(field.showWhen, values))) continue
    if (field.hint) terminal.say(`  ${field.hint[language]}`)
    if (field.suggestion) terminal.say(`  ${field.suggestion}`)
    const text = await askField(terminal, field, language, holds(field.requiredWhen, values))
    // Input that ends among the optional fields must not throw away a finding.
    if (!text && (field.required || holds(field.requiredWhen, values))) return null
    if (text) values[field.key] = typedValue(field, text)
  }
  return Object.keys(values).length > 0 ? values : null
}

/** Asks again at once after a slip. Gives `''` for a field that is left out. */
async function askField(
  terminal: Terminal,
  field: FormField,
  language: Language,
  needed: boolean,
): Promise<string> {
  const choices = choicesOf(field)
  const prompt = `${field.label[language]}${choices.length > 0 ? ` [${choices.join('/')}]` : ''}: `
  if (field.type === 'hosts') terminal.say(`  ${ROWS[language]}`)
  while (true) {
    const line = field.type === 'hosts' ? await askRows(terminal, prompt) : await terminal.ask(prompt)
    if (line === null || (!line.trim() && !needed)) return ''
    // A pasted table's first cell may be empty, so rows are not trimmed.
    const text = field.type === 'hosts' ? line : line.trim()
    const value = choices.length > 0 ? chosen(choices, text) : text
    if (value) return value
    terminal.say(text ? CHOOSE[language] + choices.join(', ') : NEEDED[language])
  }
}

/** Reads to an empty line, or a pasted table's later rows would answer the fields after it. */
async function askRows(terminal: Terminal, prompt: string): Promise<string | null> {
  const rows: string[] = []
  let line = await terminal.ask(prompt)
  for (; line?.trim(); line = await terminal.ask('… ')) rows.push(line)
  return line === null && rows.length === 0 ? null : rows.join('\n')
}

function choicesOf({ type, options }: FormField): readonly string[] {
  if (type === 'finding') return FINDINGS
  return type === 'flag' ? ['yes', 'no'] : options.map(({ value }) => value)
}

function chosen(choices: readonly string[], text: string): string | undefined {
  if (choices.includes(text)) return text
  const word = text.normalize('NFKC').toLowerCase()
  return choices.find((choice) => [word, SPELLINGS.get(word)].includes(choice.toLowerCase()))
}

/** What does not fit is passed on as typed, for the answer's own check to name. */
function typedValue({ type }: FormField, text: string): unknown {
  if (type === 'flag') return text === 'yes'
  return type === 'number' && !Number.isNaN(Number(text)) ? parseExactNumber(text) : text
}

/** Prompts go to stderr, which leaves stdout to the result. */
export function openTerminal(): Terminal & { close(): void } {
  const reader = createInterface({ input: process.stdin, output: process.stderr })
  // The iterator keeps lines that are typed ahead of their prompt.
  const lines = reader[Symbol.asyncIterator]()
  let closed = false
  reader.on('SIGINT', () => process.kill(process.pid, 'SIGINT'))
  reader.on('close', () => {
    closed = true
  })
  return {
    say: printProgress,
    close: () => reader.close(),
    async ask(prompt) {
      if (!closed) {
        reader.setPrompt(prompt)
        reader.prompt()
      }
      return (await lines.next()).value ?? null
    },
  }
}
