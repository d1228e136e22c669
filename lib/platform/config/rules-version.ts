import { existsSync, readFileSync } from 'node:fs'
import { packageRoot } from './package-root'

let version: string | undefined

/**
 * Names the rules that give verdicts and matches, so that what was worked out under others can be told.
 * It is the build's digest of the sources, which nobody has to remember to raise.
 */
export function rulesVersion(): string {
  if (version) return version
  const stamp = `${packageRoot()}/dist/.stamp`
  const isBuilt = existsSync(/* turbopackIgnore: true */ stamp)
  version = isBuilt ? readFileSync(/* turbopackIgnore: true */ stamp, 'utf8').slice(0, 16) : 'unbuilt'
  return version
}
