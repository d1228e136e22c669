import type { Transaction } from '@/lib/platform/db/client'
import { reachOf } from './confine'
import { Mask } from './mask'
import { type OpenSecret, openAllSecrets, secretsLastOpened } from './secrets'

const MOST_KEPT = 20

const compiled = new Map<string, Mask>()

/** Hides the stored secrets in what enters or leaves a run, whichever step sent them. */
export async function storedMask(tx?: Transaction): Promise<Mask> {
  return maskOf(await openAllSecrets(tx), () => false)
}

/**
 * For what comes back from `url`, which was sent `sent` now and may have been sent others before.
 * The run's driver, and each step that sends a secret, has just read them all.
 */
export async function replyMask(url: URL | null, sent: OpenSecret[]): Promise<Mask> {
  const stored = await secretsLastOpened()
  const others = stored.filter((each) => !sent.some(({ value }) => value === each.value))
  const mayGo = await reachOf(others)
  return maskOf([...sent, ...others], (each) => sent.includes(each) || (!!url && mayGo(each, url)))
}

/** Elsewhere than from a secret's own hosts, a plain word or the hosts' own address is somebody's data. */
function maskOf(secrets: OpenSecret[], mayBeEchoed: (secret: OpenSecret) => boolean): Mask {
  const hidden = secrets
    .map((secret) => ({ ...secret, sparing: !mayBeEchoed(secret) }))
    .filter((secret) => !(secret.sparing && isOwnAddress(secret)))
  // Compiling a mask costs more than a quick step does.
  const key = JSON.stringify(hidden)
  const known = compiled.get(key)
  if (known) return known
  if (compiled.size >= MOST_KEPT) compiled.clear()
  const mask = new Mask(hidden)
  compiled.set(key, mask)
  return mask
}

/** Such as `https://siem.example.com`, which says no more than its list of hosts. */
function isOwnAddress({ value, hosts }: OpenSecret): boolean {
  const host = value.replace(/^https?:\/\/|\/$/g, '')
  return hosts.includes(host) || hosts.includes(host.replace(/:\d+$/, ''))
}
