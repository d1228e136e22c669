import { pageNumber, readQuery } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { listRevisions } from '@/lib/library/history'

export const GET = route(({ params, query }) =>
  listRevisions(params.id, readQuery(query, { page: pageNumber }).page),
)
