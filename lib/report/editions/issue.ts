import { createHash } from 'node:crypto'
import { AppError, isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { join, SEMICOLON, sentences } from '@/lib/base/text'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import type { Transaction } from '@/lib/platform/db/client'
import { assessFlaw, summarizeFlaw } from '@/lib/report/compose/flaws'
import type { Item } from '@/lib/report/compose/snapshot'
import { findCase } from '@/lib/triage/cases/load-case'
import { summarizeFindings } from '@/lib/triage/cases/recorded-findings'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { explainConflict } from '@/lib/triage/rules/wording/conflicts'
import { changesAcross, isSameFlaw } from './changes'
import { loadBasis, renderCheckedEdition } from './compose'
import { draftFollowUp } from './draft'
import { advanceEdition, getEdition, requireSeen, STEPS, storedEdition } from './edition'
import { answerLastQuestions } from './last-questions'
import { claimSerial, seriesOf } from './numbers'
import { listRunIds, loadSubject, type Subject } from './owner'
import { refuseUnmatchedRisk } from './unmatched-risk'

/** Numbers an approved edition and stores its file for good. Repeating it with the same number does nothing. */
export async function issueEdition(actor: Actor, id: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const { version, serial, endTriages } = parseWith(STEPS.issue, input)
  try {
    const subject = await issueOnce(actor, id, version, serial)
    if (endTriages) await answerLastQuestions(actor, subject)
  } catch (error) {
    const isRepeat =
      isAppError(error) && error.code === 'already-issued' && (await getEdition(id)).numberSerial === serial
    if (!isRepeat) throw error
  }
}

async function issueOnce(actor: Actor, id: string, version: number, serial: number): Promise<Subject> {
  const edition = await getEdition(id)
  requireSeen(edition, version, 'approved')
  const [basis, issuedAt] = [await loadBasis(edition), new Date()]
  const at = issuedAt.toISOString()
  const { fileName, model, bytes, gates } = await renderCheckedEdition(actor, edition, basis, { serial, at })
  const sha256 = createHash('sha256').update(bytes).digest('hex')
  const series = seriesOf(basis.letterhead, at)
  const flaws = basis.items.map(({ triage }) => triage && summarizeFindings(triage))
  const findings = (flaws.length === 1 && flaws[0]) || { flaws }
  const subject = await loadSubject(edition)
  await refuseUnmatchedRisk(subject)
  const detail = { number: model.number, sha256 }
  let changes: Phrase[] = []
  await advanceEdition(
    actor,
    { id, version, from: ['approved'], action: 'edition.issued', detail, runIds: listRunIds(subject) },
    async (_, tx) => {
      changes = changesSinceSubmission(basis.items, await catchUp(tx, subject))
      await claimSerial(tx, series, serial)
      return {
        ...series,
        numberSerial: serial,
        state: 'issued',
        fileName,
        sha256,
        bytes: new Uint8Array(bytes),
        modelJson: storedEdition.model.write(model),
        findingsJson: storedEdition.findings.write(findings),
        gatesJson: storedEdition.gates.write(gates),
        issuedByName: actor.name,
        issuedAt,
      }
    },
    async (_, tx) => (changes.length > 0 ? draftFollowUp(tx, [subject.runId]) : undefined),
  )
  return subject
}

/** Reads the triages again under their runs' locks, so that no answer can slip in before the commit. */
async function catchUp(tx: Transaction, { items }: Subject): Promise<Item[]> {
  const current: Item[] = []
  for (const { runId, ...item } of items)
    current.push({ ...item, triage: runId ? await findCase(runId, tx) : null })
  return current
}

/** An edition speaks as of its cut-off time, but must not go out with a verdict that is known to be wrong. */
function changesSinceSubmission(submitted: Item[], now: Item[]): Phrase[] {
  const conflicts = now.flatMap((item) =>
    (item.triage ? assess(item.triage).conflicts : []).map((conflict) =>
      join([now.length > 1 && summarizeFlaw(item).name, explainConflict(conflict)], { en: ': ', zh: '：' }),
    ),
  )
  if (conflicts.length > 0) {
    const lead = {
      en: 'The findings hold a conflict, so this cannot be issued.',
      zh: '排查记录存在矛盾，该报告不能印发。',
    }
    throw new AppError('report-outdated', sentences(lead, ...conflicts))
  }
  const changes = changesAcross(submitted, now)
  const holds = (item: Item): boolean => {
    const old = submitted.find((each) => isSameFlaw(each, item))
    if (!old) return false
    const [before, after] = [assessFlaw(old), assessFlaw(item)]
    return (
      before.status === after.status && before.level === after.level && before.incident === after.incident
    )
  }
  if (submitted.length === now.length && now.every(holds)) return changes
  const { zh, en } = join(changes, SEMICOLON)
  throw new AppError('report-outdated', {
    en: `The verdict has changed since this was submitted, so it cannot be issued: ${en}. Take it back to draft and submit it again.`,
    zh: `送审之后研判结论已有变化，该报告不能印发：${zh}。请撤回修改，重新送审。`,
  })
}
