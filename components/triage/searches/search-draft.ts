import type { Draft } from '@/components/workflow/question/draft'
import type { Language, Phrase } from '@/lib/base/language'
import type { SearchView } from '@/lib/triage/cases/search-view'
import { findJustifyingField } from '@/lib/triage/rules/searches/justifying-field'
import { isSearchTopic } from '@/lib/triage/rules/searches/objections'
import type { SearchProposal } from '@/lib/triage/rules/searches/proposal'
import type { Form } from '@/lib/workflow/form'

// What a part's searches do to the form of a question.

const WHY_NO: Phrase = {
  en: 'The searches have hits. Say why the answer is “no” all the same; the report prints it.',
  zh: '检索有命中记录，请写明仍答“否”的理由，理由将写入报告。',
}

export function findProposal(view: SearchView | undefined, { topic }: Form): SearchProposal | undefined {
  return isSearchTopic(topic) ? view?.proposals[topic] : undefined
}

/** "What was examined", which follows the searches until the person writes there. */
export function fillFromSearches(view: SearchView | undefined, form: Form, language: Language): Draft {
  const checked = findProposal(view, form)?.checked
  return checked ? { checked: checked[language] } : {}
}

/** Against hits a "no" needs its justification. Without any, the field for it would only be in the way. */
export function adaptToSearches(view: SearchView | undefined, form: Form): Form {
  const [field, finding] = [findJustifyingField(form), form.fields.find(({ type }) => type === 'finding')]
  if (!field || !finding) return form
  if (view?.contested.some((topic) => topic === form.topic)) {
    const needed = { ...field, hint: WHY_NO, requiredWhen: { key: finding.key, equals: 'no' } }
    return { ...form, fields: form.fields.map((each) => (each === field ? needed : each)) }
  }
  const isIdle =
    isSearchTopic(form.topic) && field.key === 'justification' && !field.required && !field.requiredWhen
  return isIdle ? { ...form, fields: form.fields.filter((each) => each !== field) } : form
}
