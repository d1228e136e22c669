import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { messageOf } from '@/lib/base/errors'
import { groupBy } from '@/lib/base/groups'
import type { Listing } from '@/lib/evidence/inventory/listing'
import { readInventory } from '@/lib/evidence/inventory/read-inventory'
import { type Count, countFile } from './count-inventory'

/** Of one kind of thing in one file. `said` were left out with a warning that counts them. */
interface Tally {
  kept: number
  said: number
  lost: string[]
}

interface Score {
  format: string
  isRead: boolean
  components: Tally
  ids: Tally
}

/** Holds the readers against an independent count. `true` if no file loses anything in silence. */
export async function scoreInventories(files: string[], print: (line: string) => void): Promise<boolean> {
  const scores: Score[] = []
  for (const file of files) {
    const bytes = readFileSync(file)
    const count = countFile(new TextDecoder().decode(bytes))
    if (!count) {
      print(`not counted\t${file}`)
      continue
    }
    const listing = await readInventory({ fileName: basename(file), bytes }).then(
      ({ listing, problem }) => (problem ? null : listing),
      (error: unknown) => void print(`refused\t${file}\t${messageOf(error).split('. ')[0]}`),
    )
    const score = scoreFile(count, listing ?? null)
    if (!isWhole(score)) print(`lost\t${file}\t${[...score.components.lost, ...score.ids.lost].slice(0, 5)}`)
    scores.push(score)
  }
  print('format\tfiles\twhole\tcomponents and hosts: kept, said, lost\tCVE ids: kept, said, lost')
  for (const [format, all] of [...groupBy(scores, ({ format }) => format), ['all', scores] as const]) {
    const sums = (['components', 'ids'] as const).map((kind) =>
      [({ kept }: Tally) => kept, ({ said }: Tally) => said, ({ lost }: Tally) => lost.length]
        .map((read) => all.reduce((sum, score) => sum + read(score[kind]), 0))
        .join(', '),
    )
    print([format, all.length, all.filter(isWhole).length, ...sums].join('\t'))
  }
  return scores.length > 0 && scores.every(isWhole)
}

function isWhole({ isRead, components, ids }: Score): boolean {
  return isRead && components.lost.length + ids.lost.length === 0
}

/** A file that is refused loses all that it holds. */
export function scoreFile({ format, packages, hosts, ids }: Count, listing: Listing | null): Score {
  const { components = [], warnings = [] } = listing ?? {}
  const counted = (pattern: RegExp): number =>
    warnings.reduce((sum, { en }) => sum + Number(pattern.exec(en)?.[1] ?? 0), 0)
  const byName = groupBy(components, ({ product }) => product?.replace(/^@.*\//, ''))
  const isKept = ({ name, version }: Count['packages'][number]): boolean =>
    (byName.get(name.trim().replace(/^@.*\//, '')) ?? []).some(
      (each) => !/\d/.test(version) || each.version?.includes(version.trim()),
    )
  const places = [...new Set(components.flatMap(({ host, ip }) => (ip ? [host, ip] : [host])))]
  const isListed = (names: string[]): boolean =>
    names.some((name) => places.some((one) => name.includes(one)))
  const distinctHosts = [...new Map(hosts.map((names) => [names.join(), names])).values()]
  const missing = [
    ...packages.filter((each) => !isKept(each)).map(({ name, version }) => `${name} ${version}`),
    ...distinctHosts.filter((names) => !isListed(names)).map(String),
  ]
  const findings = new Set(components.flatMap((each) => each.findings))
  const unkept = ids.filter((id) => !findings.has(id))
  return {
    format,
    isRead: listing !== null,
    components: tally(
      packages.length + distinctHosts.length,
      missing,
      counted(/(?:never|are not) matched.*\((\d+) rows?:/),
    ),
    ids: tally(ids.length, unkept, counted(/not kept as findings.*\((\d+)\):/)),
  }
}

function tally(all: number, missing: string[], warnedOf: number): Tally {
  const said = Math.min(missing.length, warnedOf)
  return { kept: all - missing.length, said, lost: missing.slice(said) }
}
