import { route } from '@/app/api/_shared/route'
import { runReply } from '@/app/api/_shared/run-reply'
import { closeQuestions } from '@/lib/engine/runs/answers'

export const POST = route((call) =>
  runReply(call, async () => {
    await closeQuestions(call.actor, call.params.id)
    return call.params.id
  }),
)
