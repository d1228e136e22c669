import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { listEditions } from '@/lib/report/editions/list'

export const GET = route<object>(({ query }) => listEditions(readQuery(query, QUERIES.editions)))
