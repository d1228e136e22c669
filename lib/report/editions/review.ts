import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { parseWith } from '@/lib/base/parse-with'
import { authorKeyOf } from '@/lib/engine/library/revisions'
import { type Actor, hasRole, requireRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { renderCheckedEdition, takeBasis } from './compose'
import {
  AS_DRAFT,
  advanceEdition,
  byAuthor,
  getEdition,
  requireSeen,
  STEPS,
  type StoredEdition,
  storedEdition,
} from './edition'
import { listKeywords } from './keywords'
import { nextSerial } from './numbers'
import { loadSubject } from './owner'
import { refuseUnmatchedRisk } from './unmatched-risk'

export const { get: allowsSelfApproval, change: setSelfApproval } = jsonSetting(
  'self-approval',
  z.boolean(),
  false,
)

export function mayApprove(
  actor: Actor,
  { authorKeys }: Pick<StoredEdition, 'authorKeys'>,
  ownToo: boolean,
): boolean {
  return hasRole(actor, 'analyst') && (ownToo || !authorKeys.includes(authorKeyOf(actor)))
}

/** Whether anyone with an account could approve what these people have written. */
export async function hasApprover(authorKeys: string[]): Promise<boolean> {
  if (await allowsSelfApproval()) return true
  const where = { deactivatedAt: null, role: { not: 'viewer' as const }, id: { notIn: authorKeys } }
  return (await db().user.count({ where })) > 0
}

/** Freezes the draft for review. One that could not be issued is refused now, not after its approval. */
export async function submitEdition(actor: Actor, id: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const { version } = parseWith(STEPS.submit, input)
  const edition = await getEdition(id)
  requireSeen(edition, version, 'draft')
  const subject = await loadSubject(edition)
  await refuseUnmatchedRisk(subject)
  const basis = await takeBasis(subject)
  const serial = await nextSerial(basis.letterhead)
  const { gates } = await renderCheckedEdition(actor, edition, basis, { serial, at: basis.asOf })
  await advanceEdition(actor, { id, version, from: ['draft'], action: 'edition.submitted' }, async () => ({
    ...byAuthor(actor, edition),
    state: 'review',
    basisJson: storedEdition.basis.write(basis),
    gatesJson: storedEdition.gates.write(gates),
    returnedJson: null,
    keywords: listKeywords(basis),
  }))
}

/** Approves, or sends the edition back with a comment. Sending it back asks nothing of anyone by itself. */
export async function decideEdition(actor: Actor, id: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const { version, approve, comment } = parseWith(STEPS.decide, input)
  const ownToo = await allowsSelfApproval()
  const action = approve ? 'edition.approved' : 'edition.returned'
  await advanceEdition(
    actor,
    { id, version, from: ['review'], action, detail: { comment } },
    async (edition) => {
      if (!mayApprove(actor, edition, ownToo)) {
        throw new AppError('own-report', {
          en: 'You wrote or submitted this report, so a second person must decide on it. An admin can lift that for a one-person team.',
          zh: '该报告由您起草或送审，须由他人审批。单人团队可由管理员放开此限制。',
        })
      }
      if (approve) return { state: 'approved', approverName: actor.name, approvedAt: new Date() }
      if (comment)
        return { ...AS_DRAFT, returnedJson: storedEdition.returned.write({ by: actor.name, comment }) }
      throw new AppError('comment-needed', {
        en: 'Say what should change before you send the report back.',
        zh: '退回时请填写修改意见。',
      })
    },
  )
}
