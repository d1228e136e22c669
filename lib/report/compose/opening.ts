import type { Language, Phrase } from '@/lib/base/language'
import { join, numbered, quoted, say, sentences, stop, typed } from '@/lib/base/text'
import type { Notice } from '@/lib/triage/rules/case'
import { currentModelSummary, MODEL_WRITTEN } from '@/lib/triage/rules/model-summary'
import { partsOf } from '@/lib/triage/rules/units'
import { citedName } from '@/lib/triage/rules/wording/name'
import { conclusion } from '@/lib/triage/rules/wording/summary'
import type { Context, Section } from './context'

/** The basis, then the computed conclusion. An analyst's summary, or else a model's, follows it and never replaces it. */
export function opening({ triage, self, timeZone, asOf }: Context, language: Language): Phrase {
  const written = currentModelSummary(triage)
  const name = citedName(triage)
  const answered = partsOf(triage).some((part) =>
    part.triage.questions.some(({ answer }) => answer !== null && answer.finding !== 'unknown'),
  )
  const action = answered
    ? say(`${self.zh}对${name.zh}开展了排查`, `${self.en} have checked our systems for ${name.en}`)
    : say(`${self.zh}已启动对${name.zh}的排查`, `${self.en} have begun checking our systems for ${name.en}`)
  return sentences(
    stop(join([basis(triage.notice), action], '，', ', ')),
    conclusion(triage, timeZone, asOf),
    quoted(say('分析人员意见', "The analyst's summary"), triage.report?.summary) ??
      (written?.language === language && quoted(MODEL_WRITTEN, written.text)),
    say('现将有关情况报告如下。', 'Our report follows.'),
  )
}

export function basis(notice: Notice): Phrase | null {
  const [issuer, number] = [typed(notice.issuer), typed(notice.number)]
  const title = typed(notice.title)?.replace(/^《([^《》]*)》$/, '$1')
  if (!title && !issuer && !number) return null
  // A title inside a title takes single marks.
  const document = title
    ? say(`《${title.replaceAll('《', '〈').replaceAll('》', '〉')}》`, `the notice “${title}”`)
    : say(`${issuer ?? '有关'}通知`, `the notice${issuer ? ` from ${issuer}` : ''}`)
  return say(
    `根据${document.zh}${number ? `（${number}）` : ''}要求`,
    `as required by ${document.en}${number ? ` (${number})` : ''}`,
  )
}

export function completeness({ open, verdict, conflicts }: Context): Section | null {
  if (open.length === 0) return null
  const list = join(numbered(open), '；', '; ')
  const points = open.length === 1 ? 'point has' : `${open.length} points have`
  const effect =
    verdict.level === verdict.bestCase && conflicts.length === 0
      ? say('上述事项的核实结果不改变风险等级', 'the risk level stands whatever the outcome')
      : say('本报告暂按最不利情形评估风险', 'this report rates the risk on the worst case for now')
  const noIncident = say('不表示已发生安全事件', 'which does not mean that an incident has occurred')
  const provisional = verdict.level !== verdict.bestCase
  const text = sentences(
    say(
      `以下${open.length}项尚未核实：${list.zh}。`,
      `The following ${points} not been verified: ${list.en}.`,
    ),
    stop(join([effect, provisional && !verdict.incident && noIncident], '，', ', ')),
  )
  return { heading: say('报告完整性提示', 'Completeness notice'), passages: [{ text }] }
}
