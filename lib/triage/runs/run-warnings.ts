import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { sentences } from '@/lib/base/text'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import type { TriageCase } from '@/lib/triage/rules/case'
import { modelSummaryWarnings } from '@/lib/triage/rules/wording/model-summary'
import { conflictWarnings, intelligenceWarnings, subjectWarnings } from '@/lib/triage/rules/wording/warnings'
import { storedNews } from '@/lib/triage/watch/columns'

export interface RunWarning {
  code: string
  message: string
  messageI18n: Phrase
}

export const OUTPUT_OUTDATED = makeWarning('output-outdated', {
  en: 'The findings have changed since the run ended, and some of its steps cannot follow. What they put in its output is withheld (null): go by the verdict.',
  zh: '运行结束后排查情况已有变化，部分步骤无法随之更新。这些步骤的输出已置空（null），请以研判结论为准。',
})

export const FLAGGED = 'flagged'

/** The verdict does not take in what the watch has found until somebody acts on it. */
export function warnOfFlag(newsJson: string): RunWarning {
  const lead = { en: 'There is news on this triage.', zh: '本次排查有新情况。' }
  return makeWarning(FLAGGED, sentences(lead, ...(storedNews.readOrSkip(newsJson)?.lines ?? [])))
}

function makeWarning(code: string, phrase: Phrase): RunWarning {
  return { code, message: phrase.en, messageI18n: phrase }
}

/** What whoever follows a run should be told, although it stops nothing. */
export function runWarnings(
  workflowId: string,
  { text }: JsonObject,
  triage: TriageCase | null,
): RunWarning[] {
  // A run that is waiting for its id to be chosen has no triage yet.
  const isTriage = triage !== null || workflowId === VULN_TRIAGE
  return [
    ...(isTriage && typeof text === 'string' ? subjectWarnings(text) : []),
    ...(triage
      ? [...conflictWarnings(triage), ...intelligenceWarnings(triage), ...modelSummaryWarnings(triage)]
      : []),
  ].map(({ code, phrase }) => makeWarning(code, phrase))
}
