import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'

/**
 * Runs `build` unless the file `stamp` shows that it last succeeded on the same content.
 * Content, not times: a checkout or a copy changes times and nothing else.
 * @param {string} stamp kept among the outputs, so that deleting them deletes it
 * @param {string[]} inputs files and folders; missing ones and tests are left out
 * @param {() => void | Promise<void>} build
 * @returns {Promise<void>}
 */
export async function whenChanged(stamp, inputs, build) {
  const hash = createHash('sha256')
  for (const file of inputs.flatMap(filesUnder)) hash.update(`\0${file}\0`).update(readFileSync(file))
  const digest = hash.digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
  rmSync(stamp, { force: true })
  await build()
  writeFileSync(stamp, digest)
}

/**
 * @param {string} entry
 * @returns {string[]}
 */
function filesUnder(entry) {
  if (!existsSync(entry) || /\.test\.tsx?$/.test(entry)) return []
  if (!statSync(entry).isDirectory()) return [entry]
  return readdirSync(entry)
    .sort()
    .flatMap((name) => filesUnder(path.join(entry, name)))
}
