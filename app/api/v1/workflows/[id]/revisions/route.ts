import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { listRevisions } from '@/lib/library/history'

export const GET = route(({ params, query }) =>
  listRevisions(params.id, readQuery(query, QUERIES.revisions).page),
)
