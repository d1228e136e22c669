import { isLanguage } from '@/lib/base/language'
import type { Plugin } from '@/lib/engine/plugins/plugin'
import type { Runners } from '@/lib/engine/plugins/work'
import { settingText } from '@/lib/workflow/vocabulary'
import { draftFollowUp } from './editions/draft'
import { storeReport } from './files/reports'
import { REPORT_VOCABULARY } from './gates/vocabulary'
import { getRun } from './runs/get-run'

const runners: Runners<typeof REPORT_VOCABULARY.nodeTypes> = {
  report(node, inputs) {
    const language = node.language ?? (isLanguage(inputs.lang) ? inputs.lang : 'zh')
    return {
      kind: 'effect',
      perform: async ({ runId, idempotencyKey }) => ({
        [settingText(node, 'output_key')]: await storeReport(runId, language, idempotencyKey),
      }),
    }
  },
}

export const REPORT_PLUGIN: Plugin = {
  vocabulary: [REPORT_VOCABULARY],
  runners,
  onTriageChanged: draftFollowUp,
  readCurrentOutput: async (runId) => (await getRun(runId)).output,
}
