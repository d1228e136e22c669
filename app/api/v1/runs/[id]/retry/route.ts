import { route } from '@/app/api/_shared/route'
import { runReply } from '@/app/api/_shared/run-reply'
import { retryRun } from '@/lib/engine/runs/retry-run'

export const POST = route((call) =>
  runReply(call, async () => {
    await retryRun(call.actor, call.params.id)
    return call.params.id
  }),
)
