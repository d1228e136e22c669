import { groupBy } from '@/lib/base/groups'
import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import {
  COMMA,
  closed,
  distinct,
  fold,
  join,
  present,
  quoted,
  SEMICOLON,
  sentences,
  stop,
  typed,
} from '@/lib/base/text'
import type { Notice } from '@/lib/triage/rules/case'
import { comparisonGaps, countWithoutLibraries } from '@/lib/triage/rules/wording/comparison'
import { describeMoment } from '@/lib/triage/rules/wording/dates'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { currentModelSummary, MODEL_WRITTEN } from '@/lib/triage/rules/wording/model-summary'
import { describeLevel } from '@/lib/triage/rules/wording/summary'
import { describeTakenOff, unitCount } from '@/lib/triage/rules/wording/units'
import type { Context } from './context'
import { chain, describePlaces, describeRepairCounts, describeSpread, flawCount } from './counts'
import { nameGroup } from './flaws'
import { listPlaces, tallyHosts, uncountedParts } from './survey'

/** The basis, then the computed conclusion. A person's summary, or else a model's, follows it and never replaces it. */
export function writeOpening(context: Context, language: Language): Phrase {
  const { flaws, wording } = context
  const triages = present(flaws.map(({ triage }) => triage))
  const written = flaws.length === 1 && triages[0] ? currentModelSummary(triages[0]) : null
  const shallow = Math.max(0, ...triages.map(({ comparison }) => countWithoutLibraries(comparison)))
  return sentences(
    describeAction(context),
    conclude(context),
    shallow > 0 &&
      !wording.omit.includes('work') && {
        en: `Comparison could not rule out ${hostCount(shallow).en} for which the inventory lists no libraries.`,
        zh: `此外，${hostCount(shallow).zh}的台账未登记内含组件，无法通过比对排除。`,
      },
    describeUnasked(context),
    wording.omit.includes('work') && describeLimits(context),
    describeTakenOff(triages),
    describeDropped(context),
    closed(wording.summary) ?? (written?.language === language && quoted(MODEL_WRITTEN, written.text)),
  )
}

function describeAction(context: Context): Phrase {
  const { notice, self, parts, replies } = context
  const subject = nameFlaws(context)
  const begun = !parts.some(({ triage }) =>
    triage.questions.some(({ answer }) => answer && answer.finding !== 'unknown'),
  )
  const units = unitCount(replies.size)
  const who =
    replies.size > 0
      ? { en: `we and ${units.en}`, zh: `${self.zh}${begun ? '已' : ''}组织本级及${units.zh}` }
      : null
  const action = begun
    ? { en: `have begun checking for ${subject.en}`, zh: `${who ? '' : '已'}启动对${subject.zh}的排查` }
    : { en: `have checked for ${subject.en}`, zh: `对${subject.zh}开展了排查` }
  return stop(join([citeNotice(notice), sentences(who ?? self, action)], COMMA))
}

export function nameFlaws({ flaws, dropped }: Context): Phrase {
  const [first] = flaws
  const { en, zh } = flawCount(flaws.length)
  return first && flaws.length === 1
    ? first.name
    : { en: `the ${en} in the notice`, zh: `通知${dropped.length > 0 ? '中的' : '所列'}${zh}` }
}

/** A unit that was sent only some of the flaws has not been cleared of the others. */
function describeUnasked({ flaws, parts, replies }: Context): Phrase | null {
  const gaps = flaws.flatMap((flaw) => {
    const asked = new Set([
      ...parts.flatMap((part) => (part.flaw === flaw ? part.place : [])),
      ...(flaw.triage?.removedUnits ?? []).map(({ name }) => fold(name)),
    ])
    const places = [...replies.keys()].filter((name) => !asked.has(name))
    return flaw.stopped || places.length === 0 ? [] : { flaw, places }
  })
  const told = [...groupBy(gaps, ({ places }) => places.join('\n')).values()].map((same) => {
    const [which, who] = [nameGroup(same.map(({ flaw }) => flaw)), describePlaces(same[0]?.places ?? [], 3)]
    return stop({
      en: `${which.en} did not go to ${who.en}, for which nothing was verified`,
      zh: `${which.zh}未下发${who.zh}排查，相关情况尚未核实`,
    })
  })
  return told.length > 0 ? sentences(...told) : null
}

