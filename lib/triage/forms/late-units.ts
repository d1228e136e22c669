import type { Language } from '@/lib/base/language'
import { present, typed } from '@/lib/base/text'
import { db } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import type { StoredNotice } from '@/lib/triage/notices/notices'
import type { UnitCase } from '@/lib/triage/rules/case'
import { classifyReply, type UnitName } from '@/lib/triage/rules/units'
import { describeMoment } from '@/lib/triage/rules/wording/dates'

export interface AwaitedUnit extends UnitName {
  /** `partial` if it has answered anything. */
  state: 'silent' | 'partial'
  dueAt: string | null
  isLate: boolean
  /** Its contact, or else whoever last answered for it, and its email address. */
  contacts: string[]
}

export interface LateUnits {
  /** Those that have yet to reply in full. */
  units: AwaitedUnit[]
  /** For a chat group: the late units, or while none is late, all of these. It names no finding. */
  text: string
}

export async function listLateUnits(
  { items, confirmed }: StoredNotice,
  language: Language,
): Promise<LateUnits> {
  const parts = new Map<string, UnitCase[]>()
  for (const unit of items.flatMap(({ triage }) => (triage?.abandoned ? [] : (triage?.units ?? [])))) {
    parts.set(unit.id, [...(parts.get(unit.id) ?? []), unit])
  }
  const listed = await db().unit.findMany({
    where: { id: { in: [...parts.keys()] } },
    orderBy: { id: 'asc' },
    include: { notices: { where: { respondentName: { not: null } }, orderBy: { sentAt: 'desc' }, take: 1 } },
  })
  const now = new Date().toISOString()
  const units = listed.flatMap(({ id, name, contact, email, notices: [last] }): AwaitedUnit[] => {
    const all = parts.get(id) ?? []
    const open = all.filter((part) => classifyReply(part) !== 'answered')
    if (open.length === 0) return []
    const [dueAt = null] = open.flatMap((part) => part.dueAt ?? []).sort()
    const state = all.every((part) => classifyReply(part) === 'silent') ? 'silent' : 'partial'
    const contacts = present(
      contact ? [contact, email] : [last?.respondentName, last?.respondentPhone, email],
    )
    return [{ id, name, state, dueAt, isLate: dueAt !== null && dueAt < now, contacts }]
  })
  return { units, text: writeReminder(units, typed(confirmed?.notice.title), language, await getTimeZone()) }
}

function writeReminder(
  all: AwaitedUnit[],
  title: string | null,
  language: Language,
  timeZone: string,
): string {
  const late = all.filter(({ isLate }) => isLate)
  const units = late.length > 0 ? late : all
  if (units.length === 0) return ''
  const dues = units.map(({ dueAt }) => (dueAt ? describeMoment(dueAt, timeZone)[language] : null))
  const shared = new Set(dues).size === 1 ? dues[0] : null
  const lead = {
    en: `${title ?? 'Vulnerability check'}: these units ${late.length > 0 ? 'are late' : 'have yet to reply'}${shared ? ` (due ${shared})` : ''}. Please reply as soon as you can.`,
    zh: `${title ? `《${title}》` : '漏洞排查'}以下${units.length}个单位${late.length > 0 ? '已逾期未' : '尚未'}完成反馈${shared ? `（时限：${shared}）` : ''}，请尽快反馈：`,
  }
  const lines = units.map(({ name, state, contacts }, at) => {
    const remarks = present([
      state === 'partial' && { en: 'replied in part', zh: '部分反馈' }[language],
      !shared && dues[at] ? { en: `due ${dues[at]}`, zh: `时限${dues[at]}` }[language] : null,
      contacts.join(' ') || null,
    ])
    const brackets = { en: ` (${remarks.join('; ')})`, zh: `（${remarks.join('；')}）` }
    return `${at + 1}. ${name}${remarks.length > 0 ? brackets[language] : ''}`
  })
  return [lead[language], ...lines].join('\n')
}
