import { AppError } from '@/lib/base/errors'
import type { Language, Phrase } from '@/lib/base/language'
import { typed } from '@/lib/base/text'
import { wallMinute } from '@/lib/base/time'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import { db, type Transaction } from '@/lib/platform/db/client'
import { isAtRest } from '@/lib/platform/db/lock-run'
import { inPool } from '@/lib/platform/pool/pool'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { formFor, nodeIdsOf, readPart, type StoredPart } from '@/lib/triage/cases/part-questions'
import { getNotice, type NoticeItem, type StoredNotice } from '@/lib/triage/notices/notices'
import type { TriageCase } from '@/lib/triage/rules/case'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { citedName, fileStem } from '@/lib/triage/rules/wording/name'
import { loadUnit } from '@/lib/triage/units/board'
import { describeFlaw, describeRecord, digestHosts, type FlawContent, type FormContent } from './content'
import { toFileName } from './files'
import type { AskedForm } from './layout'

interface SentFlaw {
  runId: string
  triage: TriageCase
  ids: string[]
  number: number
}

/** How long a download waits for the flaws that are still being looked up. */
const STARTING_SECONDS = 20

/** Every question at once, assets first, since a form cannot wait for an answer. */
export async function listAsked(tx: Transaction, part: StoredPart): Promise<AskedForm[]> {
  const asked: AskedForm[] = []
  const questions = part.questions.toSorted(
    (a, b) => Number(b.topic === 'asset') - Number(a.topic === 'asset'),
  )
  for (const nodeId of nodeIdsOf(questions)) asked.push({ nodeId, form: await formFor(tx, part, nodeId) })
  return asked
}

/** One triage's form, for a unit that cannot reach the server. */
export async function exportUnitForm(
  runId: string,
  unitId: string,
  language: Language,
): Promise<{ fileName: string; bytes: Uint8Array }> {
  const madeAt = new Date().toISOString()
  const { triage, unit } = await loadUnit(runId, unitId)
  const name = citedName(triage)
  const title = { en: `Reply form: ${name.en}`, zh: `${name.zh}排查反馈表` }
  const flaw = { runId, triage: { ...triage, units: [unit] }, ids: [], number: 1 }
  const [form] = await describeForms([flaw], { noticeId: null, title, madeAt, language })
  const stem = fileStem(triage.id, dayOf(triage.startedAt, await getTimeZone()))
  return {
    fileName: `vul_form_${stem}_${toFileName(unit.name)}.xlsx`,
    bytes: await inPool('writeForm', [form as FormContent]),
  }
}

/** A form for each unit that the notice was sent to, with all of its flaws. */
export async function describeNoticeForms(
  noticeId: string,
  language: Language,
): Promise<{ notice: StoredNotice; forms: FormContent[] }> {
  // Taken first, so that an answer which the form does not show counts as later than the form.
  const madeAt = new Date().toISOString()
  const notice = await getStartedNotice(noticeId)
  const flaws = notice.items
    .flatMap(({ runId, triage, flaw }) =>
      runId && triage?.units?.length && !triage.abandoned ? { runId, triage, ids: flaw.ids } : [],
    )
    .map((flaw, at) => ({ ...flaw, number: at + 1 }))
  if (flaws.length === 0) {
    throw new AppError('notice-not-sent', {
      en: 'The notice has not been sent to any unit, so there are no forms. Send it first.',
      zh: '该通知尚未下发给任何单位，没有反馈表。请先下发。',
    })
  }
  const name = typed(notice.confirmed?.notice.title)
  const title = {
    en: name ? `Reply form: ${name}` : 'Reply form',
    zh: name ? `《${name}》排查反馈表` : '漏洞排查反馈表',
  }
  return { notice, forms: await describeForms(flaws, { noticeId: notice.id, title, madeAt, language }) }
}

/** A flaw reaches the units once its run has got going. Forms made before that would lack it. */
async function getStartedNotice(noticeId: string): Promise<StoredNotice> {
  const isStarting = ({ status, triage }: NoticeItem): boolean => !isAtRest(status) && !triage?.units?.length
  const first = await getNotice(noticeId)
  const starting = first.items.filter(isStarting).flatMap(({ runId }) => runId ?? [])
  if (starting.length === 0) return first
  await Promise.all(starting.map((runId) => waitForRun(runId, STARTING_SECONDS)))
  const notice = await getNotice(noticeId)
  if (!notice.items.some(isStarting)) return notice
  throw new AppError('wrong-state', {
    en: 'Some vulnerabilities are still being looked up, and the forms would lack them. Try again in a moment.',
    zh: '部分漏洞仍在查询中，此时生成的反馈表会缺少这些漏洞。请稍后重试。',
  })
}

async function describeForms(
  flaws: SentFlaw[],
  { title, ...about }: Pick<FormContent, 'noticeId' | 'madeAt' | 'language'> & { title: Phrase },
): Promise<FormContent[]> {
  const [{ language }, timeZone] = [about, await getTimeZone()]
  const forms = new Map<string, FormContent>()
  for (const sent of flaws) {
    let shared: FlawContent | undefined
    for (const unit of sent.triage.units ?? []) {
      let flaw = shared
      if (!flaw) {
        const part = await readPart(db(), { runId: sent.runId, unitId: unit.id })
        flaw = describeFlaw(sent, await listAsked(db(), part), language)
        if (!isWordedByAnswers(part)) shared = flaw
      }
      const form = forms.get(unit.id) ?? {
        ...about,
        title: title[language],
        unitId: unit.id,
        unitName: unit.name,
        due: null,
        flaws: [],
      }
      const due = unit.dueAt && wallMinute(new Date(unit.dueAt), timeZone)
      if (due && (!form.due || due < form.due)) form.due = due
      const { record, hosts } = describeRecord(unit, language)
      form.flaws.push({ flaw: { ...flaw, sentHosts: digestHosts(hosts) }, record, hosts })
      forms.set(unit.id, form)
    }
  }
  return [...forms.values()]
}

/** A question with a template may quote a unit's own answers, which no other unit may see. */
function isWordedByAnswers({ definition, questions }: StoredPart): boolean {
  const asked = nodeIdsOf(questions)
  return /\{[{%]/.test(JSON.stringify(definition.nodes.filter(({ id }) => asked.includes(id))))
}
