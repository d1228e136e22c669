import { z } from 'zod'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { hostListSchema, hostsFromEnvironment } from './host-pattern'

const networkSchema = z.object({ allowedHosts: hostListSchema })
const networkSetting = jsonSetting('network', z.object({ allowedHosts: z.array(z.string()) }), {
  allowedHosts: [],
})

export interface Network {
  allowedHosts: string[]
  /** This process's `PAICHA_ALLOWED_HOSTS`, which count as well. */
  fromEnvironment: string[]
}

export async function getNetwork(actor: Actor): Promise<Network> {
  requireRole(actor, 'admin')
  return { ...(await networkSetting.get()), fromEnvironment: hostsFromEnvironment() }
}

export async function setNetwork(actor: Actor, input: unknown): Promise<void> {
  await networkSetting.change(actor, input, networkSchema)
}

/** Read for each request, so that a change reaches every worker at once. */
export async function allowedHosts(): Promise<string[]> {
  return [...(await networkSetting.get()).allowedHosts, ...hostsFromEnvironment()]
}
