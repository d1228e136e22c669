import { spawn } from 'node:child_process'
import { chmod, lchown, lstat, open, readdir, stat } from 'node:fs/promises'
import path from 'node:path'
import { AppError } from '@/lib/base/errors'

/** Postgres refuses to run as root, so root runs it as "nobody". */
const NOBODY = 65534
const isRoot = (): boolean => process.getuid?.() === 0

export interface Outcome {
  ok: boolean
  output: string
}

/** A folder as the server's user sees it. */
export interface ServerFolder {
  path: string
  /** The real folder, when `path` names it through a descriptor that programs must inherit. */
  inherit?: string
}

export async function runAsServerUser(
  program: string,
  args: string[],
  folder?: ServerFolder,
): Promise<Outcome> {
  const handle = folder?.inherit ? await open(folder.inherit) : null
  try {
    return await new Promise<Outcome>((resolve) => {
      const child = spawn(program, args, {
        ...(isRoot() ? { uid: NOBODY, gid: NOBODY } : {}),
        cwd: '/',
        // Neither our secrets nor the caller's PG* settings belong in the server.
        env: { PATH: process.env.PATH, LC_ALL: 'C', NODE_ENV: 'production' },
        // Out of reach of Ctrl-C, which would cut initdb or pg_ctl short.
        detached: true,
        stdio: ['ignore', 'pipe', 'pipe', handle?.fd ?? 'ignore'],
      })
      let output = ''
      for (const stream of [child.stdout, child.stderr]) {
        stream?.on('data', (chunk: Buffer) => {
          output += chunk.toString()
        })
      }
      child.on('error', (error) => resolve({ ok: false, output: error.message }))
      child.on('close', (code) => resolve({ ok: code === 0, output: output.trim() }))
    })
  } finally {
    await handle?.close()
  }
}

/** Hands over a file or folder of root's, with its contents: it may be a copy restored by root. */
export async function giveToServerUser(file: string): Promise<void> {
  const found = await lstat(file)
  if (!isRoot() || found.uid === NOBODY) return
  if (found.uid !== 0) {
    const message = `${file} belongs to user ${found.uid}, who would lose access to it. Run Paicha as that user, not as root.`
    throw new AppError('unusable-home', message)
  }
  const contents = found.isDirectory() ? await readdir(file, { recursive: true }) : []
  // The folder itself goes last, so that an interrupted hand-over is done again.
  for (const name of contents) await lchown(path.join(file, name), NOBODY, NOBODY)
  await lchown(file, NOBODY, NOBODY)
}

/**
 * Lets the server's user into `folder`, a child of the data folder. The data folder itself may be
 * opened for passing through (not for listing); folders above it are never changed.
 */
export async function reachFolder(folder: string): Promise<ServerFolder> {
  const direct = { path: folder }
  if (!isRoot() || (await canEnter(direct))) return direct

  const home = path.dirname(folder)
  if (await canEnter({ path: path.dirname(home) })) {
    await chmod(home, (await stat(home)).mode | 0o001)
    if (await canEnter(direct)) return direct
  }

  // Linux resolves this link straight to the open folder, so the server gets that folder and no more.
  const inherited = { path: '/proc/self/fd/3', inherit: folder }
  if (await canEnter(inherited)) return inherited

  throw new AppError(
    'unusable-home',
    `Postgres cannot run as root, and user ${NOBODY} may not enter a folder above ${home}. Set PAICHA_HOME to a folder such as /var/lib/paicha, run as an ordinary user, or set DATABASE_URL.`,
  )
}

async function canEnter(folder: ServerFolder): Promise<boolean> {
  return (await runAsServerUser('/bin/sh', ['-c', 'test -x "$0"', folder.path], folder)).ok
}
