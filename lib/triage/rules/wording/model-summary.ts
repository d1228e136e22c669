import type { Language, Phrase } from '@/lib/base/language'
import type { TriageCase } from '../case'
import { allHosts } from '../units'
import { assess } from '../verdict/assess'
import { countHosts } from './host-counts'
import { openItems } from './open-items'

export const MODEL_WRITTEN: Phrase = {
  en: 'Model-written summary (for reference; not part of the verdict)',
  zh: '模型撰写的摘要（仅供参考，不作为研判依据）',
}

/** What a summary rests on. Once this changes, the summary no longer describes the triage. */
export function summaryBasis(triage: TriageCase): string {
  const { facts, verdict } = assess(triage)
  return JSON.stringify([facts, verdict, countHosts(allHosts(triage)), openItems(triage).length])
}

/** The model's text, while it still holds. */
export function currentModelSummary(
  triage: TriageCase,
): { text: string; model: string; language: Language } | null {
  const summary = triage.modelSummary
  return summary && 'text' in summary && summary.basis === summaryBasis(triage) ? summary : null
}

export function modelSummaryWarnings(triage: TriageCase): { code: string; phrase: Phrase }[] {
  const summary = triage.modelSummary
  if (!summary || currentModelSummary(triage)) return []
  const reason =
    'failure' in summary
      ? summary.failure
      : { en: 'The findings have changed since it was written.', zh: '其撰写之后，排查情况已有变化。' }
  const phrase = {
    en: `The plain summary is used, not a model-written one. ${reason.en}`,
    zh: `未采用模型撰写的摘要，已使用常规摘要。${reason.zh}`,
  }
  return [{ code: 'model-summary-not-used', phrase }]
}
