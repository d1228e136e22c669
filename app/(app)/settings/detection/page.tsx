import { DetectionTools } from '@/components/admin/settings/detection-tools'
import { CONNECTOR_TYPES, CONNECTORS } from '@/lib/evidence/connectors/list'
import { topicsOf } from '@/lib/evidence/connectors/operations'
import { listSyncStates } from '@/lib/triage/devices/sync'
import { DETECTION_TOOL_KINDS, getDetectionTools, type ListedTool } from '@/lib/triage/settings'
import { listUnits } from '@/lib/triage/units/units'
import { settingsPage, settingsTitle } from '../settings-page'
import { removeToolAction, saveToolAction, syncToolAction, testToolAction } from './actions'

export const generateMetadata = settingsTitle('detection')

const ACTIONS = { save: saveToolAction, remove: removeToolAction, test: testToolAction, sync: syncToolAction }

export default settingsPage('detection', async ({ role }) => {
  const [tools, syncs, units] = await Promise.all([getDetectionTools(), listSyncStates(), listUnits()])
  const connectors = CONNECTOR_TYPES.map((type) => {
    const { name, kind, exampleAddress, credentials, options, isUntried, listSoftware } = CONNECTORS[type]
    const abilities = { topics: topicsOf(type), listsSoftware: listSoftware !== undefined }
    return { type, name, kind, exampleAddress, credentials, options, isUntried, ...abilities }
  })
  return (
    <DetectionTools
      tools={role === 'admin' ? tools : tools.map(withoutAddress)}
      syncs={syncs}
      choices={{
        kinds: DETECTION_TOOL_KINDS,
        connectors,
        units: units.map(({ id, name }) => ({ id, name })),
      }}
      actions={role === 'admin' ? ACTIONS : null}
    />
  )
})

function withoutAddress({ connection, ...tool }: ListedTool): ListedTool {
  return { ...tool, connection: connection && { ...connection, address: '', certificate: null, options: {} } }
}
