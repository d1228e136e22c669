import { route } from '@/app/api/_shared/route'
import { runFor } from '@/lib/engine/runs/read/veil'
import { getRun } from '@/lib/report/runs/get-run'
import { startFromFlag } from '@/lib/triage/watch/flags'

export const POST = route(async ({ actor, params }) =>
  runFor(actor, await getRun(await startFromFlag(actor, params.id))),
)
