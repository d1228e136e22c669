import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { getStep } from '@/lib/engine/runs/read/get-step'
import { veiledStep, veilFor } from '@/lib/engine/runs/read/veil'

export const GET = route(async ({ actor, params, query }) =>
  veiledStep(await veilFor(actor, params.id), await getStep(params.id, readQuery(query, QUERIES.step))),
)
