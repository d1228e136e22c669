import { route } from '@/app/api/_shared/route'
import { assessFlaw } from '@/lib/report/combined/flaws'
import { getNotice } from '@/lib/triage/notices/notices'

export const GET = route(async ({ params }) => {
  const { items, ...notice } = await getNotice(params.id)
  return {
    ...notice,
    flaws: items.map((item) => ({
      flaw: item.flaw,
      runId: item.runId,
      status: item.status,
      verdict: assessFlaw(item),
    })),
  }
})
