import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { PinnedSearch, Topic } from '@/lib/triage/rules/case'
import { namesScope } from '@/lib/triage/rules/claims/checked'
import { findJustifyingField } from '@/lib/triage/rules/searches/justifying-field'
import { findHitsAgainst, type SearchedPart } from '@/lib/triage/rules/searches/objections'
import { describeHits } from '@/lib/triage/rules/wording/searches'
import type { Form } from '@/lib/workflow/form'
import { hostAnswer } from './questions'

/** The searches whose hits this answer says "no" to. */
export function findDeniedHits(
  part: SearchedPart,
  form: Form,
  values: JsonObject,
  alsoAnswered?: Topic[],
): PinnedSearch[] {
  const { topic, finding } = hostAnswer(form, values)
  return topic && finding === 'no' ? findHitsAgainst(part, topic, alsoAnswered) : []
}

interface Circumstances {
  /** The answer that this one replaces. Its words do not account for hits that came after it. */
  earlier?: { values: JsonObject | null; at: Date | null }
  /** It was written elsewhere or before, by someone who had not seen the hits. */
  isUnseen?: boolean
}

/** A "no" against hits is stored only with a justification. */
export function requireJustification(
  part: SearchedPart,
  form: Form,
  values: JsonObject,
  { earlier, isUnseen }: Circumstances = {},
): void {
  const [denied, field] = [findDeniedHits(part, form, values), findJustifyingField(form)]
  if (denied.length === 0) return
  const given = field && (values[field.key] as string | undefined)
  const isStale =
    field &&
    given === earlier?.values?.[field.key] &&
    denied.some(({ foundAt }) => foundAt > (earlier?.at?.toISOString() ?? ''))
  if (namesScope(given) && !isStale && !isUnseen) return
  const hits = describeHits(denied)
  const remedy = field
    ? {
        en: `To answer “no” all the same, account for that under “${field.label.en}”.`,
        zh: `如仍答“否”，请针对这些记录在“${field.label.zh}”中写明理由。`,
      }
    : { en: 'To answer “no”, first withdraw the search.', zh: '如仍答“否”，请先撤回该次检索。' }
  throw new AppError('justification-needed', {
    en: `The answer was not saved. ${hits.en}. ${remedy.en}`,
    zh: `回答未保存。${hits.zh}。${remedy.zh}`,
  })
}
