import { z } from 'zod'
import { wholeNumber } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { getRevision } from '@/lib/library/history'

const paramsSchema = z.object({ revision: wholeNumber })

export const GET = route<{ id: string; revision: string }>(({ params }) =>
  getRevision(params.id, parseWith(paramsSchema, params).revision),
)
