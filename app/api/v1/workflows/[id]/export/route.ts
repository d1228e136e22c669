import { download } from '@/app/api/_shared/download'
import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { exportWorkflow } from '@/lib/engine/library/files'

export const GET = route(async ({ actor, params, query }) => {
  const { revision } = readQuery(query, QUERIES.export)
  return download(await exportWorkflow(params.id, revision, actor), 'application/json; charset=utf-8')
})
