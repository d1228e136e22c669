import { route } from '@/app/api/_shared/route'
import { listMcpServers } from '@/lib/engine/tools/mcp/servers'

export const GET = route<object>(async ({ actor }) => ({ servers: await listMcpServers(actor) }))
