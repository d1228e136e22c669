import { createHash } from 'node:crypto'
import { AppError, isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { join, SEMICOLON, sentences } from '@/lib/base/text'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { loadCase } from '@/lib/triage/cases/load-case'
import { summarizeFindings } from '@/lib/triage/cases/recorded-findings'
import type { TriageCase } from '@/lib/triage/rules/case'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { explainConflict } from '@/lib/triage/rules/wording/conflicts'
import { changesBetween } from './changes'
import { loadBasis, renderCheckedEdition } from './compose'
import { draftFollowUp } from './draft'
import { advanceEdition, getEdition, requireSeen, STEPS, storedEdition } from './edition'
import { claimSerial, seriesOf } from './numbers'

/** Numbers an approved edition and stores its file for good. Repeating it with the same number does nothing. */
export async function issueEdition(actor: Actor, id: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const { version, serial } = parseWith(STEPS.issue, input)
  try {
    await issueOnce(actor, id, version, serial)
  } catch (error) {
    const isRepeat =
      isAppError(error) && error.code === 'already-issued' && (await getEdition(id)).numberSerial === serial
    if (!isRepeat) throw error
  }
}

async function issueOnce(actor: Actor, id: string, version: number, serial: number): Promise<void> {
  const edition = await getEdition(id)
  requireSeen(edition, version, 'approved')
  const [basis, issuedAt] = [await loadBasis(edition), new Date()]
  const at = issuedAt.toISOString()
  const { fileName, model, bytes, gates } = await renderCheckedEdition(actor, edition, basis, { serial, at })
  const sha256 = createHash('sha256').update(bytes).digest('hex')
  const series = seriesOf(basis.letterhead, at)
  const findings = summarizeFindings(basis.triage)
  let changes: Phrase[] = []
  await advanceEdition(
    actor,
    { id, version, from: ['approved'], action: 'edition.issued', detail: { number: model.number, sha256 } },
    async (_, tx) => {
      // Read under the run's lock, so that no answer can slip in between this and the commit.
      changes = changesSinceSubmission(basis.triage, await loadCase(edition.runId, tx))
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
    async ({ runId }, tx) => (changes.length > 0 ? draftFollowUp(tx, runId) : undefined),
  )
}

/** An edition speaks as of its cut-off time, but must not go out with a verdict that is known to be wrong. */
function changesSinceSubmission(submitted: TriageCase, now: TriageCase): Phrase[] {
  const { conflicts } = assess(now)
  if (conflicts.length > 0) {
    const lead = {
      en: 'A conflict has arisen since this was submitted, so it cannot be issued.',
      zh: '送审之后出现了矛盾，该报告不能印发。',
    }
    throw new AppError('report-outdated', sentences(lead, ...conflicts.map(explainConflict)))
  }
  const changes = changesBetween(submitted, now)
  const [before, after] = [assess(submitted).verdict, assess(now).verdict]
  if (before.status === after.status && before.level === after.level && before.incident === after.incident)
    return changes
  const { zh, en } = join(changes, SEMICOLON)
  throw new AppError('report-outdated', {
    en: `The verdict has changed since this was submitted, so it cannot be issued: ${en}. Take it back to draft and submit it again.`,
    zh: `送审之后研判结论已有变化，该报告不能印发：${zh}。请撤回修改，重新送审。`,
  })
}
