import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { scoreInventories } from './accuracy/inventories'
import { judgeHosts } from './accuracy/judge-hosts'
import { scoreNotices } from './accuracy/notices'
import { scoreRecords } from './accuracy/records'
import { countSigmaRules } from './accuracy/sigma'

const { values, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: { half: { type: 'string' }, inventories: { type: 'boolean' }, sigma: { type: 'boolean' } },
})
if (paths.length === 0 || ![undefined, '1', '2'].includes(values.half)) {
  console.error(
    'Usage: npm run accuracy -- [--half 1|2 | --inventories | --sigma] PATHS. See docs/accuracy.md.',
  )
  process.exit(2)
}

function listFiles(path: string, names: RegExp): string[] {
  const files = statSync(path).isDirectory()
    ? readdirSync(path, { recursive: true, encoding: 'utf8' }).map((name) => join(path, name))
    : [path]
  return files.filter((file) => names.test(file)).sort()
}

/** Labels are a JSON list, and a record is an object. */
function isLabels(path: string): boolean {
  return path.endsWith('.json') && readFileSync(path, 'utf8').trimStart().startsWith('[')
}

function score(): Promise<boolean> {
  const filesNamed = (names: RegExp): string[] => paths.flatMap((path) => listFiles(path, names))
  if (values.inventories) return scoreInventories(filesNamed(/\.(jsonl?|xml|csv|nessus|spdx)$/), console.log)
  if (values.sigma) return countSigmaRules(filesNamed(/\.ya?ml$/), console.log)
  if (paths.some(isLabels)) return scoreNotices(paths)
  const half = values.half ? Number(values.half) : undefined
  return scoreRecords(filesNamed(/\.(json|ya?ml)$/), { judge: judgeHosts, print: console.log, half })
}

process.exitCode = (await score()) ? 0 : 1