/** What bounds the conclusion stays when the account of the work is left out. */
function describeLimits({ flaws, wording }: Context): Phrase | null {
  const gaps = flaws.flatMap(({ triage }) => (triage?.comparison ? comparisonGaps(triage.comparison) : []))
  const told = present([quoted({ en: 'Scope', zh: '排查范围' }, wording.scope), ...distinct(gaps)])
  return told.length > 0 ? sentences(...told) : null
}

/** Leaving a flaw out must not read as clearing it. */
export function describeDropped({ dropped }: Context): Phrase | null {
  const told = dropped.map(({ label, reason }) =>
    sentences(
      {
        en: `${fold(label)} was taken off the triage, and this report does not cover it.`,
        zh: `${fold(label)}已移出排查，不在本报告结论之内。`,
      },
      quoted({ en: 'Reason', zh: '理由' }, reason),
    ),
  )
  return told.length > 0 ? sentences(...told) : null
}

export function citeNotice(notice: Notice): Phrase | null {
  const [issuer, number] = [typed(notice.issuer), typed(notice.number)]
  const title = bareTitle(notice)
  if (!title && !issuer && !number) return null
  const document = title
    ? { en: `the notice “${title}”`, zh: markTitle(title) }
    : { en: `the notice${issuer ? ` from ${issuer}` : ''}`, zh: `${issuer ?? '有关'}通知` }
  return {
    en: `as required by ${document.en}${number ? ` (${number})` : ''}`,
    zh: `根据${document.zh}${number ? `（${number}）` : ''}要求`,
  }
}

export function bareTitle({ title }: Pick<Notice, 'title'>): string | undefined {
  return typed(title)?.replace(/^《([^《》]*)》$/, '$1')
}

/** A title inside a title takes single marks. */
export function markTitle(title: string): string {
  return `《${title.replaceAll('《', '〈').replaceAll('》', '〉')}》`
}

export function describeCutOff({ asOf, timeZone }: Context): Phrase {
  const { en, zh } = describeMoment(asOf, timeZone)
  return { en: `as of ${en}`, zh: `截至${zh}` }
}

function conclude(context: Context): Phrase {
  const { parts, rows, verdict } = context
  const { hit, unknown } = tallyHosts(rows)
  const doubtful = hostCount(unknown)
  const findings = join(
    [
      ...describeReach(context),
      parts.some(({ facts }) => facts.attacked === 'yes') && {
        en: 'traces of attack were found',
        zh: '已发现攻击痕迹',
      },
      unknown > 0 && {
        en: `the status of ${doubtful.en} is unknown`,
        zh: `${hit > 0 ? '另' : ''}有${doubtful.zh}状态不明`,
      },
      describeLevel(verdict),
    ],
    SEMICOLON,
  )
  const [cutOff, replied] = [describeCutOff(context), describeReplies(context)]
  return replied
    ? sentences(stop(join([cutOff, replied], COMMA)), stop(findings))
    : stop(join([cutOff, findings], COMMA))
}

function describeReplies({ replies }: Context): Phrase | null {
  if (replies.size === 0) return null
  const count = (state: string): number => [...replies.values()].filter((each) => each === state).length
  const [silent, partial] = [count('silent'), count('partial')]
  const replied = unitCount(replies.size - silent)
  if (silent === replies.size) return { en: 'no unit has replied yet', zh: '各单位均尚未反馈' }
  return chain(
    {
      en: `${replied.en} had replied`,
      zh: `${replied.zh}${silent === 0 && replies.size > 1 ? '均' : ''}已反馈`,
    },
    partial > 0 && { en: ` (${partial} in part)`, zh: `（其中${partial}个部分反馈）` },
    silent > 0 && { en: ` and ${silent} had not`, zh: `，${silent}个尚未反馈` },
  )
}

