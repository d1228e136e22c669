'use server'

import { headers } from 'next/headers'
import { z } from 'zod'
import { asRole, asUser, changeAs, redraw, requireShown } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { forgetModelAnswers } from '@/lib/ops/health/service-checks'
import { deleteGroup, saveGroup } from '@/lib/platform/accounts/groups'
import { changePassword } from '@/lib/platform/accounts/sessions'
import { createOwnToken, revokeToken } from '@/lib/platform/accounts/tokens'
import { createUser, renameUser, resetPassword, setActive, setRole } from '@/lib/platform/accounts/users'
import { getNetwork, setNetwork } from '@/lib/platform/outbound/allowed-hosts'
import { setPythonSettings } from '@/lib/platform/sandbox/settings'
import { pythonStatus } from '@/lib/platform/sandbox/status'
import { setSelfApproval } from '@/lib/report/editions/review'
import { setRetention } from '@/lib/triage/runs/retention'
import { getLetterhead, setDueDays, setLetterhead } from '@/lib/triage/settings'

const passwordSchema = z.object({ password: z.string() })

export async function setLetterheadAction(shown: unknown, input: unknown): Promise<Outcome> {
  return changeAs('admin', async (actor) => {
    requireShown(shown, await getLetterhead())
    await setLetterhead(actor, input)
  })
}

export async function createUserAction(input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => createUser(actor, input))
}

export async function setRoleAction(userId: string, role: string): Promise<Outcome> {
  return changeAs('admin', (actor) => setRole(actor, parseWith(plainLine, userId), role))
}

export async function resetPasswordAction(userId: string, input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) =>
    resetPassword(actor, parseWith(plainLine, userId), parseWith(passwordSchema, input).password),
  )
}

export async function changePasswordAction(input: unknown): Promise<Outcome> {
  return asUser(async () => {
    const { current, password } = parseWith(passwordSchema.extend({ current: z.string() }), input)
    await changePassword(await headers(), current, password)
  })
}

export async function createTokenAction(label: unknown): Promise<Outcome<string>> {
  return asUser((actor) => createOwnToken(actor, label).then(redraw))
}

export async function revokeTokenAction(id: string): Promise<Outcome> {
  return changeAs('viewer', (actor) => revokeToken(actor, parseWith(plainLine, id)))
}

export async function renameUserAction(userId: unknown, input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => renameUser(actor, parseWith(plainLine, userId), input))
}

export async function setActiveAction(userId: unknown, active: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) =>
    setActive(actor, parseWith(plainLine, userId), parseWith(z.boolean(), active)),
  )
}

export async function saveGroupAction(id: unknown, input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => saveGroup(actor, parseWith(plainLine.nullable(), id), input))
}

export async function deleteGroupAction(id: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => deleteGroup(actor, parseWith(plainLine, id)))
}

export async function setSelfApprovalAction(allowed: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => setSelfApproval(actor, allowed))
}

export async function setDueDaysAction(input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => setDueDays(actor, input))
}

export async function setRetentionAction(input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => setRetention(actor, input))
}

export async function setNetworkAction(shown: unknown, input: unknown): Promise<Outcome> {
  return changeAs('admin', async (actor) => {
    requireShown(shown, await getNetwork(actor))
    await setNetwork(actor, input)
  })
}

export async function setPythonAction(input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => setPythonSettings(actor, input))
}

export async function checkPythonAction(): Promise<Outcome> {
  return changeAs('admin', () => pythonStatus({ fresh: true }))
}

export async function forgetResultsAction(): Promise<Outcome> {
  return asRole('admin', async () => forgetModelAnswers())
}
