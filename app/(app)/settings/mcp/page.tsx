import { getTranslations } from 'next-intl/server'
import { OwnEndpoint } from '@/components/assistant/mcp/own-endpoint'
import { ServerList } from '@/components/assistant/mcp/server-list'
import { Callout } from '@/components/ui/callout'
import { allowsStdio } from '@/lib/engine/tools/mcp/connection'
import { listMcpServers } from '@/lib/engine/tools/mcp/servers'
import { environment } from '@/lib/platform/config/environment'
import { settingsPage, settingsTitle } from '../settings-page'
import { deleteMcpServerAction, saveMcpServerAction, testMcpServerAction } from './actions'

export const generateMetadata = settingsTitle('mcp')

export default settingsPage('mcp', async (actor) => (
  <>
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
  </>
))