function describeReach(context: Context): Phrase[] {
  const { flaws, parts, rows, replies, verdict } = context
  if (verdict.status === 'not_affected')
    return [{ en: 'the assets in scope are confirmed not affected', zh: '确认排查范围内的资产不受影响' }]
  if (!parts.some(({ facts }) => facts.affected === 'yes')) return describeDoubt(context)
  const tally = tallyHosts(rows)
  const uncounted = listPlaces(uncountedParts(parts))
  const where = replies.size > 0 ? describePlaces(uncounted) : verbatim('')
  const { en, zh } = describeSpread(rows)
  const many = flaws.length > 1 && flawCount(flaws.filter(({ counts }) => counts.hit > 0).length)
  const counted = many
    ? {
        en: `${en} ${tally.hit === 1 ? 'is' : 'are'} confirmed affected by ${many.en}`,
        zh: `已确认${many.zh}涉及${zh}`,
      }
    : { en: `${en} ${tally.hit === 1 ? 'is' : 'are'} confirmed affected`, zh: `确认${zh}受影响` }
  const outside = { en: 'exposed to the internet or a shared network', zh: '暴露于互联网或共用网络' }
  const repairs = describeRepairs(context)
  const isAllExposed = tally.exposed > 0 && tally.exposed === tally.hit && !repairs && !many
  const exposed =
    tally.exposed > 0
      ? tally.hit === 1
        ? { en: 'it', zh: '该主机' }
        : { en: `${tally.exposed} of them`, zh: `受影响主机中有${tally.exposed}台` }
      : { en: 'a host', zh: '有主机' }
  return present([
    tally.hit > 0 &&
      (isAllExposed ? join([counted, outside], { en: ' and ', zh: '且' }) : join([counted, repairs], COMMA)),
    uncounted.length > 0 && {
      en: `${tally.hit > 0 ? 'further ' : ''}assets${where.en && ` of ${where.en}`} are confirmed affected (the number of hosts is not recorded)`,
      zh: `${tally.hit > 0 ? '另' : ''}确认${where.zh}有资产受影响（主机数量未登记）`,
    },
    tally.hit === 0 && verdict.status === 'fixed' && { en: 'all are fixed', zh: '已全部修复' },
    !isAllExposed &&
      parts.some(({ facts }) => facts.exposed === 'yes') && {
        en: `${exposed.en} ${tally.exposed > 1 ? 'are or were' : 'is or was'} ${outside.en}`,
        zh: `${exposed.zh}${tally.fixed + tally.mitigated > 0 ? '现在或曾经' : ''}${outside.zh}`,
      },
  ])
}

/** While nobody has spoken of repairs, the completeness notice does. */
function describeRepairs({ parts, rows }: Context): Phrase | null {
  const tally = tallyHosts(rows)
  if (tally.unverified === tally.hit) return null
  const counts = describeRepairCounts(tally)
  if (tally.fixed < tally.hit) {
    const isSplit = tally.fixed + tally.unverified > 0
    return { en: counts.en, zh: `${isSplit ? '其中' : ''}${counts.zh}` }
  }
  const isBorneOut = parts.every((part) => part.counts.hit === 0 || part.facts.remediation === 'fixed')
  return isBorneOut
    ? counts
    : {
        en: 'with a fix on record, though it has not been verified whether the work is complete',
        zh: '已登记修复，整改是否完成尚未核实',
      }
}

function describeDoubt({ flaws, parts, replies }: Context): Phrase[] {
  const open = flaws.filter(({ verdict }) => verdict.status === 'under_investigation')
  const count = flawCount(open.length)
  const what =
    flaws.length === 1
      ? { en: '', zh: '该漏洞' }
      : open.length === flaws.length
        ? { en: '', zh: '上述漏洞' }
        : { en: ` by ${count.en}`, zh: `其中${count.zh}` }
  const places = listPlaces(parts.filter(({ facts }) => facts.affected === 'unknown'))
  const isSome = places.length > 0 && places.length <= replies.size && !open.some(({ stopped }) => stopped)
  const who = isSome ? describePlaces(places) : verbatim('')
  const clear = listPlaces(
    [...groupBy(parts, ({ place }) => place)].flatMap(([place, own]) =>
      own.length === flaws.length && !places.includes(place) ? { place } : [],
    ),
  )
  return present([
    isSome &&
      clear.length > 0 &&
      sentences(describePlaces(clear), { en: 'ran no affected version', zh: '未使用受影响版本' }),
    {
      en: `it has not been verified whether any asset${who.en && ` of ${who.en}`} is affected${what.en}`,
      zh: `${who.zh}是否受${what.zh}影响尚未核实`,
    },
  ])
}
