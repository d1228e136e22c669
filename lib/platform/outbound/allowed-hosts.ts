import { z } from 'zod'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { hostListSchema, hostsFromEnvironment } from './host-pattern'

const networkSchema = z.object({ allowedHosts: hostListSchema })
const storedNetworkSchema = z.object({ allowedHosts: z.array(z.string()) })
const networkSetting = jsonSetting(
  'network',
  storedNetworkSchema,
  { allowedHosts: [] },
  { rules: networkSchema },
)

export interface Network {
  allowedHosts: string[]
  /** This process's `PAICHA_ALLOWED_HOSTS`, which count as well. */
  fromEnvironment: string[]
}

export async function getNetwork(actor: Actor): Promise<Network> {
  requireRole(actor, 'admin')
  return { ...(await networkSetting.get()), fromEnvironment: hostsFromEnvironment() }
}

export const setNetwork = networkSetting.change

/** Read for each request, so that a change reaches every worker at once. */
export async function allowedHosts(): Promise<string[]> {
  return [...(await networkSetting.get()).allowedHosts, ...hostsFromEnvironment()]
}
