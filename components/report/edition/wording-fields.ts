import type { FormValues } from '@/components/ui/action-form'
import { type NextStep, OPTIONAL_SECTIONS } from '@/lib/report/compose/wording'
import type { EditionView } from '@/lib/report/editions/view'

export type ShownEdition = Omit<EditionView, 'model'>

/** Not by the edition's id, so that the one which replaces a discarded edition finds the wording. */
export function nameDraft({ noticeId, runId, sequence }: ShownEdition): string {
  return `edition.${noticeId ?? runId}.${sequence}`
}

/** Those that were saved, or else what the findings leave to be done. */
export function listShownSteps({ wording, suggestedSteps }: ShownEdition): NextStep[] {
  if (wording.steps.length > 0 || wording.nextSteps || wording.omit.includes('nextSteps'))
    return wording.steps
  return suggestedSteps.map((action) => ({ action, owner: null, due: null }))
}

/** How many steps have a field among these, which are named as `steps.0.owner`. */
export function countSteps(names: string[]): number {
  return Math.max(0, ...names.map((name) => Number(/^steps\.(\d+)\./.exec(name)?.[1] ?? -1) + 1))
}

/** What is no number goes on as text, for the server to refuse. */
function readNumber(typed = ''): number | string {
  const text = typed.normalize('NFKC').trim()
  return /^\d+$/.test(text) ? Number(text) : text
}

/** What the form's fields mean. A suggestion that nobody took up is not saved, so that it goes on following the findings. */
export function readWordingForm(values: FormValues, suggested: string[]): object {
  const steps: NextStep[] = []
  for (let at = 0; at < countSteps(Object.keys(values)); at += 1) {
    const [action, owner, due] = ['action', 'owner', 'due'].map((key) => values[`steps.${at}.${key}`]?.trim())
    const above = steps.at(-1)
    if (action) steps.push({ action, owner: owner || above?.owner || null, due: due || above?.due || null })
  }
  const isUntouched = steps.every(({ action, owner, due }) => !owner && !due && suggested.includes(action))
  const { kind, language, recipient, scope, summary, nextSteps, followUpBy, secrecy, secrecyTerm, urgency } =
    values
  return {
    ...{ kind, language, recipient, scope, summary, nextSteps, followUpBy, secrecy, secrecyTerm, urgency },
    steps: isUntouched ? [] : steps,
    copyNumber: readNumber(values.copyNumber),
    omit: OPTIONAL_SECTIONS.filter((section) => values[`omit.${section}`]),
    listCleared: Boolean(values.listCleared),
  }
}
