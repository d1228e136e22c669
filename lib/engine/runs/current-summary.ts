import { isLanguage } from '@/lib/base/language'
import type { StoredCase } from '@/lib/triage/cases/load-case'
import { summarize } from '@/lib/triage/rules/wording/summary'
import type { Run, RunQuestion } from './get-run'

/** Units, corrections and hosts go on after a summary was suggested, and it must not clear what they reopen. */
export function withCurrentSummary(
  question: RunQuestion,
  triage: StoredCase,
  { input }: Pick<Run, 'input'>,
  timeZone: string,
): RunQuestion {
  if (!triage.units?.length && (triage.changedAt ?? '') <= (question.askedAt ?? '')) return question
  const language = isLanguage(input.lang) ? input.lang : 'zh'
  const suggestion = summarize(triage, { language, timeZone, asOf: new Date().toISOString() })
  const fields = question.form.fields.map((field) =>
    field.key === 'summary' && field.suggestion !== null ? { ...field, suggestion } : field,
  )
  return { ...question, form: { ...question.form, fields } }
}
