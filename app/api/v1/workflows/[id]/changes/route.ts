import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { changesSince } from '@/lib/library/history'

export const GET = route(({ params, query }) =>
  changesSince(params.id, readQuery(query, QUERIES.changes).after),
)
