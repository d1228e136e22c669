import type { JsonObject } from '@/lib/base/json'
import type { Language } from '@/lib/base/language'
import { FINDINGS } from '@/lib/triage/case'
import { type Form, type FormField, holds } from '@/lib/workflow/form'

export interface Terminal {
  say(text: string): void
  /** `null` once the input has ended. */
  ask(prompt: string): Promise<string | null>
}

const SKIP = { en: 'Enter alone leaves it unanswered.', zh: '直接回车表示不作回答。' }
const FLAGS = new Map([
  ['yes', true],
  ['no', false],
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
    const choices = choicesOf(field).join('/')
    const line = await terminal.ask(`${field.label[language]}${choices && ` [${choices}]`}: `)
    if (line === null || (field.required && !line.trim())) return null
    if (line.trim()) values[field.key] = typedValue(field, line.trim())
  }
  return values
}

function choicesOf({ type, options }: FormField): readonly string[] {
  if (type === 'finding') return FINDINGS
  return type === 'flag' ? [...FLAGS.keys()] : options.map(({ value }) => value)
}

/** What does not fit is passed on as typed, for the answer's own check to name. */
function typedValue({ type }: FormField, line: string): unknown {
  if (type === 'finding') return line.toLowerCase()
  if (type === 'flag') return FLAGS.get(line.toLowerCase()) ?? line
  return type === 'number' && !Number.isNaN(Number(line)) ? Number(line) : line
}
