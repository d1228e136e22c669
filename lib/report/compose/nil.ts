import type { Phrase } from '@/lib/base/language'
import { COMMA, capitalise, closed, distinct, join, present, quoted, sentences, stop } from '@/lib/base/text'
import { namesScope } from '@/lib/triage/rules/claims/checked'
import { countWithoutLibraries, isOutsideRange } from '@/lib/triage/rules/wording/comparison'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { unitCount } from '@/lib/triage/rules/wording/units'
import { saysUnused } from '@/lib/triage/rules/wording/unused'
import { askedOn, particulars } from './answers'
import type { Context } from './context'
import { chain, describePlaces, namePlace } from './counts'
import { citeNotice, describeCutOff, describeDropped, nameFlaws } from './opening'
import { describeEvidence } from './searches'
import { listPlaces, type Part, tallyHosts } from './survey'
import { describeLedger } from './work'

const LONGEST_REMARKS = 28

/**
 * A nil report (零报告) is one paragraph. Where there is more to tell than "no", such as a match that a
 * person overruled, attacks that missed or a unit that was left out, the report has its sections.
 */
export function isNil({ flaws, parts, rows, replies, verdict, wording }: Context): boolean {
  const hasNoMore = ({ triage }: Part): boolean =>
    countWithoutLibraries(triage.comparison) === 0 &&
    !triage.searches?.some(({ total }) => total > 0) &&
    triage.questions.every(({ topic, answer }) => !answer || (topic !== null && answer.finding === 'no'))
  return (
    verdict.status === 'not_affected' &&
    parts.length === flaws.length * (replies.size + 1) &&
    parts.every(hasNoMore) &&
    flaws.every(({ triage }) => !triage?.removedUnits?.length) &&
    rows.every(({ host }) => isOutsideRange(host)) &&
    !wording.listCleared
  )
}

export function writeNil(context: Context): Phrase {
  const { flaws, parts, rows, replies, notice, self, wording, only } = context
  const where = describePlaces(listPlaces(parts))
  const ledger = describeLedger(context)
  const confirmed = replies.size > 0 ? '由各单位逐一确认' : '核查确认'
  // With no inventory to cite, all that there is to go by is what people said.
  const basis = ledger
    ? { en: '', zh: `经比对${ledger.zh}，并${confirmed}` }
    : { en: 'by the answers given, ', zh: `据${replies.size > 0 ? '本级及各单位' : '核查人员'}答复` }
  const id = flaws[0]?.ids[0]
  const subject =
    flaws.length > 1
      ? nameFlaws(context)
      : chain(
          { en: 'this vulnerability', zh: '该漏洞' },
          id !== undefined && { en: ` (${id})`, zh: `（${id}）` },
        )
  const { total } = tallyHosts(rows)
  const hosts = hostCount(total)
  const cutOff = describeCutOff(context)
  const isUnused = total === 0 && parts.every(saysOnlyUnused)
  // The English has fewer words than the Chinese, or it would not fit its page.
  const finding = {
    en: `${basis.en}${cutOff.en}, ${total > 0 ? `no version on the ${hosts.en} with the software is in the affected range, and ` : isUnused ? 'no such product is in use, and ' : ''}the assets in scope are not affected by ${subject.en}`,
    zh: [
      basis.zh,
      cutOff.zh,
      total > 0
        ? `部署相关软件的${hosts.zh}版本不在影响范围内，排查范围内的资产不受${subject.zh}影响`
        : `排查范围内未使用${isUnused ? '相关产品' : '受影响版本'}，不受${subject.zh}影响`,
    ].join('，'),
  }
  const part = only && { ...context, ...only }
  return sentences(
    stop(
      join(
        [
          citeNotice(notice),
          {
            en: `we ${replies.size > 0 ? `and ${unitCount(replies.size).en} ` : ''}checked our systems${ledger ? ` and ${ledger.en}` : ''}`,
            zh: `${self.zh}对${where.zh}${replies.size > 0 ? '的' : ''}信息系统开展了排查`,
          },
        ],
        COMMA,
      ),
    ),
    stop(finding),
    quoted({ en: 'Scope', zh: '排查范围' }, wording.scope),
    isUnused ? null : part ? particulars(part, askedOn(part, 'asset')) : describeRemarks(context),
    describeEvidence(context),
    describeDropped(context),
    closed(wording.summary),
  )
}

function saysOnlyUnused({ triage }: Part): boolean {
  return triage.questions.every(
    ({ answer }) => !answer || (saysUnused(answer.notes) && !answer.justification && !answer.checked),
  )
}

/** What was written beside a "no". More than a line of it is said to be on file. */
function describeRemarks({ parts }: Context): Phrase | null {
  const remarks = parts.flatMap(({ place, triage }) =>
    triage.questions
      .flatMap(({ answer }) => [answer?.justification, answer?.notes])
      .filter(namesScope)
      .map((text) => ({ place, text })),
  )
  const told = distinct(
    present(
      remarks.map(({ place, text }) => quoted(chain(namePlace(place), { en: ' notes', zh: '说明' }), text)),
    ),
  )
  if (told.length === 0) return null
  const all = sentences(...told.map(({ en, zh }) => ({ en: capitalise(en), zh })))
  const who = describePlaces(listPlaces(remarks))
  return all.zh.length <= LONGEST_REMARKS
    ? all
    : { en: `Remarks by ${who.en} are on file.`, zh: `${who.zh}的说明已存档备查。` }
}
