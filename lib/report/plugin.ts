import type { Plugin } from '@/lib/engine/plugins/plugin'
import { getRun } from '@/lib/report/runs/get-run'
import { draftFollowUp } from './editions/draft'

export const REPORT_PLUGIN: Plugin = {
  onTriageChanged: draftFollowUp,
  readCurrentOutput: async (runId) => (await getRun(runId)).output,
}
