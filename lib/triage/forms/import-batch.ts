import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError, isAppError } from '@/lib/base/errors'
import { jsonEqual } from '@/lib/base/json'
import { type Phrase, verbatim } from '@/lib/base/language'
import { listOf, present } from '@/lib/base/text'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import { getTerms, listNoticeRuns, noticeIdsOfRuns } from '@/lib/triage/notices/notice-runs'
import type { UnitName } from '@/lib/triage/rules/units'
import type { FlawOutcome } from './describe-plan'
import { type Respondent, type ReturnedForm, saysAnything } from './returned'
import { takeForm } from './take-form'
import type { DroppedFile, UnpackedFile } from './unpack'

export interface BatchFile {
  /** Among all the files, with zips unpacked. */
  position: number
  fileName: string
  unit: UnitName | null
  respondent: Respondent | null
  /** `ready` is `imported` in a preview. A `held` form goes in once it is chosen by itself. */
  state: 'ready' | 'imported' | 'unchanged' | 'held' | 'refused'
  problem: { code: ErrorCode; message: Phrase } | null
  flaws: FlawOutcome[]
  notes: Phrase[]
}

export const reasonSchema = z.string().max(500).optional()

interface BatchOptions {
  preview?: boolean
  /** The position of the one file to take, which `reason` is about. */
  only?: number
  reason?: string
}

interface Entry {
  file: BatchFile
  form: ReturnedForm | null
}

/** Takes the forms that units returned for a notice. Each file that cannot go in is named with its cause. */
export async function importForms(
  actor: Actor,
  noticeId: string,
  dropped: DroppedFile[],
  { preview = false, only, reason }: BatchOptions = {},
): Promise<{ files: BatchFile[] }> {
  requireRole(actor, 'analyst')
  await getTerms(db(), noticeId)
  const unpacked = [...(await inPool('unpackForms', [dropped])).entries()]
  const chosen = unpacked.filter(([position]) => only === undefined || position === only)
  if (chosen.length === 0 || (reason && chosen.length > 1)) throw oneFileNeeded()
  const runs = await listNoticeRuns(db(), noticeId)
  const runIds = runs.map(({ runId }) => runId)
  const asked = runs.filter(({ status }) => status !== 'failed' && status !== 'cancelled')
  const entries: Entry[] = []
  for (const [position, file] of chosen) entries.push(await openEntry(noticeId, position, file))

  async function judge({ file, form }: Entry, isPreview: boolean): Promise<void> {
    if (!form) return
    await refusing(file, async () => {
      const options = { fileName: file.fileName, preview: isPreview, reason, runIds }
      const { flaws, leftOut, hold } = await takeForm(actor, form, options)
      const isChanged = flaws.some(({ changes }) => changes.length > 0)
      const lacking = asked.filter(
        ({ runId }) => !flaws.some((flaw) => flaw.runId === runId && flaw.affected),
      )
      file.state = hold ? 'held' : !isChanged ? 'unchanged' : isPreview ? 'ready' : 'imported'
      file.problem = hold && { code: hold.code, message: hold.phrase }
      file.flaws = flaws
      file.notes = present([...form.notes, ...noteGaps(form, hold ? [] : leftOut, lacking.length)])
    })
  }

  // Which of a unit's several forms count is known only once each has been held against the record.
  const rivals = (entry: Entry): Entry[] =>
    entries.filter((other) => other !== entry && overlaps(entry, other))
  const contested = entries.filter((entry) => rivals(entry).length > 0)
  for (const entry of contested) await judge(entry, true)
  const contenders = contested.filter(({ file }) => file.problem?.code !== 'form-outdated')
  const imported = contenders.filter(({ file }) => file.state === 'unchanged')
  for (const entry of contenders.filter((each) => !imported.includes(each))) {
    // One that went in earlier gives way only to a newer download, so that a choice is not undone by the next click.
    const isReplaced = (other: Entry): boolean =>
      imported.includes(other) && (other.form?.madeAt ?? '') < (entry.form?.madeAt ?? '')
    settleRivals(
      entry,
      rivals(entry).filter((other) => contenders.includes(other) && !isReplaced(other)),
    )
  }
  for (const entry of entries) {
    if (!contested.includes(entry) || (entry.file.state === 'ready' && !preview)) await judge(entry, preview)
  }
  return { files: entries.map(({ file }) => file) }
}

