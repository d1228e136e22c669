'use server'

import { headers } from 'next/headers'
import { z } from 'zod'
import { asUser, changeAs, redraw, requireShown } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { changePassword } from '@/lib/platform/accounts/sessions'
import { createOwnToken, revokeToken } from '@/lib/platform/accounts/tokens'
import { createUser, resetPassword, setRole } from '@/lib/platform/accounts/users'
import { getDetectionTools, getLetterhead, setDetectionTools, setLetterhead } from '@/lib/triage/settings'

const passwordSchema = z.object({ password: z.string() })

export async function setLetterheadAction(shown: unknown, input: unknown): Promise<Outcome> {
  return changeAs('admin', async (actor) => {
    requireShown(shown, await getLetterhead())
    await setLetterhead(actor, input)
  })
}

export async function setDetectionToolsAction(shown: unknown, input: unknown): Promise<Outcome> {
  return changeAs('admin', async (actor) => {
    requireShown(shown, await getDetectionTools())
    await setDetectionTools(actor, input)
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
