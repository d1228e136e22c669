// npm run bundle: one archive that runs on a Linux server with no internet, npm or Node.js.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { Command } from 'commander'
import { AppError, messageOf } from '@/lib/base/errors'
import { packageRoot } from '@/lib/platform/config/package-root'
import manifest from '@/package.json'
import { writeArchive } from './bundle/archive'
import { copyApp, copyPublicFile } from './bundle/copy-app'
import { copyNode } from './bundle/copy-node'

interface Options {
  out: string
  node: string
  appOnly?: string
}

const root = packageRoot()

/** npm runs scripts in the package's folder, whichever one the user is in. */
const fromUser = (file: string): string => path.resolve(process.env.INIT_CWD ?? '.', file)

async function bundle({ out, node }: Options): Promise<string> {
  if (process.platform !== 'linux') {
    throw new AppError('usage', "Make the bundle on Linux, on the server's architecture.")
  }
  mkdirSync(fromUser(out), { recursive: true })
  const name = `paicha-${manifest.version}-linux-${process.arch}`
  const stage = mkdtempSync(path.join(tmpdir(), 'paicha-bundle-'))
  try {
    const top = path.join(stage, name)
    copyNode(fromUser(node), `${top}/node`)
    copyApp(root, `${top}/app`)
    for (const file of ['LICENSE', 'deploy/paicha', 'deploy/paicha.service', 'deploy/nginx.conf']) {
      copyPublicFile(path.join(root, file), path.join(top, path.basename(file)))
    }
    const archive = path.join(fromUser(out), `${name}.tar.gz`)
    await writeArchive(top, archive)
    return archive
  } finally {
    rmSync(stage, { recursive: true, force: true })
  }
}

function copyAppOnly(folder: string): string {
  mkdirSync(folder, { recursive: true })
  if (readdirSync(folder).length > 0) throw new AppError('usage', `${folder} is not empty.`)
  copyApp(root, folder)
  return folder
}

const options = new Command('npm run bundle --')
  .option('--out <folder>', 'where to write the archive and its checksum', '.')
  .option('--node <program>', 'the Node.js to put in it', process.execPath)
  .option('--app-only <folder>', 'copy just the app and its dependencies there, as the Dockerfile does')
  .parse()
  .opts<Options>()

// It is made by one user and run by another.
process.umask(0o022)
try {
  console.log(options.appOnly ? copyAppOnly(fromUser(options.appOnly)) : await bundle(options))
} catch (error) {
  console.error(`paicha: ${messageOf(error)}`)
  process.exitCode = error instanceof AppError ? 2 : 3
}
