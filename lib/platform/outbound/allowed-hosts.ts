import { z } from 'zod'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { readSetting, writeSetting } from '@/lib/platform/settings/settings'
import { hostsFromEnvironment } from './environment-hosts'
import { hostListSchema } from './host-pattern'

export const networkSchema = z.object({ allowedHosts: hostListSchema })

export interface Network {
  allowedHosts: string[]
  /** This process's `PAICHA_ALLOWED_HOSTS`, which count as well. */
  fromEnvironment: string[]
}

export async function getNetwork(actor: Actor): Promise<Network> {
  requireRole(actor, 'admin')
  return { allowedHosts: await storedHosts(), fromEnvironment: hostsFromEnvironment() }
}

export async function setNetwork(actor: Actor, input: unknown): Promise<void> {
  await writeSetting(actor, 'network', networkSchema, input)
}

/** Read for each request, so that a change reaches every worker at once. */
export async function allowedHosts(): Promise<string[]> {
  return [...(await storedHosts()), ...hostsFromEnvironment()]
}

async function storedHosts(): Promise<string[]> {
  return (await readSetting<z.output<typeof networkSchema>>('network'))?.allowedHosts ?? []
}
