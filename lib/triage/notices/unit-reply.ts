import { lookupKey } from '@/lib/base/fields'
import type { Finding } from '@/lib/base/finding'
import type { Phrase } from '@/lib/base/language'
import { storedQuestion } from '@/lib/engine/questions/store'
import { db } from '@/lib/platform/db/client'
import type { Question } from '@/lib/platform/db/generated/client'
import { findCases } from '@/lib/triage/cases/load-case'
import { type SearchView, viewSearches } from '@/lib/triage/cases/search-view'
import type { Host } from '@/lib/triage/rules/case'
import { BLANK_HOST } from '@/lib/triage/rules/hosts/host-table'
import { unitPart } from '@/lib/triage/rules/units'
import { affectedIn } from '@/lib/triage/rules/verdict/facts'
import { briefFlaw, type FlawBrief } from '@/lib/triage/rules/wording/flaw-brief'
import { buildGuidance } from '@/lib/triage/rules/wording/guidance'
import { getDetectionTools, getLetterhead } from '@/lib/triage/settings'
import { unitNotFound } from '@/lib/triage/units/units'
import type { Form } from '@/lib/workflow/form'
import { getTerms, listNoticeRuns } from './notice-runs'

// A notice as one unit sees it. Whoever holds its link reads all of this, so it has nothing of another part.

export interface ReplyQuestion {
  id: string
  nodeId: string
  form: Form
  guidance: Phrase[]
}

export interface ReplyFlaw extends FlawBrief {
  runId: string
  affected: Finding
  hosts: Host[]
  searches: SearchView
  open: ReplyQuestion[]
  /** `finding` is `null` for one that was closed unanswered. */
  settled: { id: string; prompt: Phrase; finding: Finding | null }[]
}

export interface UnitReply {
  noticeId: string
  unitId: string
  title: string | null
  organisation: string | null
  unit: string
  dueAt: string | null
  respondent: { name: string; phone: string | null } | null
  flaws: ReplyFlaw[]
}

export async function getUnitReply(noticeId: string, unitId: string): Promise<UnitReply> {
  const [{ notice }, runs, unit, sent, letterhead, tools] = await Promise.all([
    getTerms(db(), noticeId),
    listNoticeRuns(db(), noticeId),
    db().unit.findUnique({ where: { id: lookupKey(unitId) } }),
    db().noticeUnit.findFirst({ where: { noticeId: lookupKey(noticeId), unitId: lookupKey(unitId) } }),
    getLetterhead(),
    getDetectionTools(),
  ])
  if (!unit) throw unitNotFound(unitId)
  const runIds = runs.filter(({ status }) => status !== 'cancelled').map(({ runId }) => runId)
  const [cases, rows] = await Promise.all([
    findCases(runIds, unitId),
    db().question.findMany({
      where: { runId: { in: runIds }, unitId, supersededAt: null },
      orderBy: { id: 'asc' },
    }),
  ])
  const replies = runIds.map(async (runId): Promise<ReplyFlaw[]> => {
    const triage = cases.get(runId)
    const own = triage?.units?.[0]
    if (!triage || !own) return []
    const part = unitPart(triage, own)
    const asked = rows.filter((row) => row.runId === runId)
    const guidance = buildGuidance(part, tools, letterhead.timeZone)
    const show = ({ id, nodeId, formJson }: Question): ReplyQuestion => {
      const form = storedQuestion.form.read(formJson)
      return { id, nodeId, form, guidance: form.topic && form.topic !== 'report' ? guidance[form.topic] : [] }
    }
    const settled = asked
      .filter(({ state }) => state !== 'open')
      .map((row) => ({
        id: row.id,
        prompt: show(row).form.prompt,
        finding: part.questions.find(({ nodeId }) => nodeId === row.nodeId)?.answer?.finding ?? null,
      }))
    const open = asked.filter(({ state }) => state === 'open').map(show)
    return [
      {
        runId,
        ...briefFlaw(part),
        affected: affectedIn(part),
        hosts: part.hosts.map(showHost),
        searches: await viewSearches(
          { runId, unitId },
          part,
          open.map(({ form }) => form.topic),
        ),
        open,
        settled,
      },
    ]
  })
  return {
    noticeId,
    unitId,
    title: notice.title,
    organisation: letterhead.name,
    unit: unit.name,
    dueAt: (sent?.dueAt ?? rows.find(({ dueAt }) => dueAt)?.dueAt)?.toISOString() ?? null,
    respondent: sent?.respondentName ? { name: sent.respondentName, phone: sent.respondentPhone } : null,
    flaws: (await Promise.all(replies)).flat(),
  }
}

/** Without its owner, and without the names of the inventories. */
export function showHost({ host, ip, product, version, status, exposure, system }: Host): Host {
  return { ...BLANK_HOST, host, ip, product, version, status, exposure, system }
}
