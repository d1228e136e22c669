import type { Phrase } from '@/lib/base/language'
import { linesOf, present } from '@/lib/base/text'
import { assessFlaws, type Flaw, summarizeFlaw, UNKNOWN_FACTS } from '@/lib/report/compose/flaws'
import { findContradictions, listNames } from '@/lib/triage/rules/claims/contradictions'
import { statementsOf } from '@/lib/triage/rules/claims/statements'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { worstFacts } from '@/lib/triage/rules/verdict/facts'
import type { Gate } from '@/lib/workflow/gate-result'
import { findOpening, type ReportSubject } from './report-text'
import { sampleReport } from './samples'
import { GATE_HEADINGS } from './vocabulary'

/** Before the cut-off time come the titles of the notice and the flaw, which are other people's words. */
const CONCLUSION = /(?:截至\d{4}年|[Aa]s of \d)[\s\S]*/

const NIL = /不受[^。]*影响|not affected by/

const NO_LEVEL: Phrase = {
  en: 'The report does not open with the verdict’s risk level.',
  zh: '报告开头未写明研判的风险等级。',
}

export const SUMMARY_GATE: Gate<ReportSubject> = {
  ...GATE_HEADINGS.summary,
  check(subject) {
    const { items, wording, model } = subject
    // A later edition goes on to say what the findings used to be, which is no summary of them.
    const opening = findOpening(model).flatMap((text) => CONCLUSION.exec(text) ?? [])[0] ?? ''
    const summaries = [opening, wording?.summary ?? ''].filter((text) => text.trim())
    const flaws = items.map(summarizeFlaw)
    const { level, status } = assessFlaws(flaws)
    // A nil report needs no level: it says that nothing is affected.
    const isStated =
      statementsOf(opening).some(({ claim }) => claim === level) ||
      (status === 'not_affected' && NIL.test(opening))
    const failures = [
      ...(isStated ? [] : [NO_LEVEL]),
      ...summaries.flatMap((text) => checkSummary(text, flaws)),
    ]
    return {
      checked: summaries.length,
      failures: [...new Map(failures.map((each) => [each.en, each])).values()],
    }
  },
  good: () => sampleReport(),
  bad: () => sampleReport((text) => text.replace('仍有主机待升级', '我单位不受该漏洞影响')),
}

/** A sentence that names some of the flaws is held against those, and any other against them all. */
function checkSummary(text: string, flaws: Flaw[]): Phrase[] {
  const names = present(flaws.map(({ triage }) => triage)).flatMap(listNames)
  const facts = new Map(flaws.map((flaw) => [flaw, flaw.triage ? assess(flaw.triage).facts : UNKNOWN_FACTS]))
  return text.split(/(?<=[。！？；\n])|(?<=[.;] )/).flatMap((sentence) => {
    const named = flaws.filter(({ shortName, ids, triage }) => {
      const products = linesOf(triage?.facts.product ?? null).map(({ zh }) => zh)
      return [shortName.zh, shortName.en, ...ids, ...products].some((name) => sentence.includes(name))
    })
    const meant = named.length > 0 ? named : flaws
    const truth = {
      verdict: assessFlaws(meant),
      facts: worstFacts(meant.map((flaw) => facts.get(flaw) ?? UNKNOWN_FACTS)),
    }
    return findContradictions(sentence, truth, names)
  })
}
