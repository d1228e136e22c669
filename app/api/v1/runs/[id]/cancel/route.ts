import { route } from '@/app/api/_shared/route'
import { runReply } from '@/app/api/_shared/run-reply'
import { cancelRun } from '@/lib/engine/runs/end-run'

export const POST = route((call) =>
  runReply(call, async () => {
    await cancelRun(call.actor, call.params.id)
    return call.params.id
  }),
)
