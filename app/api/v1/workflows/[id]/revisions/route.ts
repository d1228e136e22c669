import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { revisionFor } from '@/lib/engine/library/fixed-input'
import { listRevisions } from '@/lib/engine/library/history'

export const GET = route(async ({ actor, params, query }) => {
  const { items, total } = await listRevisions(params.id, readQuery(query, QUERIES.revisions).page)
  return { items: items.map((change) => revisionFor(actor, change)), total }
})
