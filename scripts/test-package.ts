// Installs Paicha outside the checkout from a tarball, and uses it. With --git, also from the last commit,
// which takes a whole build.
import assert from 'node:assert/strict'
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { packageRoot } from '@/lib/platform/config/package-root'
import { inTemporaryFolder, type Place, run, userEnvironment } from './smoke/place'
import { assertRunsCode } from './smoke/runs-code'
import { assertServesApp } from './smoke/serves-app'
import { assertWritesReport } from './smoke/writes-report'

const { values: options } = parseArgs({ options: { git: { type: 'boolean' } } })

function pack(destination: string): string {
  const checkout = { cwd: packageRoot(), env: userEnvironment(destination) }
  run(checkout, 'npm', 'pack', '--loglevel=error', '--pack-destination', destination)
  const entries = readdirSync(path.join(packageRoot(), '.next'), { recursive: true, withFileTypes: true })
  const links = entries.filter((entry) => entry.isSymbolicLink() && !entry.parentPath.includes('.next/dev'))
  assert.deepEqual(links, [], 'npm leaves symbolic links out of a package, so .next may hold none.')
  return path.join(destination, readdirSync(destination).find((name) => name.endsWith('.tgz')) ?? '')
}

async function installAndUse(
  folder: string,
  source: string,
  variables: Record<string, string>,
): Promise<void> {
  const place: Place = { cwd: folder, env: { ...userEnvironment(path.join(folder, 'data')), ...variables } }
  mkdirSync(folder)
  writeFileSync(path.join(folder, 'package.json'), '{ "private": true }\n')
  run(place, 'npm', 'install', '--loglevel=error', '--no-audit', '--prefer-offline', source)

  // With --no, a missing command fails instead of being fetched from the registry.
  assertWritesReport(place, 'npx', '--no', 'paicha')
  assertRunsCode(place, 'npx', '--no', 'paicha')
  await assertServesApp(place, 'npx', '--no', 'paicha', 'start')
}

await inTemporaryFolder(async (folder) => {
  // As on a machine with no Postgres, where install scripts are off.
  await installAndUse(path.join(folder, 'from-tarball'), pack(folder), {
    PAICHA_POSTGRES: 'bundled',
    npm_config_ignore_scripts: 'true',
  })
  if (options.git)
    await installAndUse(path.join(folder, 'from-git'), `git+${pathToFileURL(packageRoot())}`, {})
})
console.log(`The package works from a tarball${options.git ? ' and from git' : '; --git also tries git'}.`)
