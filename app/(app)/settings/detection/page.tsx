import { DetectionTools } from '@/components/admin/settings/detection-tools'
import { DETECTION_TOOL_KINDS, getDetectionTools } from '@/lib/triage/settings'
import { setDetectionToolsAction } from '../actions'
import { settingsPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('detection')

export default settingsPage('detection', async ({ role }) => {
  const tools = await getDetectionTools()
  return (
    <DetectionTools
      tools={tools}
      kinds={DETECTION_TOOL_KINDS}
      save={role === 'admin' ? setDetectionToolsAction.bind(null, tools) : null}
    />
  )
})
