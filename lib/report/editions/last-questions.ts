import { isAppError } from '@/lib/base/errors'
import { storedQuestion } from '@/lib/engine/questions/store'
import { answerQuestion } from '@/lib/engine/runs/answers'
import type { Actor } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import type { Question } from '@/lib/platform/db/generated/client'
import { storedNotice } from '@/lib/triage/notices/columns'
import { listRunIds, type Subject } from './owner'

/** The questions that ask whether to write a report. */
export async function listLastQuestions(
  subject: Pick<Subject, 'items'>,
  state: Question['state'],
): Promise<Question[]> {
  const rows = await db().question.findMany({
    where: { runId: { in: listRunIds(subject) }, unitId: null, state },
  })
  return rows.filter(({ formJson }) => storedQuestion.form.read(formJson).topic === 'report')
}

export interface UnreportedNotice {
  noticeId: string
  title: string | null
}

/** One entry stands for a notice's last questions, once no other question of the organisation's own is open. */
export async function listUnreportedNotices(): Promise<UnreportedNotice[]> {
  const rows = await db().$queryRaw<{ id: string; fileName: string | null; confirmedJson: string | null }[]>`
    SELECT id, "fileName", "confirmedJson" FROM "Notice" WHERE id IN (
      SELECT "noticeId" FROM "Question" JOIN "NoticeFlaw" USING ("runId") WHERE state = 'open' AND "unitId" IS NULL
      GROUP BY "noticeId" HAVING bool_and("formJson" LIKE '%"topic":"report"%')
    ) AND NOT EXISTS (SELECT FROM "Edition" WHERE "noticeId" = "Notice".id) ORDER BY id`
  return rows.map(({ id, fileName, confirmedJson }) => ({
    noticeId: id,
    title: storedNotice.terms.readOrSkip(confirmedJson)?.notice.title ?? fileName,
  }))
}

/** An issued report answers them. One that is someone else's, or that asks for more, stays open. */
export async function answerLastQuestions(actor: Actor, subject: Subject): Promise<void> {
  for (const { id, formJson } of await listLastQuestions(subject, 'open')) {
    const decides = storedQuestion.form.read(formJson).fields.some(({ key }) => key === 'decision')
    await answerQuestion(actor, id, decides ? { decision: 'report' } : {}).catch((error: unknown) => {
      if (!isAppError(error)) throw error
    })
  }
}
