#!/usr/bin/env node
import { existsSync } from 'node:fs'
import module from 'node:module'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { refuseOldNode } from './node-version.mjs'

refuseOldNode()

const root = path.join(fileURLToPath(import.meta.url), '../..')
const bundle = new URL('../dist/main.js', import.meta.url)
if (!existsSync(bundle)) {
  console.error(`Paicha is not built. Run "npm run build" in ${root}.`)
  process.exit(3)
}

// From Node.js 22 on, later starts take a third less time.
// @ts-expect-error: the types are those of Node.js 20.
module.enableCompileCache?.(path.join(root, '.next/cache/node'))
Object.assign(process.env, { NODE_ENV: 'production', PAICHA_PACKAGE_ROOT: root })
import(bundle.href).then(({ main }) => main(process.argv.slice(2)))
