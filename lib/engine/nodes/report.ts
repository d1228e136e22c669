import type { JsonObject } from '@/lib/base/json'
import { isLanguage } from '@/lib/base/language'
import { storeReport } from '@/lib/report/files/reports'
import type { NodeOf } from '@/lib/workflow/node-types'
import type { Work } from './work'

export function report(node: NodeOf<'report'>, inputs: JsonObject): Work {
  const language = node.language ?? (isLanguage(inputs.lang) ? inputs.lang : 'zh')
  return {
    kind: 'effect',
    perform: async ({ runId, idempotencyKey }) => ({
      [node.output_key || 'report']: await storeReport(runId, language, idempotencyKey),
    }),
  }
}
