// `npm start` on a clone of the last commit: as an ordinary user, with NODE_ENV=production, install
// scripts off and no installed Postgres. With --here, this folder and this user stand in for those.
import { mkdirSync } from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { packageRoot } from '@/lib/platform/config/package-root'
import { handToOrdinaryUser, inTemporaryFolder, type Place, run, userEnvironment } from './smoke/place'
import { assertRunsCode } from './smoke/runs-code'
import { assertServesApp } from './smoke/serves-app'

const { values: options } = parseArgs({ options: { here: { type: 'boolean' } } })

function cloneInto(folder: string, here: Place): Place {
  const [clone, home] = [path.join(folder, 'clone'), path.join(folder, 'home')]
  run(here, 'git', 'clone', '--quiet', '--no-hardlinks', '.', clone)
  mkdirSync(home)
  const user = handToOrdinaryUser(folder)
  // That user can read neither root's npm settings nor its cache.
  const ownNpm = user.uid && {
    HOME: home,
    npm_config_userconfig: path.join(home, '.npmrc'),
    npm_config_cache: path.join(home, '.npm'),
    npm_config_registry: run(here, 'npm', 'config', 'get', 'registry').trim(),
  }
  return { cwd: clone, env: { ...here.env, ...(ownNpm || {}) }, ...user }
}

await inTemporaryFolder(async (folder) => {
  const bare = { PAICHA_POSTGRES: 'bundled', npm_config_ignore_scripts: 'true' }
  const here: Place = { cwd: packageRoot(), env: { ...userEnvironment(path.join(folder, 'data')), ...bare } }
  const place = options.here ? here : cloneInto(folder, here)
  await assertServesApp(place, 'npm', 'start')
  assertRunsCode(place, process.execPath, 'bin/paicha.mjs')
})
console.log(`A fresh clone starts on Node.js ${process.versions.node}.`)
