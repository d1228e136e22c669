import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { prepareEdition, writeEdition } from '@/lib/report/editions/draft'
import { getEdition } from '@/lib/report/editions/edition'
import { decideEdition, submitEdition } from '@/lib/report/editions/review'
import { setLetterhead } from '@/lib/triage/settings'
import { ANALYST, person } from './runs'
import { CHOICES, LETTERHEAD } from './triage-cases'

export const APPROVER = person('analyst', 'Li')

export async function seen(id, rest = {}) {
  return { version: (await getEdition(id)).version, ...rest }
}

/** Takes a run's next edition as far as `state`, and returns its id. */
export async function editionIn(state, runId, wording = {}) {
  await setLetterhead(COMMAND_LINE, LETTERHEAD)
  const id = await prepareEdition(ANALYST, runId)
  const { kind } = await getEdition(id)
  await writeEdition(
    ANALYST,
    id,
    await seen(id, { ...CHOICES, recipient: '示例市网信办', kind, language: 'zh', ...wording }),
  )
  if (state !== 'draft') await submitEdition(ANALYST, id, await seen(id))
  if (state === 'approved') await decideEdition(APPROVER, id, await seen(id, { approve: true }))
  return id
}
