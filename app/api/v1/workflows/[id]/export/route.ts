import { download } from '@/app/api/_shared/download'
import { readQuery, wholeNumber } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { exportWorkflow } from '@/lib/library/files'

export const GET = route(async ({ params, query }) => {
  const { revision } = readQuery(query, { revision: wholeNumber.optional() })
  return download(await exportWorkflow(params.id, revision), 'application/json; charset=utf-8')
})
