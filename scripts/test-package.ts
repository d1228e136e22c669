// Installs Paicha outside the checkout, from a tarball and from git (the last commit), and uses it.
import assert from 'node:assert/strict'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { strFromU8, unzipSync } from 'fflate'
import { packageRoot } from '@/lib/config/package-root'
import { inTemporaryFolder, type Place, run, userEnvironment } from './smoke/place'
import { assertRunsCode } from './smoke/runs-code'
import { assertServesApp } from './smoke/serves-app'

const CVE = 'CVE-2026-40887'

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
  run(place, 'npx', '--no', 'paicha', 'triage', CVE, '--out', 'reports')
  const [name = 'no file'] = readdirSync(path.join(folder, 'reports'))
  assert.match(name, new RegExp(`^vul_triage_${CVE}_\\d{8}\\.docx$`))
  const document = unzipSync(readFileSync(path.join(folder, 'reports', name)))['word/document.xml']
  assert(document && strFromU8(document).includes(CVE), `The report does not mention ${CVE}.`)

  assertRunsCode(place, 'npx', '--no', 'paicha')
  await assertServesApp(place, 'npx', '--no', 'paicha', 'start')
}

await inTemporaryFolder(async (folder) => {
  // The first as on a machine with no Postgres, where install scripts are off.
  await installAndUse(path.join(folder, 'from-tarball'), pack(folder), {
    PAICHA_POSTGRES: 'bundled',
    npm_config_ignore_scripts: 'true',
  })
  await installAndUse(path.join(folder, 'from-git'), `git+${pathToFileURL(packageRoot())}`, {})
})
console.log('The package works from a tarball and from git.')
