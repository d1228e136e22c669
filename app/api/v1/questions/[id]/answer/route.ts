import { z } from 'zod'
import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { runReply } from '@/app/api/_shared/run-reply'
import { parseWith } from '@/lib/base/parse-with'
import { answerQuestion } from '@/lib/runs/questions'

const bodySchema = z.object({ values: z.unknown() })

export const POST = route(async (call) => {
  const { values } = parseWith(bodySchema, await jsonBody(call.request), 'invalid-answer')
  return runReply(call, () => answerQuestion(call.actor, call.params.id, values))
})
