'use server'

import { headers } from 'next/headers'
import { redirect } from 'next/navigation'
import { z } from 'zod'
import { asAnyone } from '@/app/_shared/action'
import { localPath } from '@/app/_shared/search-params'
import type { Outcome } from '@/components/ui/outcome'
import { parseWith } from '@/lib/base/parse-with'
import { clientOf } from '@/lib/platform/accounts/client-address'
import { signIn } from '@/lib/platform/accounts/sessions'
import { createFirstAdmin } from '@/lib/platform/accounts/setup'

const credentials = z.object({ email: z.string(), password: z.string() })

export async function signInAction(next: string, input: unknown): Promise<Outcome> {
  return asAnyone(async () => {
    const { email, password } = parseWith(credentials, input)
    await signIn(await headers(), email, password)
    redirect(localPath(next))
  })
}

export async function setUpAction(input: unknown): Promise<Outcome> {
  return asAnyone(async () => {
    const { code, email, password } = parseWith(credentials.extend({ code: z.string() }), input)
    await createFirstAdmin(code, input, clientOf(await headers()))
    await signIn(await headers(), email, password)
    redirect('/')
  })
}
