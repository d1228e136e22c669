// `npm start` on a clone of the last commit: as an ordinary user, with NODE_ENV=production, install
// scripts off and no installed Postgres.
import { mkdirSync } from 'node:fs'
import path from 'node:path'
import { packageRoot } from '@/lib/config/package-root'
import { inTemporaryFolder, type Place, run, userEnvironment } from './smoke/place'
import { assertRunsCode } from './smoke/runs-code'
import { assertServesApp } from './smoke/serves-app'

const NOBODY = 65534

await inTemporaryFolder(async (folder) => {
  const clone = path.join(folder, 'clone')
  const here: Place = { cwd: packageRoot(), env: userEnvironment(path.join(folder, 'data')) }
  const place: Place = {
    cwd: clone,
    env: { ...here.env, PAICHA_POSTGRES: 'bundled', npm_config_ignore_scripts: 'true' },
  }
  run(here, 'git', 'clone', '--quiet', '--no-hardlinks', '.', clone)

  if (process.getuid?.() === 0) {
    const home = path.join(folder, 'home')
    mkdirSync(home)
    run(here, 'chown', '-R', `${NOBODY}:${NOBODY}`, folder)
    Object.assign(place, { uid: NOBODY, gid: NOBODY })
    // That user can read neither root's npm settings nor its cache.
    Object.assign(place.env, {
      HOME: home,
      npm_config_userconfig: path.join(home, '.npmrc'),
      npm_config_cache: path.join(home, '.npm'),
      npm_config_registry: run(here, 'npm', 'config', 'get', 'registry').trim(),
    })
  }
  await assertServesApp(place, 'npm', 'start')
  assertRunsCode(place, process.execPath, 'bin/paicha.mjs')
})
console.log(`A fresh clone starts on Node.js ${process.versions.node}.`)
