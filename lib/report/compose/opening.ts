import type { Language, Phrase } from '@/lib/base/language'
import { COMMA, join, numbered, quoted, SEMICOLON, sentences, stop, typed } from '@/lib/base/text'
import type { Notice, TriageCase } from '@/lib/triage/rules/case'
import { listParts } from '@/lib/triage/rules/units'
import { currentModelSummary, MODEL_WRITTEN } from '@/lib/triage/rules/wording/model-summary'
import { citedName } from '@/lib/triage/rules/wording/name'
import { conclusion } from '@/lib/triage/rules/wording/summary'
import type { Context, Section } from './context'

/** The basis, then the computed conclusion. An analyst's summary, or else a model's, follows it and never replaces it. */
export function writeOpening({ triage, self, timeZone, asOf }: Context, language: Language): Phrase {
  const written = currentModelSummary(triage)
  const answered = listParts(triage).some((part) =>
    part.triage.questions.some(({ answer }) => answer !== null && answer.finding !== 'unknown'),
  )
  return sentences(
    describeAction(triage.notice, self, citedName(triage), answered),
    conclusion(triage, timeZone, asOf),
    quoteAnalyst(triage) ?? (written?.language === language && quoted(MODEL_WRITTEN, written.text)),
  )
}

export function quoteAnalyst({ report }: TriageCase): Phrase | null {
  return quoted({ en: "The analyst's summary", zh: '分析人员意见' }, report?.summary)
}

/** A report's first sentence: who asked, and that we have checked for `subject`, or have begun to. */
export function describeAction(notice: Notice, self: Phrase, subject: Phrase, checked: boolean): Phrase {
  const action = checked
    ? { en: `have checked our systems for ${subject.en}`, zh: `对${subject.zh}开展了排查` }
    : { en: `have begun checking our systems for ${subject.en}`, zh: `已启动对${subject.zh}的排查` }
  return stop(join([citeNotice(notice), sentences(self, action)], COMMA))
}

function citeNotice(notice: Notice): Phrase | null {
  const [issuer, number] = [typed(notice.issuer), typed(notice.number)]
  const title = typed(notice.title)?.replace(/^《([^《》]*)》$/, '$1')
  if (!title && !issuer && !number) return null
  // A title inside a title takes single marks.
  const document = title
    ? { en: `the notice “${title}”`, zh: `《${title.replaceAll('《', '〈').replaceAll('》', '〉')}》` }
    : { en: `the notice${issuer ? ` from ${issuer}` : ''}`, zh: `${issuer ?? '有关'}通知` }
  return {
    en: `as required by ${document.en}${number ? ` (${number})` : ''}`,
    zh: `根据${document.zh}${number ? `（${number}）` : ''}要求`,
  }
}

export const COMPLETENESS: Phrase = { en: 'Completeness notice', zh: '报告完整性提示' }

export function writeCompleteness({ open, verdict, conflicts }: Context): Section | null {
  if (open.length === 0) return null
  const list = join(numbered(open), SEMICOLON)
  const points = open.length === 1 ? 'point has' : `${open.length} points have`
  const provisional = verdict.level !== verdict.bestCase
  const text = sentences(
    {
      en: `The following ${points} not been verified: ${list.en}.`,
      zh: `以下${open.length}项尚未核实：${list.zh}。`,
    },
    provisional || conflicts.length > 0
      ? describeWorstCase(provisional && !verdict.incident)
      : { en: 'The risk level stands whatever the outcome.', zh: '上述事项的核实结果不改变风险等级。' },
  )
  return { heading: COMPLETENESS, passages: [{ text }] }
}

export function describeWorstCase(reassure: boolean): Phrase {
  const worst = {
    en: 'this report rates the risk on the worst case for now',
    zh: '本报告暂按最不利情形评估风险',
  }
  const noIncident = { en: 'which does not mean that an incident has occurred', zh: '不表示已发生安全事件' }
  return stop(join([worst, reassure && noIncident], COMMA))
}
