import { route } from '@/app/api/_shared/route'
import { testMcpServer } from '@/lib/engine/tools/mcp/servers'

export const POST = route<{ name: string }>(({ actor, params }) => testMcpServer(actor, params.name))
