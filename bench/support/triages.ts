import assert from 'node:assert/strict'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { setSelfApproval } from '@/lib/report/editions/review'
import type { EditionView } from '@/lib/report/editions/view'
import type { Run } from '@/lib/report/runs/get-run'
import { setLetterhead } from '@/lib/triage/settings'
import { CHOICES, LETTERHEAD, NOTICE } from '@/test/triage-cases'
import type { Visitor } from './site'

/** One of the sample records, about vendure. */
export const VULNERABILITY = 'CVE-2026-40887'

export const NO = { finding: 'no', checked: '三月以来的访问日志和流量告警' }
export const REPORT = { decision: 'report', scope: CHOICES.scope, next_steps: CHOICES.nextSteps }

/** Fills in the letterhead, and lets one person approve their own report. */
export async function allowIssuing(): Promise<void> {
  await setLetterhead(COMMAND_LINE, LETTERHEAD)
  await setSelfApproval(COMMAND_LINE, true)
}

export function startRun(visitor: Visitor, workflowId: string, input: object): Promise<Run> {
  return visitor.api('POST', '/runs?wait=120', { workflowId, input })
}

export function startTriage(visitor: Visitor, input: object = {}): Promise<Run> {
  return startRun(visitor, 'vuln-triage', { text: VULNERABILITY, notice: NOTICE, ...input })
}

/** Gives each answer in turn, and returns the run once it waits again or has ended. */
export async function answer(visitor: Visitor, run: Run, answers: Record<string, object>): Promise<Run> {
  let latest = run
  for (const [nodeId, values] of Object.entries(answers)) {
    const question = latest.questions.find((each) => each.nodeId === nodeId && each.state === 'open')
    assert(question, `${nodeId} is not open.`)
    await visitor.api('POST', `/questions/${question.id}/answer`, { values })
    latest = await visitor.api('GET', `/runs/${run.id}?wait=120`)
  }
  return latest
}

export function takeStep(
  visitor: Visitor,
  { id, version }: EditionView,
  step: 'submit' | 'decision' | 'issue',
  body: object = {},
): Promise<EditionView> {
  return visitor.api('POST', `/editions/${id}/${step}`, { version, ...body })
}
