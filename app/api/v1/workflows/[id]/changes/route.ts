import { readQuery, wholeNumber } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { changesSince } from '@/lib/library/history'

export const GET = route(({ params, query }) =>
  changesSince(params.id, readQuery(query, { after: wholeNumber }).after),
)
