import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { storedQuestion } from '@/lib/engine/questions/store'
import type { Question } from '@/lib/platform/db/generated/client'
import type { FindingQuestion, Topic } from '@/lib/triage/rules/case'
import { namesScope } from '@/lib/triage/rules/claims/checked'
import { listAnswers } from '@/lib/triage/rules/verdict/conflicts'
import { describeRisk } from '@/lib/triage/rules/wording/conflicts'
import type { Form, FormField } from '@/lib/workflow/form'
import { hostAnswer } from './questions'

// A risk that somebody reported goes only by a person's explicit word, with a reason.

/** The topic whose risk `next` takes back. "Now fixed" is progress, unless the part denies having had the flaw. */
export function findWithdrawnRisk(
  form: Form,
  earlier: JsonObject,
  next: JsonObject,
  deniesAssets: boolean,
): Topic | null {
  const [{ topic, finding: was }, { finding: now }] = [hostAnswer(form, earlier), hostAnswer(form, next)]
  const isWithdrawn =
    topic === 'remediation'
      ? was === 'no' && (now === 'unknown' || (now === 'yes' && deniesAssets))
      : was === 'yes' && now !== 'yes'
  return isWithdrawn ? topic : null
}

/** The fields that can hold a reason, the one to ask for first. */
export function listReasonFields({ fields }: Form): FormField[] {
  const texts = fields.filter(({ type }) => type === 'text')
  const meant = ['notes', 'justification'].flatMap((key) => texts.filter((field) => field.key === key))
  return meant.length > 0 ? meant : texts
}

/** Words that came with the earlier answer are no reason to take it back. */
export function requireReason(questions: FindingQuestion[], question: Question, values: JsonObject): void {
  const [form, earlier] = [
    storedQuestion.form.read(question.formJson),
    storedQuestion.values.read(question.valuesJson),
  ]
  const deniesAssets = listAnswers({ questions }).some(
    ({ topic, finding }) => topic === 'asset' && finding === 'no',
  )
  const topic = earlier && findWithdrawnRisk(form, earlier, values, deniesAssets)
  const fields = listReasonFields(form)
  const isGiven = ({ key }: FormField): boolean =>
    values[key] !== earlier?.[key] && namesScope(values[key] as string | undefined)
  if (!topic || !fields[0] || fields.some(isGiven)) return
  const [risk, { label }] = [describeRisk(topic), fields[0]]
  throw new AppError('reason-needed', {
    en: `The answer was not saved. It takes back the report that ${risk.en}. Say why under “${label.en}”.`,
    zh: `回答未保存。此更正撤回了“${risk.zh}”的报告，请在“${label.zh}”中写明理由。`,
  })
}
