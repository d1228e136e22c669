import type { Phrase } from '@/lib/base/language'
import { contradictions } from '@/lib/triage/rules/claims/contradictions'
import { statementsOf } from '@/lib/triage/rules/claims/statements'
import { assess } from '@/lib/triage/rules/verdict/assess'
import type { Gate } from '@/lib/workflow/gate-result'
import { findOpening, type ReportSubject } from './report-text'
import { sampleReport } from './samples'
import { GATE_HEADINGS } from './vocabulary'

/** Before the cut-off time come the titles of the notice and the flaw, which are other people's words. */
const CONCLUSION = /(?:截至\d{4}年|As of \d)[\s\S]*/

const NO_LEVEL: Phrase = {
  en: 'The report does not open with the verdict’s risk level.',
  zh: '报告开头未写明研判的风险等级。',
}

export const SUMMARY_GATE: Gate<ReportSubject> = {
  ...GATE_HEADINGS.summary,
  check({ triage, model }) {
    // A later edition goes on to say what the findings used to be, which is no summary of them.
    const printed = findOpening(model).flatMap((text) => CONCLUSION.exec(text) ?? [])[0] ?? ''
    const summaries = [printed, triage.report?.summary ?? ''].filter((text) => text.trim())
    const { level } = assess(triage).verdict
    const failures = [
      ...(statementsOf(printed).some(({ claim }) => claim === level) ? [] : [NO_LEVEL]),
      ...summaries.flatMap((text) => contradictions(text, triage)),
    ]
    return {
      checked: summaries.length,
      failures: [...new Map(failures.map((each) => [each.en, each])).values()],
    }
  },
  good: () => sampleReport(),
  bad: () => sampleReport((text) => text.replace('仍有主机待升级', '我单位不受该漏洞影响')),
}
