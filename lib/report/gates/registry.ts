import type { Definition } from '@/lib/workflow/definition'
import { exemption, type Gate, type GateResult, runGate } from '@/lib/workflow/gate-result'
import { REVIEWS_GATE } from '@/lib/workflow/reviews-gate'
import { FILE_GATE, type FileSubject } from './file-gate'
import { NOTICE_GATE } from './notice-gate'
import type { ReportSubject } from './report-text'
import { SOURCES_GATE } from './sources-gate'
import { STORY_GATE } from './story-gate'
import { SUMMARY_GATE } from './summary-gate'

export type WrittenReport = ReportSubject & FileSubject

export const REPORT_GATES = [SOURCES_GATE, NOTICE_GATE, SUMMARY_GATE, STORY_GATE, FILE_GATE]

export function checkWritten(report: WrittenReport, definition: Definition): Promise<GateResult[]> {
  return Promise.all(
    REPORT_GATES.map((gate: Gate) => exemption(gate, definition) ?? runGate(gate, () => report)),
  )
}

/** Every built-in gate. `paicha doctor` proves each on its samples. */
export const GATES: Gate[] = [...REPORT_GATES, REVIEWS_GATE]
