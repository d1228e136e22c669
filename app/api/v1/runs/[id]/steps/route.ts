import { z } from 'zod'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { getStep } from '@/lib/runs/get-step'

const querySchema = z.object({ nodeId: z.string(), pass: z.coerce.number().int().default(1) })

export const GET = route(({ params, query }) =>
  getStep(params.id, parseWith(querySchema, Object.fromEntries(query))),
)
