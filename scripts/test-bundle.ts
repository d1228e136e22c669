// Makes the bundle and uses it as a server with no internet would: in a network namespace that has only
// loopback, as an ordinary user, with no Node.js on PATH, on its own Postgres and in a path with a space.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { networkInterfaces } from 'node:os'
import path from 'node:path'
import { packageRoot } from '@/lib/platform/config/package-root'
import { findProgram } from '@/test/programs'
import { FOR_DEVELOPERS } from './bundle/copy-app'
import { handToOrdinaryUser, inTemporaryFolder, type Place, run, userEnvironment } from './smoke/place'
import { assertRunsJavascript } from './smoke/runs-code'
import { assertServesApp } from './smoke/serves-app'
import { assertWritesReport } from './smoke/writes-report'

const INSIDE = '--inside-namespace'

function runAgainWithoutNetwork(): void {
  // An ordinary user needs a user namespace for it, and gives up its powers once loopback is up.
  const [enter, leave] =
    process.getuid?.() === 0
      ? [[], '']
      : [['--map-current-user', '--keep-caps'], 'setpriv --ambient-caps=-all --inh-caps=-all']
  const shell = ['sh', '-c', `ip link set lo up && exec ${leave} "$@"`, 'sh']
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1), INSIDE]
  execFileSync('unshare', ['--net', ...enter, ...shell, ...self], { stdio: 'inherit' })
}

/** Returns the folder that the archive unpacks to. */
function makeAndUnpack(folder: string): string {
  const checkout = { cwd: packageRoot(), env: userEnvironment(folder) }
  const flags = process.argv.slice(2).filter((flag) => flag !== INSIDE)
  const archive = run(checkout, 'npm', 'run', '--silent', 'bundle', '--', '--out', folder, ...flags).trim()
  const there = { ...checkout, cwd: folder }
  run(there, 'sha256sum', '--check', `${archive}.sha256`)
  run(there, 'tar', '-xzf', archive)
  return archive.replace(/\.tar\.gz$/, '')
}

/** Next lists the files that each page and its own server can load. */
function assertHoldsWhatNextLoads(app: string): void {
  const built = path.join(packageRoot(), '.next')
  const traces = readdirSync(built, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /^(server\/|next-).*\.nft\.json$/.test(file),
  )
  const traced = new Set(
    traces.flatMap((trace) => {
      const { files }: { files: string[] } = JSON.parse(readFileSync(path.join(built, trace), 'utf8'))
      return files.map((file) => path.relative(packageRoot(), path.join(built, trace, '..', file)))
    }),
  )
  const needed = [...traced].filter(
    (file) => /^(node_modules|\.next)\//.test(file) && !FOR_DEVELOPERS.test(file),
  )
  assert(needed.length > 100, `Next's traces list only ${needed.length} files.`)
  assert.deepEqual(
    needed.filter((file) => !existsSync(path.join(app, file))),
    [],
  )
}

async function useBundle(folder: string): Promise<void> {
  assert.deepEqual(Object.keys(networkInterfaces()), ['lo'])
  chmodSync(folder, 0o755)
  const top = makeAndUnpack(path.join(folder, 'with space'))
  for (const file of ['LICENSE', 'node/LICENSE', 'app/THIRD-PARTY.tsv', 'paicha.service', 'nginx.conf']) {
    assert(existsSync(path.join(top, file)), `The bundle lacks ${file}.`)
  }
  assert(!existsSync(`${top}/app/node_modules/vitest`), 'The bundle holds development packages.')
  assertHoldsWhatNextLoads(`${top}/app`)

  const [programs, home] = [path.join(folder, 'bin'), path.join(folder, 'my home')]
  for (const each of [programs, home]) mkdirSync(each)
  symlinkSync(findProgram('readlink') ?? 'readlink', path.join(programs, 'readlink'))
  symlinkSync(path.join(top, 'paicha'), path.join(programs, 'paicha'))
  const env = { PATH: programs, PAICHA_HOME: `${home}/data`, PAICHA_OFFLINE: '1', PAICHA_POSTGRES: 'bundled' }
  const place: Place = { cwd: home, env: { ...env, NODE_ENV: 'production' }, ...handToOrdinaryUser(home) }

  await assertServesApp(place, 'paicha', 'start')
  assertRunsJavascript(place, 'paicha')
  assertWritesReport(place, 'paicha')
}

if (process.argv.includes(INSIDE)) {
  await inTemporaryFolder(useBundle)
  console.log('The bundle works with no network and no Node.js.')
} else {
  runAgainWithoutNetwork()
}
