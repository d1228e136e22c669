import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { OwnEndpoint } from '@/components/assistant/mcp/own-endpoint'
import { ServerList } from '@/components/assistant/mcp/server-list'
import { Callout } from '@/components/ui/callout'
import { allowsStdio } from '@/lib/engine/tools/mcp/connection'
import { listMcpServers } from '@/lib/engine/tools/mcp/servers'
import { environment } from '@/lib/platform/config/environment'
import { titleOf } from '../title'
import { deleteMcpServerAction, saveMcpServerAction, testMcpServerAction } from './actions'

export const generateMetadata = titleOf('mcp')

export default async function McpPage(): Promise<ReactNode> {
  const actor = await requireActor('/settings/mcp')
  return (
    <div className="space-y-4">
      {actor.role === 'admin' ? (
        <ServerList
          servers={await listMcpServers(actor)}
          allowsStdio={allowsStdio()}
          actions={{ save: saveMcpServerAction, test: testMcpServerAction, remove: deleteMcpServerAction }}
        />
      ) : (
        <Callout>{(await getTranslations('mcp'))('adminsAdd')}</Callout>
      )}
      <OwnEndpoint origin={environment().url?.origin ?? null} />
    </div>
  )
}
