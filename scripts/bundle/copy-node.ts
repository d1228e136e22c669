import { spawnSync } from 'node:child_process'
import { existsSync, realpathSync } from 'node:fs'
import path from 'node:path'
import { nodeVersionProblem } from '@/bin/node-version.mjs'
import { AppError } from '@/lib/base/errors'
import { copyPublicFile } from './copy-app'

/** What any server with glibc has. */
const SYSTEM_LIBRARY = /^(lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|atomic)|ld-linux[\w-]*)\.so/
const LICENCE_PLACES = ['LICENSE', 'share/doc/nodejs/LICENSE', 'share/doc/node/LICENSE']

/** Copies a Node.js and its licence, and refuses one that would not run on another machine. */
export function copyNode(program: string, target: string): void {
  const asked = spawnSync(program, ['--print', 'process.versions.node'], { encoding: 'utf8' })
  if (asked.status !== 0) throw unfit(`${program} does not run here as Node.js.`)
  const tooOld = nodeVersionProblem(asked.stdout.trim())
  if (tooOld) throw unfit(tooOld)

  const file = realpathSync(program)
  const linked = spawnSync('ldd', [file], { encoding: 'utf8' })
  if (linked.status !== 0) throw unfit(`ldd cannot tell which libraries ${file} needs.`)
  const foreign = foreignLibraries(linked.stdout)
  if (foreign.length > 0)
    throw unfit(`${file} needs libraries that a server may lack: ${foreign.join(', ')}.`)

  const licence = LICENCE_PLACES.map((place) => path.join(file, '../..', place)).find(existsSync)
  if (!licence) throw unfit(`The licence of ${file} was not found, and has to go with it.`)
  copyPublicFile(file, path.join(target, 'bin/node'))
  copyPublicFile(licence, path.join(target, 'LICENSE'))
}

export function foreignLibraries(lddOutput: string): string[] {
  const names = lddOutput.match(/\S+(?= => )/g) ?? []
  return names.filter((name) => !SYSTEM_LIBRARY.test(path.basename(name)))
}

function unfit(cause: string): AppError {
  const advice = "Unpack the Node.js project's own build for Linux, and pass --node FOLDER/bin/node."
  return new AppError('usage', `${cause} ${advice}`)
}
