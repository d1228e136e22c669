import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { revisionFor } from '@/lib/engine/library/fixed-input'
import { changesSince } from '@/lib/engine/library/history'

export const GET = route(async ({ actor, params, query }) => {
  const news = await changesSince(params.id, readQuery(query, QUERIES.changes).after)
  return { ...revisionFor(actor, news), changes: news.changes.map((change) => revisionFor(actor, change)) }
})
