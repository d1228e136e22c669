import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { environment } from '@/lib/platform/config/environment'
import { packageRoot } from '@/lib/platform/config/package-root'
import type { Interpreter } from './interpreter'
import { misplaced } from './unavailable'

export type Mount =
  { kind: 'read' | 'write' | 'link'; source: string; target: string } | { kind: 'hide'; target: string }

/** Where the sandbox has things of its own. */
export const INSIDE = { home: '/workflow', temporary: '/tmp', runner: '/paicha' } as const

/** Not a whole prefix: it may be a home directory, or `~/.local`, or have an `etc`. */
const PREFIX_PARTS = ['bin', 'lib', 'lib64', 'libexec', 'share/zoneinfo', 'pyvenv.cfg']
const SYSTEM_PARTS = ['/usr/sbin', '/usr/share', '/etc/alternatives', '/etc/ld.so.cache', '/etc/localtime']
/** Links into /usr on most systems. */
const TOP_FOLDERS = ['/bin', '/sbin', '/lib', '/lib64']

/** The read-only part of the sandbox: the system's programs and libraries, and the interpreter's. */
export function interpreterMounts({ executable, prefixes }: Interpreter): Mount[] {
  const roots = [
    '/usr',
    '/usr/local',
    ...prefixes,
    ...prefixes.map((prefix) => realpathSync(/* turbopackIgnore: true */ prefix)),
  ]
  const parts = roots.flatMap((root) =>
    PREFIX_PARTS.map((part) => path.join(/* turbopackIgnore: true */ root, part)),
  )
  const mounts: Mount[] = []
  for (const target of new Set([...TOP_FOLDERS, ...SYSTEM_PARTS, ...parts])) {
    if (!existsSync(/* turbopackIgnore: true */ target)) continue
    const source = realpathSync(/* turbopackIgnore: true */ target)
    const merged = TOP_FOLDERS.includes(target) && /^\/usr\/(s?bin|lib|lib64)$/.test(source)
    mounts.push({ kind: merged ? 'link' : 'read', source, target })
  }
  for (const target of linkChain(executable)) {
    if (mounts.some((mount) => isWithin(target, mount.target))) continue
    const source = realpathSync(/* turbopackIgnore: true */ target)
    mounts.push({ kind: source === target ? 'read' : 'link', source, target })
  }
  // Code can write there, so it could swap a mount point for a link before the next call.
  const taken = Object.values(INSIDE).find((place) => mounts.some(({ target }) => isWithin(target, place)))
  if (taken) throw misplaced(taken)
  // Outermost first, so that an interpreter inside a hidden folder still shows.
  return [...mounts, ...covers(mounts)].sort((a, b) => a.target.length - b.target.length)
}

/** An empty folder over each private one that a mount would bring along. */
function covers(mounts: Mount[]): Mount[] {
  const places = [environment().home, packageRoot(), ...homeDirectories()]
  const secrets = places
    .filter((place) => existsSync(/* turbopackIgnore: true */ place))
    .map((place) => realpathSync(/* turbopackIgnore: true */ place))
  const targets = mounts.flatMap((mount) =>
    mount.kind === 'read'
      ? secrets
          .filter((secret) => isWithin(secret, mount.source))
          .map((secret) =>
            path.join(/* turbopackIgnore: true */ mount.target, path.relative(mount.source, secret)),
          )
      : [],
  )
  return [...new Set(targets)].map((target) => ({ kind: 'hide', target }))
}

/** Of people only: system accounts have homes such as /bin. */
function homeDirectories(): string[] {
  const accounts = existsSync('/etc/passwd') ? readFileSync('/etc/passwd', 'utf8').split('\n') : []
  const people = accounts
    .map((line) => line.split(':'))
    .filter(([, , id]) => id === '0' || Number(id) >= 1000)
  return [homedir(), ...people.flatMap((fields) => fields[5] || [])]
}

function linkChain(file: string): string[] {
  if (!lstatSync(/* turbopackIgnore: true */ file).isSymbolicLink()) return [file]
  return [
    file,
    ...linkChain(
      path.resolve(
        /* turbopackIgnore: true */ realpathSync(/* turbopackIgnore: true */ path.dirname(file)),
        readlinkSync(/* turbopackIgnore: true */ file),
      ),
    ),
  ]
}

function isWithin(file: string, folder: string): boolean {
  return file === folder || file.startsWith(`${folder}/`)
}
