import { findProgram } from '@/lib/platform/config/find-program'
import { childPath } from '../protocol'
import { type Folder, SANDBOX_USER } from './folder'
import type { Interpreter } from './interpreter'
import { INSIDE, interpreterMounts, type Mount } from './mounts'
import { canFilter } from './seccomp'
import { programMissing, unsupportedSystem } from './unavailable'

export interface Sandbox {
  bwrap: string
  /** Set when the server runs as root. */
  setpriv: string | null
  mounts: Mount[]
}

export const DESCRIPTORS = { channel: 3, seccomp: 4, info: 5 } as const

const FLAGS = { read: '--ro-bind', write: '--bind', link: '--symlink' }

export function planSandbox(interpreter: Interpreter): Sandbox {
  if (!canFilter()) throw unsupportedSystem()
  return {
    bwrap: required('bwrap', 'bubblewrap'),
    setpriv: process.getuid?.() === 0 ? required('setpriv', 'util-linux') : null,
    mounts: interpreterMounts(interpreter),
  }
}

function required(name: string, packageName: string): string {
  const program = findProgram(name)
  if (!program) throw programMissing(name, packageName)
  return program
}

/** The words to put before a command so that it runs in the sandbox. */
export function confine({ bwrap, setpriv, mounts: readOnly }: Sandbox, folder: Folder): string[] {
  const mounts: Mount[] = [
    ...readOnly,
    { kind: 'read', source: childPath('python'), target: INSIDE.runner },
    { kind: 'write', source: folder.home, target: INSIDE.home },
    { kind: 'write', source: folder.temporary, target: INSIDE.temporary },
    // multiprocessing keeps its locks there.
    { kind: 'write', source: folder.temporary, target: '/dev/shm' },
  ]
  if (!setpriv) return [bwrap, ...sandboxArguments(mounts)]

  // The process limit does not bind root, so root hands over to another user. That user may not be able
  // to reach the sources (/root/.pyenv, the data folder), so a first bubblewrap puts them within reach.
  const staging = ['--die-with-parent', '--bind', '/', '/', '--dev', '/dev', '--dir', '/dev/staged']
  const staged = mounts.map((mount, index) => {
    if (mount.kind === 'hide' || mount.kind === 'link' || isSystemPath(mount.source)) return mount
    const source = `/dev/staged/${index}`
    staging.push('--bind', mount.source, source)
    return { ...mount, source }
  })
  const handOver = [
    setpriv,
    `--reuid=${SANDBOX_USER}`,
    `--regid=${SANDBOX_USER}`,
    '--clear-groups',
    '--inh-caps=-all',
  ]
  // --die-with-parent works only if the parent may signal the child. The first bubblewrap gives up the
  // right to signal another user, so a shell that keeps it stays between the two.
  const relay = ['/bin/sh', '-c', '"$@"; exit', 'sh']
  return [bwrap, ...staging, ...relay, ...handOver, bwrap, ...sandboxArguments(staged)]
}

/** Within anyone's reach already; each mount that is spared saves time. */
function isSystemPath(source: string): boolean {
  return /^\/(usr(\/local)?|etc)\/[^/]+$/.test(source)
}

function sandboxArguments(mounts: Mount[]): string[] {
  // These are in memory, where what is written would count against no limit.
  const sealed = [...mounts.filter(({ kind }) => kind === 'hide').map(({ target }) => target), '/dev', '/']
  return [
    ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL', '--hostname', 'sandbox'],
    ...['--seccomp', `${DESCRIPTORS.seccomp}`, '--info-fd', `${DESCRIPTORS.info}`],
    ...['--proc', '/proc', '--dev', '/dev'],
    ...mounts.flatMap((mount) =>
      mount.kind === 'hide' ? ['--tmpfs', mount.target] : [FLAGS[mount.kind], mount.source, mount.target],
    ),
    ...sealed.flatMap((target) => ['--remount-ro', target]),
    ...['--chdir', INSIDE.home, '--'],
  ]
}