async function refusing(file: BatchFile, work: () => Promise<void>): Promise<void> {
  try {
    await work()
  } catch (error) {
    if (!isAppError(error)) throw error
    Object.assign(file, { state: 'refused', problem: { code: error.code, message: error.phrase }, flaws: [] })
  }
}

async function openEntry(
  noticeId: string,
  position: number,
  { fileName, bytes }: UnpackedFile,
): Promise<Entry> {
  const file: BatchFile = {
    position,
    fileName,
    unit: null,
    respondent: null,
    state: 'refused',
    problem: null,
    flaws: [],
    notes: [],
  }
  const entry: Entry = { file, form: null }
  await refusing(file, async () => {
    if (!bytes) throw new AppError('damaged-file', SEALED)
    const form = await inPool('readUnitForm', [bytes])
    file.unit = await db().unit.findUnique({ where: { id: form.unitId }, select: { id: true, name: true } })
    file.respondent = form.respondent
    const [ofRun] = form.noticeId
      ? []
      : (
          await noticeIdsOfRuns(
            db(),
            form.flaws.map(({ runId }) => runId),
          )
        ).values()
    if ((form.noticeId ?? ofRun) !== noticeId) throw new AppError('form-of-another-notice', OF_ANOTHER)
    if (form.faults.length === 0 && !form.flaws.some(saysAnything))
      throw new AppError('form-untouched', UNTOUCHED)
    entry.form = { ...form, noticeId }
  })
  return entry
}

const SEALED = {
  en: 'This could not be taken out of its zip, which is damaged or has a password. Unpack it first.',
  zh: '无法从压缩包中取出该文件，压缩包已损坏或设有密码。请先解压。',
}

const OF_ANOTHER = {
  en: 'This form was made for another notice or triage.',
  zh: '该反馈表是为另一份通知或另一次排查生成的。',
}

const UNTOUCHED = {
  en: 'Nothing is answered in this form. A blank never counts as “no”.',
  zh: '该反馈表未填写任何答复。留空不会视为“否”。',
}

function overlaps({ form: one }: Entry, { form: other }: Entry): boolean {
  if (!one || one.unitId !== other?.unitId) return false
  return one.flaws.some(({ runId }) => other.flaws.some((flaw) => flaw.runId === runId))
}

/** Of copies, the first goes in. Between forms that differ, the analyst chooses. */
function settleRivals({ file, form }: Entry, rivals: Entry[]): void {
  const different = rivals.filter((other) => !jsonEqual(listSaid(form), listSaid(other.form)))
  const original = rivals.find((other) => other.file.position < file.position)?.file.fileName
  if (file.state === 'refused') return
  if (different.length > 0) {
    const names = listOf(different.map((other) => verbatim(other.file.fileName)))
    const message = {
      en: `This unit also sent ${names.en}, which says otherwise. Import the one that holds.`,
      zh: `该单位另有内容不同的 ${names.zh}。请确认以哪一份为准，单独导入。`,
    }
    Object.assign(file, { state: 'held', problem: { code: 'form-repeated', message } })
  } else if (original) {
    const note = { en: `It says the same as ${original}.`, zh: `与 ${original} 内容相同。` }
    Object.assign(file, { state: 'unchanged', problem: null, flaws: [], notes: [note] })
  }
}

function listSaid(form: ReturnedForm | null): unknown {
  const flaws = form?.flaws.map(({ cells, hosts }) => [
    Object.fromEntries([...cells].map(([key, { text }]) => [key, text])),
    hosts,
  ])
  return [flaws, form?.faults.length]
}

function noteGaps(
  { respondent, madeAt }: ReturnedForm,
  leftOut: string[],
  lacking: number,
): (Phrase | false)[] {
  const names = listOf(leftOut.map(verbatim))
  return [
    leftOut.length > 0 && {
      en: `Left out as out of date: ${names.en}.`,
      zh: `因已过时而未导入：${names.zh}。`,
    },
    lacking > 0 && {
      en: `It gives no answer on ${lacking} of the vulnerabilities.`,
      zh: `该表未答复其中 ${lacking} 个漏洞。`,
    },
    madeAt !== null && !respondent.name && { en: 'It does not say who filled it in.', zh: '未填写填报人。' },
  ]
}

function oneFileNeeded(): AppError {
  return new AppError('invalid-input', {
    en: '“only” must be the position of one of the files, and a reason is for one file.',
    zh: '“only”须为其中一个文件的序号，理由只适用于一个文件。',
  })
}
