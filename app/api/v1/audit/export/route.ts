import { download } from '@/app/api/_shared/download'
import { route } from '@/app/api/_shared/route'
import { exportEvents } from '@/lib/ops/audit/export'

export const GET = route<object>(async ({ actor, query }) => {
  const bytes = await exportEvents(actor, Object.fromEntries(query))
  return download({ fileName: 'paicha-audit.csv', bytes }, 'text/csv; charset=utf-8')
})
