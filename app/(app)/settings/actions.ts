'use server'

import { refresh } from 'next/cache'
import { headers } from 'next/headers'
import { z } from 'zod'
import { asRole, asUser, requireShown } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import type { Actor, Role } from '@/lib/platform/accounts/roles'
import { changePassword } from '@/lib/platform/accounts/sessions'
import { createOwnToken, revokeToken } from '@/lib/platform/accounts/tokens'
import { createUser, resetPassword, setRole } from '@/lib/platform/accounts/users'
import { getDetectionTools, getLetterhead, setDetectionTools, setLetterhead } from '@/lib/triage/settings'

const passwordSchema = z.object({ password: z.string() })

function change<Value>(role: Role, work: (actor: Actor) => Promise<Value>): Promise<Outcome<Value>> {
  return asRole(role, async (actor) => {
    const value = await work(actor)
    refresh()
    return value
  })
}

export async function setLetterheadAction(shown: unknown, input: unknown): Promise<Outcome> {
  return change('admin', async (actor) => {
    requireShown(shown, await getLetterhead())
    await setLetterhead(actor, input)
  })
}

export async function setDetectionToolsAction(shown: unknown, input: unknown): Promise<Outcome> {
  return change('admin', async (actor) => {
    requireShown(shown, await getDetectionTools())
    await setDetectionTools(actor, input)
  })
}

export async function createUserAction(input: unknown): Promise<Outcome> {
  return change('admin', (actor) => createUser(actor, input))
}

export async function setRoleAction(userId: string, role: string): Promise<Outcome> {
  return change('admin', (actor) => setRole(actor, parseWith(plainLine, userId), role))
}

export async function resetPasswordAction(userId: string, input: unknown): Promise<Outcome> {
  return change('admin', (actor) =>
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
  return change('viewer', (actor) => createOwnToken(actor, label))
}

export async function revokeTokenAction(id: string): Promise<Outcome> {
  return change('viewer', (actor) => revokeToken(actor, parseWith(plainLine, id)))
}
