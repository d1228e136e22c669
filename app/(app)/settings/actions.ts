'use server'

import { refresh } from 'next/cache'
import { headers } from 'next/headers'
import { z } from 'zod'
import { asUser } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import type { Actor } from '@/lib/accounts/roles'
import { changePassword } from '@/lib/accounts/sessions'
import { createOwnToken, revokeToken } from '@/lib/accounts/tokens'
import { createUser, resetPassword, setRole } from '@/lib/accounts/users'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { setDetectionTools, setLetterhead } from '@/lib/settings/settings'

const passwordSchema = z.object({ password: z.string() })

function change<Value>(work: (actor: Actor) => Promise<Value>): Promise<Outcome<Value>> {
  return asUser(async (actor) => {
    const value = await work(actor)
    refresh()
    return value
  })
}

export async function setLetterheadAction(input: unknown): Promise<Outcome> {
  return change((actor) => setLetterhead(actor, input))
}

export async function setDetectionToolsAction(input: unknown): Promise<Outcome> {
  return change((actor) => setDetectionTools(actor, input))
}

export async function createUserAction(input: unknown): Promise<Outcome> {
  return change((actor) => createUser(actor, input))
}

export async function setRoleAction(userId: string, role: string): Promise<Outcome> {
  return change((actor) => setRole(actor, parseWith(plainLine, userId), role))
}

export async function resetPasswordAction(userId: string, input: unknown): Promise<Outcome> {
  return change((actor) =>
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
  return change((actor) => createOwnToken(actor, label))
}

export async function revokeTokenAction(id: string): Promise<Outcome> {
  return change((actor) => revokeToken(actor, parseWith(plainLine, id)))
}
