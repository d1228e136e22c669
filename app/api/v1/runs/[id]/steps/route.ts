import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { getStep } from '@/lib/engine/runs/get-step'
import { veiledStep } from '@/lib/engine/runs/shown'
import { veilFor } from '@/lib/engine/runs/veil'

export const GET = route(async ({ actor, params, query }) =>
  veiledStep(await veilFor(actor, params.id), await getStep(params.id, readQuery(query, QUERIES.step))),
)
