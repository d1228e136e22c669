import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { isInstalled } from './installed.mjs'
import { originOf } from './origin.mjs'
import { whenChanged } from './stamp.mjs'

const COMMON_INPUTS = ['package.json', 'package-lock.json', 'tsconfig.json', 'lib', 'i18n', 'messages']
const WEB_INPUTS = ['app', 'components', 'public', 'next.config.ts', 'postcss.config.json']

/** @type {Record<string, (() => void | Promise<void>)[]>} */
const TARGETS = {
  client: [install, generateClient],
  cli: [install, generateClient, bundleCli, recordOrigin],
  all: [install, generateClient, bundleCli, buildWeb, recordOrigin],
  start: [checkPort, install, generateClient, bundleCli, buildWeb, recordOrigin],
}

/**
 * @param {string} target
 * @returns {Promise<void>}
 */
export async function make(target) {
  const steps = TARGETS[target]
  if (!steps) throw new Error(`The target must be one of: ${Object.keys(TARGETS).join(', ')}.`)
  for (const step of steps) await step()
}

/**
 * Spares a wait for a build that could not be served, and a running server a rebuild under it.
 * Other trouble with the address is left for the server to explain.
 * @returns {Promise<void>}
 */
async function checkPort() {
  const port = Number(process.env.PORT || 3000)
  const host = process.env.PAICHA_HOST || '127.0.0.1'
  const code = await new Promise((resolve) => {
    const probe = createServer().on('error', (/** @type {NodeJS.ErrnoException} */ error) =>
      resolve(error.code),
    )
    probe.listen(port, host, () => probe.close(resolve))
  }).catch(() => null)
  if (code !== 'EADDRINUSE') return
  const message = `Port ${port} on ${host} is already in use. Stop the program that has it, or set PORT to another.`
  throw Object.assign(new Error(message), { exitCode: 2 })
}

/** @returns {void} */
function install() {
  if (isInstalled('.')) return
  // Follows the lockfile too, but unlike `npm ci` accepts that it lacks another platform's optional package.
  const command = ['install', '--no-save']
  // Spelled out, since NODE_ENV and the flags of the npm that called us are inherited.
  const flags = ['--include=dev', '--ignore-scripts', '--global=false', '--dry-run=false', '--loglevel=error']
  run('Installing dependencies', 'npm', [...command, ...flags])
}

/** @returns {Promise<void>} */
function generateClient() {
  return whenChanged('lib/platform/db/generated/.stamp', ['prisma/schema.prisma', 'package-lock.json'], () =>
    run(
      'Generating the database client',
      process.execPath,
      ['node_modules/prisma/build/index.js', 'generate'],
      {
        // Stops the download of an engine that this command never runs. It would break any other command.
        PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
        CHECKPOINT_DISABLE: '1',
        PRISMA_HIDE_UPDATE_MESSAGE: '1',
      },
    ),
  )
}

/** @returns {Promise<void>} */
function bundleCli() {
  return whenChanged('dist/.stamp', [...COMMON_INPUTS, 'scripts/build'], async () => {
    console.error('Building the command…')
    const { build } = await import('esbuild')
    rmSync('dist', { recursive: true, force: true })
    await build({
      entryPoints: ['lib/ops/cli/main.ts', 'lib/ops/cli/pool-process.ts'],
      outdir: 'dist',
      bundle: true,
      // Keeps each command's lazy imports lazy.
      splitting: true,
      packages: 'external',
      format: 'esm',
      platform: 'node',
      target: 'node20.19',
      charset: 'utf8',
      logLevel: 'warning',
    })
  })
}

/**
 * Never skipped: a commit changes no content, so no stamp would show it.
 * @returns {void}
 */
function recordOrigin() {
  const [file, origin] = ['dist/origin.json', JSON.stringify(originOf('.'))]
  // Left alone if it is right, since a server may be reading it.
  if (!existsSync(file) || readFileSync(file, 'utf8') !== origin) writeFileSync(file, origin)
}

/** @returns {Promise<void>} */
function buildWeb() {
  return whenChanged('.next/.stamp', [...COMMON_INPUTS, ...WEB_INPUTS], () =>
    run('Building the web app', process.execPath, ['node_modules/next/dist/bin/next', 'build'], {
      NODE_ENV: 'production',
      NEXT_TELEMETRY_DISABLED: '1',
      // Building must never touch a real database.
      DATABASE_URL: '',
    }),
  )
}

/**
 * @param {string} title
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 * @returns {void}
 */
function run(title, program, args, variables = {}) {
  console.error(`${title}…`)
  // All on stderr: scripts read the stdout of `npm pack` and `npm start -- --json`.
  const { status, error } = spawnSync(program, args, {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, ...variables },
  })
  if (status !== 0) throw new Error(`${title} failed${error ? `: ${error.message}` : '; see above'}.`)
}
