import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { deleteMcpServer, saveMcpServer } from '@/lib/engine/tools/mcp/servers'

export const PUT = route<{ name: string }>(async ({ actor, params, request }) =>
  saveMcpServer(actor, params.name, await jsonBody(request)),
)

export const DELETE = route<{ name: string }>(async ({ actor, params }) => {
  await deleteMcpServer(actor, params.name)
  return { name: params.name, deleted: true }
})
