import { z } from 'zod'
import { type Actor, requireRole } from '@/lib/accounts/roles'
import { AppError } from '@/lib/base/errors'
import { readSetting, writeSetting } from '@/lib/settings/settings'
import { hostPatternSchema, isHostPattern } from './host-pattern'

export const networkSchema = z.object({ allowedHosts: z.array(hostPatternSchema).max(1000) })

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

export function hostsFromEnvironment(): string[] {
  const entries = (process.env.PAICHA_ALLOWED_HOSTS ?? '').split(/[\s,]+/).filter(Boolean)
  const wrong = entries.find((entry) => !isHostPattern(entry))
  if (wrong === undefined) return entries
  throw new AppError('malformed', 'invalid-environment', {
    en: `PAICHA_ALLOWED_HOSTS must list hosts, host:port pairs or CIDR ranges, not "${wrong}".`,
    zh: `PAICHA_ALLOWED_HOSTS 须为主机、主机:端口或 CIDR 网段的列表，“${wrong}”不符合要求。`,
  })
}

async function storedHosts(): Promise<string[]> {
  return (await readSetting<z.output<typeof networkSchema>>('network'))?.allowedHosts ?? []
}
