// node scripts/make.mjs client | cli | all | start
// Brings a checkout as far as the target, skipping whatever is current. It runs before anything is
// installed, so it and its imports use only Node itself.
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { refuseOldNode } from '../bin/node-version.mjs'

refuseOldNode()
process.chdir(path.join(fileURLToPath(import.meta.url), '../..'))

// Imported late so that an old Node gets the refusal above, not a syntax error.
import('./build/steps.mjs')
  .then(({ make }) => make(process.argv[2] || 'all'))
  .catch((error) => {
    console.error(`paicha: ${error.message}`)
    process.exit(error.exitCode || 1)
  })
