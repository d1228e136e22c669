import type { Plugin } from '@/lib/engine/plugins/plugin'
import { getRun } from '@/lib/report/runs/get-run'

export const REPORT_PLUGIN: Plugin = {
  readCurrentOutput: async (runId) => (await getRun(runId)).output,
}
