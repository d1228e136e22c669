import { z } from 'zod'
import { wholeNumber } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { revisionFor } from '@/lib/engine/library/fixed-input'
import { getRevision } from '@/lib/engine/library/history'

const paramsSchema = z.object({ revision: wholeNumber })

export const GET = route<{ id: string; revision: string }>(async ({ actor, params }) =>
  revisionFor(actor, await getRevision(params.id, parseWith(paramsSchema, params).revision)),
)
