import { matchesQuery } from '@/app/api/_shared/inventory-requests'
import { readQuery } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { checkInventory } from '@/lib/evidence/inventory/check-inventory'

export const GET = route(async ({ params, query }) => {
  const { matches, caveat, ...rest } = await checkInventory(
    params.id,
    readQuery(query, matchesQuery).vulnerability,
  )
  return {
    ...rest,
    caveat: caveat?.en ?? null,
    caveatI18n: caveat,
    matches: matches.map((match) => ({ ...match, reason: match.reason.en, reasonI18n: match.reason })),
  }
})
