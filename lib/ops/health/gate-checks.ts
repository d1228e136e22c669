import { LANGUAGES, type Phrase } from '@/lib/base/language'
import { composeReport } from '@/lib/report/compose/report'
import { REPORT_GATES } from '@/lib/report/gates/registry'
import { SAMPLE_TIME, sampleReport } from '@/lib/report/gates/samples'
import { BLANK_LETTERHEAD } from '@/lib/triage/rules/letterhead'
import { type Findings, type Gate, type GateResult, runGate } from '@/lib/workflow/gate-result'
import type { Check } from './check'

const GOOD = { en: 'On its known-good sample', zh: '对已知合格的样本' }
const BAD = { en: 'On its known-bad sample', zh: '对已知不合格的样本' }

export function gateCheck(gate: Gate): Check {
  return {
    id: `gate:${gate.id}`,
    title: gate.title,
    group: 'gates',
    needsDatabase: false,
    async prove() {
      const [good, bad] = [await runGate(gate, () => gate.good()), await runGate(gate, () => gate.bad())]
      return findingsOf([
        { where: GOOD, result: good, right: good.verdict === 'green' },
        // Red for having checked nothing is not catching the flaw.
        { where: BAD, result: bad, right: bad.verdict === 'red' && bad.checked > 0 },
      ])
    },
  }
}

/** The samples are written by hand, so they would not show that the gates and the composer have drifted apart. */
export const REPORT_CHECK: Check = {
  id: 'report',
  title: { en: 'A freshly written report passes the gates', zh: '新生成的报告能通过各项门禁' },
  group: 'gates',
  needsDatabase: false,
  async prove() {
    const { renderDocx } = await import('@/lib/report/document/render')
    const sample = sampleReport()
    const trials: Trial[] = []
    for (const language of LANGUAGES) {
      const { model } = composeReport({
        ...sample,
        letterhead: BLANK_LETTERHEAD,
        language,
        asOf: SAMPLE_TIME,
      })
      const report = { ...sample, model, bytes: await renderDocx(model) }
      for (const gate of REPORT_GATES as Gate[]) {
        const result = await runGate(gate, () => report)
        const where = {
          en: `On the ${language} report, for ${gate.id},`,
          zh: `对 ${language} 报告，${gate.id} `,
        }
        trials.push({ where, result, right: result.verdict === 'green' })
      }
    }
    return findingsOf(trials)
  },
}

interface Trial {
  where: Phrase
  result: GateResult
  right: boolean
}

function findingsOf(trials: Trial[]): Findings {
  const wrong = trials.filter(({ right }) => !right)
  return {
    checked: trials.length,
    failures: wrong.filter(({ result }) => result.verdict !== 'fault').map(describe),
    faults: wrong.filter(({ result }) => result.verdict === 'fault').map(describe),
  }
}

function describe({ where, result: { verdict, failures } }: Trial): Phrase {
  return {
    en: [`${where.en} the verdict was ${verdict}.`, ...failures.map(({ en }) => en)].join(' '),
    zh: [`${where.zh}给出的结果为 ${verdict}。`, ...failures.map(({ zh }) => zh)].join(''),
  }
}
