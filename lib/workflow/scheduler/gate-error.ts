import type { Language } from '@/lib/base/language'
import type { GateResult } from '../gate-result'
import type { Vertex } from '../graph'
import { type StepError, stepError } from './step'

const QUOTED_FAILURES = 5

/** A gate that is not green goes on only along an edge labelled with its verdict. */
export function gateRefusal({ outgoing }: Vertex, result: GateResult): StepError | null {
  const goesOn = result.verdict === 'green' || outgoing.some(({ edge }) => edge.label === result.verdict)
  return goesOn ? null : gateError(result)
}

export function gateError({ title, verdict, failures }: GateResult): StepError {
  const quoted = (language: Language): string =>
    failures
      .slice(0, QUOTED_FAILURES)
      .map((failure) => `\n${failure[language]}`)
      .join('')
  const more = failures.length - QUOTED_FAILURES
  const { en, zh } =
    verdict === 'red' ? { en: 'is red', zh: '未通过' } : { en: 'could not run', zh: '无法执行' }
  return stepError(verdict === 'red' ? 'gate-red' : 'gate-fault', {
    en: `The gate “${title.en}” ${en}.${quoted('en')}${more > 0 ? `\nThe run’s gates list ${more} more.` : ''}`,
    zh: `门禁“${title.zh}”${zh}。${quoted('zh')}${more > 0 ? `\n另有 ${more} 项，见本次运行的门禁列表。` : ''}`,
  })
}
