import { jsonBody } from '@/app/api/_shared/body'
import { BODIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { runReply } from '@/app/api/_shared/run-reply'
import { parseWith } from '@/lib/base/parse-with'
import { answerQuestion } from '@/lib/engine/runs/answers'

export const POST = route(async (call) => {
  const { values } = parseWith(BODIES.answer, await jsonBody(call.request), 'invalid-answer')
  return runReply(call, () => answerQuestion(call.actor, call.params.id, values))
})
