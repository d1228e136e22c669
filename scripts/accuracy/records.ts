import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { parse } from 'yaml'
import type { Match } from '@/lib/evidence/model/component'
import { type Case, type Derived, hasFullVersion } from './cases'
import { type CveRecord, deriveCveCases } from './cve-cases'
import type { JudgeHosts } from './judge-hosts'
import { deriveOsvCases, type OsvRecord, removeLists } from './osv-cases'

const OUTCOMES = ['right', 'unknown', 'false alarm', 'fix left out', 'cleared', 'left out'] as const
type Outcome = (typeof OUTCOMES)[number]
type Tally = Record<Outcome | 'cases' | 'affected' | 'full' | 'decided', number>

export interface Scoring {
  judge: JudgeHosts
  print: (line: string) => void
  /** Only the records whose file name hashes to this half. */
  half?: number
}

const GOAL = 0.98

/** Prints each miss and then the figures. True if no affected case was lost and enough were decided. */
export async function scoreRecords(files: string[], { judge, print, half }: Scoring): Promise<boolean> {
  const tallies = new Map<string, Tally>()
  const skips = new Map<string, number>()
  let [records, withCases] = [0, 0]
  for (const file of files) {
    if (half !== undefined && pickHalf(file) !== half) continue
    const record = readRecord(file)
    if (!record) continue
    const { id, json, cases, skipped } = record
    records++
    for (const why of skipped) skips.set(why, (skips.get(why) ?? 0) + 1)
    if (cases.length === 0) continue
    withCases++
    const matches = await judge(id, json, cases)
    for (const [index, each] of cases.entries()) {
      const match = matches[index] ?? null
      const outcome = classify(each, match)
      for (const group of [`${id.split('-')[0]}, ${each.naming} names`, 'all'])
        count(tallies, group, each, outcome)
      if (outcome !== 'right') print(describeMiss(id, each, outcome, match))
    }
  }
  const all = tallies.get('all')
  print(`\n${records} records, ${withCases} of them with cases.`)
  for (const [why, times] of skips) print(`No case from ${times} statements: ${why}.`)
  for (const [group, tally] of [...tallies].sort()) print(describeTally(group, tally))
  return all !== undefined && all.cleared + all['left out'] === 0 && all.decided >= GOAL * all.full
}

function pickHalf(file: string): number {
  const id = basename(file).replace(/\.\w+$/, '')
  return (createHash('sha256').update(id).digest().readUInt8() % 2) + 1
}

function readRecord(file: string): (Derived & { id: string; json: object }) | null {
  const text = readFileSync(file, 'utf8')
  // As text, or YAML would turn the version 2.10 into 2.1.
  const json: unknown = file.endsWith('.json') ? JSON.parse(text) : parse(text, { schema: 'failsafe' })
  if (typeof json !== 'object' || json === null) return null
  if ('cveMetadata' in json) {
    const record = json as CveRecord
    return { id: record.cveMetadata.cveId, json, ...deriveCveCases(record) }
  }
  if (!('id' in json && 'affected' in json)) return null
  const record = json as OsvRecord
  return { id: record.id, json: removeLists(record), ...deriveOsvCases(record) }
}

function classify({ point }: Case, match: Match | null): Outcome {
  if (match?.status === 'unknown') return 'unknown'
  if (!match) return point === 'fix' ? 'fix left out' : 'left out'
  if (match.status === 'affected') return point === 'fix' ? 'false alarm' : 'right'
  return point === 'fix' ? 'right' : 'cleared'
}

function count(tallies: Map<string, Tally>, group: string, each: Case, outcome: Outcome): void {
  const zeros = [...OUTCOMES, 'cases', 'affected', 'full', 'decided'].map((name) => [name, 0])
  const tally = tallies.get(group) ?? (Object.fromEntries(zeros) as Tally)
  tallies.set(group, tally)
  tally.cases++
  tally[outcome]++
  if (each.point !== 'fix') tally.affected++
  if (!hasFullVersion(each)) return
  tally.full++
  if (['right', 'false alarm', 'cleared'].includes(outcome)) tally.decided++
}

function describeMiss(id: string, each: Case, outcome: Outcome, match: Match | null): string {
  const { point, naming, vendor, product, version, purl } = each
  const length = hasFullVersion(each) ? 'full' : 'short'
  return [outcome, id, point, length, naming, vendor, purl || product, version, match?.reason.en ?? '']
    .map((cell) => cell.replace(/\s+/g, ' '))
    .join('\t')
}

function describeTally(group: string, tally: Tally): string {
  const outcomes = OUTCOMES.map((outcome) => `${tally[outcome]} ${outcome}`).join(', ')
  const share = (Math.floor((10_000 * tally.decided) / Math.max(tally.full, 1)) / 100).toFixed(2)
  return `${group}: ${tally.cases} cases (${tally.affected} affected): ${outcomes}. Decided: ${share}% of ${tally.full} with a full version.`
}
