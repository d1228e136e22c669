import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { DetectionTools } from '@/components/admin/settings/detection-tools'
import { DETECTION_TOOL_KINDS, getDetectionTools } from '@/lib/triage/settings'
import { setDetectionToolsAction } from '../actions'
import { titleOf } from '../title'

export const generateMetadata = titleOf('detection')

export default async function DetectionPage(): Promise<ReactNode> {
  const { role } = await requireActor('/settings/detection')
  const tools = await getDetectionTools()
  return (
    <DetectionTools
      tools={tools}
      kinds={DETECTION_TOOL_KINDS}
      save={role === 'admin' ? setDetectionToolsAction.bind(null, tools) : null}
    />
  )
}
