import { route } from '@/app/api/_shared/route'
import { getRun } from '@/lib/engine/runs/get-run'
import { runFor } from '@/lib/engine/runs/shown'
import { startFromFlag } from '@/lib/triage/watch/flags'

export const POST = route(async ({ actor, params }) =>
  runFor(actor, await getRun(await startFromFlag(actor, params.id))),
)
