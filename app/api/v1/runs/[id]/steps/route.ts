import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { getStep } from '@/lib/runs/get-step'

export const GET = route(({ params, query }) => getStep(params.id, readQuery(query, QUERIES.step)))
