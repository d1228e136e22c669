import { groupBy } from '@/lib/base/groups'
import type { Language, Phrase } from '@/lib/base/language'
import { capitalise, fold, present, quoted, sentences, typed } from '@/lib/base/text'
import type { RemovedUnit } from '@/lib/triage/rules/case'
import { classifyReply, lastAnswerAt, unitPart } from '@/lib/triage/rules/units'
import { assess, type Verdict, worstVerdict } from '@/lib/triage/rules/verdict/assess'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'
import { nameFinding, nameLevel } from '@/lib/triage/rules/wording/summary'
import { NO_REPLY } from '@/lib/triage/rules/wording/units'
import type { Context } from './context'
import { countBySystem, flawCount, namePlace } from './counts'
import { hitRows, listPlaces, type Part, type Place, type Row, tallyHosts } from './survey'
import { hostCountFields, stack, type Table, tabulate } from './tables'

interface Line {
  place: Place
  parts: Part[]
  rows: Row[]
  removed: boolean
  /** It has no part in some of the flaws. */
  hasGap: boolean
}

/** A row for the organisation and for each unit: those asked, those only the inventory names, those taken off. */
export function unitTable(context: Context, language: Language): Table | null {
  const { flaws, parts, rows, replies } = context
  const [partsAt, rowsAt] = [groupBy(parts, ({ place }) => place), groupBy(rows, ({ place }) => place)]
  const current = listPlaces([...parts, ...rows.filter(({ state }) => state !== 'cleared')])
  const gone = [...listRemoved(context).keys()].filter((name) => !partsAt.has(name))
  const lines = [...new Set([...current, ...gone])].map((place) => {
    const own = rowsAt.get(place) ?? []
    return {
      place,
      parts: partsAt.get(place) ?? [],
      rows: own,
      tally: tallyHosts(own),
      hasGap: (partsAt.get(place)?.length ?? 0) < flaws.length,
      removed: place !== null && gone.includes(place),
    }
  })
  if (lines.length < 2) return null
  const text = (phrase: Phrase): string => capitalise(phrase[language])
  const reply = ({ place, parts: own, removed }: Line): string | null => {
    if (own.length === 0)
      return text(removed ? { en: 'taken off', zh: '已移出' } : { en: 'not asked', zh: '未下发' })
    const at = present(own.map(({ triage }) => lastAnswerAt(triage)))
      .sort()
      .at(-1)
    const count = flawCount(own.length)
    const only =
      place !== null &&
      own.length < flaws.length &&
      text({ en: `asked about ${count.en}`, zh: `仅下发${count.zh}` })
    if (!at) return stack(text(place === null ? { en: 'not yet checked', zh: '尚未核查' } : NO_REPLY), only)
    const state =
      place === null
        ? { en: 'checked', zh: '核查' }
        : replies.get(place) === 'answered'
          ? { en: 'replied', zh: '反馈' }
          : { en: 'in part', zh: '部分反馈' }
    const day = context.day(at)
    return stack(text({ en: `${state.en}, ${day.en}`, zh: day.zh + state.zh }), only)
  }
  const align = 'center'
  return tabulate({ en: 'Findings by unit', zh: '各单位排查情况表' }, lines, language, [
    {
      heading: { en: 'Unit', zh: '单位' },
      weight: 32,
      align: 'left',
      value: ({ place }) => place ?? text(namePlace(place)),
    },
    { heading: { en: 'Reply', zh: '反馈情况' }, weight: 18, align, value: reply },
    {
      heading: { en: 'Finding', zh: '排查结论' },
      weight: language === 'en' ? 15 : 12,
      align,
      value: (line) => present([describeFinding(line)]).map(text)[0] ?? null,
    },
    {
      heading: { en: 'Risk level', zh: '风险等级' },
      weight: language === 'en' ? 20 : 14,
      align,
      value: (line) => present([judge(line)]).map((verdict) => text(nameLevel(verdict)))[0] ?? null,
    },
    {
      heading: { en: 'Systems affected', zh: '涉及系统' },
      weight: 18,
      align: 'left',
      value: (line) =>
        hitRows(line.rows).some(({ host }) => typed(host.system))
          ? stack(...countBySystem(line.rows).map((each) => each[language]))
          : null,
    },
    ...hostCountFields(({ tally }: (typeof lines)[number]) => tally, language),
  ])
}

/**
 * `null` for a unit that was not asked, or is clear only of the flaws that it was asked about, and for the
 * organisation while its verdict is that of such a unit's hosts.
 */
function judge({ parts, rows, hasGap }: Line): Omit<Verdict, 'unconfirmed' | 'decisive'> | null {
  const isBorrowed = hitRows(rows).length === 0 && parts.some(({ counts }) => counts.hit > 0)
  if (parts.length === 0 || isBorrowed) return null
  const verdict = worstVerdict(parts.map((part) => part.verdict))
  return hasGap && verdict.status === 'not_affected' && !verdict.incident ? null : verdict
}

function describeFinding(line: Line): Phrase | null {
  const { hit, fixed } = tallyHosts(line.rows)
  const verdict = judge(line)
  // Hosts that are hit outweigh what the unit said of the other flaws.
  if (hit > fixed && !verdict?.incident) return nameFinding({ status: 'affected', incident: false })
  if (verdict)
    return nameFinding(
      hit > 0 && verdict.status === 'not_affected' ? { ...verdict, status: 'fixed' } : verdict,
    )
  return line.removed
    ? null
    : nameFinding({ status: hit > 0 ? 'fixed' : 'under_investigation', incident: false })
}

function listRemoved({ flaws }: Context): Map<string, { unit: RemovedUnit; verdict: Verdict }[]> {
  const removed = flaws.flatMap(({ triage }) =>
    (triage?.removedUnits ?? []).flatMap((unit) =>
      triage ? { unit, verdict: assess(unitPart(triage, unit)).verdict } : [],
    ),
  )
  return groupBy(removed, ({ unit }) => fold(unit.name))
}

/** Each unit that was taken off, with its reason and what it had said by then. */
export function describeRemovals(context: Context): Phrase | null {
  const told = [...listRemoved(context)].map(([name, all]) => {
    const day = context.day(all[0]?.unit.removal.at ?? context.asOf)
    const found = nameFinding(worstVerdict(all.map(({ verdict }) => verdict)))
    const hit = Math.max(...all.map(({ unit }) => countHosts(unit.hosts).hit))
    const from = all.length < context.flaws.length ? flawCount(all.length) : null
    const before = all.every(({ unit }) => classifyReply(unit) === 'silent')
      ? { en: 'without having replied', zh: '移出时尚未反馈' }
      : { en: `when its finding was “${found.en}”`, zh: `移出时的结论为“${found.zh}”` }
    const reasons = [...new Set(all.map(({ unit }) => unit.removal.reason))].join('\n')
    return sentences(
      {
        en: `${name} was taken off${from ? ` for ${from.en}` : ''} on ${day.en}, ${before.en}${hit > 0 ? `, with ${hit} of its hosts affected` : ''}.`,
        zh: `${name}已于${day.zh}移出${from ? `${from.zh}的` : '本次'}排查，${before.zh}${hit > 0 ? `，登记有${hit}台主机受影响` : ''}。`,
      },
      quoted({ en: 'Reason', zh: '移出理由' }, reasons),
    )
  })
  return told.length > 0 ? sentences(...told) : null
}
