'use server'

import { refresh } from 'next/cache'
import { perform } from '@/app/_shared/action'
import { SECRETS } from '@/app/api/_operations/server'
import type { Outcome } from '@/components/ui/outcome'

export async function setSecretAction(name: unknown, body: unknown): Promise<Outcome> {
  return perform(SECRETS.setSecret, { name, body }, refresh)
}

export async function deleteSecretAction(name: unknown): Promise<Outcome> {
  return perform(SECRETS.deleteSecret, { name }, refresh)
}
