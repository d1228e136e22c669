import type { Plugin } from '@/lib/engine/plugins/plugin'
import { ANSWER_VOCABULARY } from '@/lib/triage/rules/workflow/answers'
import { TRIAGE_VOCABULARY } from '@/lib/triage/rules/workflow/vocabulary'
import { VULN_TRIAGE_WORKFLOW } from './cases/built-in'
import { followUp, followUpAnswer, followUpSkips } from './cases/follow-up'
import { hasTriage } from './cases/parts'
import { DEVICE_TOOLS } from './devices/tools'
import { applyHeldAnswers } from './notices/held-answers'
import { reachNoticeUnits } from './notices/send-notice'
import { openScratchTriage, TRIAGE_TOOLS } from './tools/triage-tools'

export const TRIAGE_PLUGIN: Plugin = {
  tools: [...TRIAGE_TOOLS, ...DEVICE_TOOLS],
  vocabulary: [TRIAGE_VOCABULARY, ANSWER_VOCABULARY],
  workflows: [VULN_TRIAGE_WORKFLOW],
  async onAsked(tx, runId) {
    // By its first question a triage has been looked up and matched.
    await reachNoticeUnits(tx, runId)
    await applyHeldAnswers(tx, runId)
  },
  onAnswered: followUpAnswer,
  async onUnanswered(tx, question) {
    // No step asks a unit its next question.
    if (question.unitId !== null) await followUp(tx, question)
  },
  onSkipped: followUpSkips,
  takesLateAnswers: hasTriage,
  equipTrial: openScratchTriage,
}
