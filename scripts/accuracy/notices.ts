import { readFile, stat } from 'node:fs/promises'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { z } from 'zod'
import { isAppError } from '@/lib/base/errors'
import { readInventory } from '@/lib/evidence/inventory/read-inventory'
import { createMatcher } from '@/lib/evidence/matching/matcher'
import { MATCH_STATUSES, type Match } from '@/lib/evidence/model/component'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import { readNoticeFile } from '@/lib/evidence/notices/read-file'
import {
  type Flaw,
  labelOf,
  proposalOf,
  readConfirmation,
  typeInFlaw,
} from '@/lib/triage/notices/confirmation'
import { readFacts } from '@/lib/triage/rules/entered'
import * as mirror from './article-text'

const hostsSchema = z.array(z.tuple([z.string(), z.string()]))
const labelsSchema = z.array(
  z.object({
    path: z.string(),
    flaws: z.array(z.object({ ids: z.array(z.string()), affected: hostsSchema, safe: hostsSchema })),
  }),
)
type Article = z.infer<typeof labelsSchema>[number]
type LabelledFlaw = Article['flaws'][number]
type LabelledHost = LabelledFlaw['affected'][number]

const OUTCOMES = [...MATCH_STATUSES, 'left_out'] as const
type Outcome = (typeof OUTCOMES)[number]

type Started = Pick<Flaw, 'ids' | 'name'> & { facts: TypedFacts }

interface Score {
  affected: Outcome[]
  safe: Outcome[]
  isWhollyRight: boolean
  misses: string[]
}

/**
 * `paths` are files of labels (.json) and the folder that their articles are in. A module (.mjs) may give
 * another `articleText`. True if no affected host was cleared.
 */
export async function scoreNotices(paths: string[]): Promise<boolean> {
  const folders: string[] = []
  for (const each of paths) if ((await stat(each)).isDirectory()) folders.push(each)
  const labelFiles = paths.filter((each) => each.endsWith('.json'))
  const converter = paths.find((each) => each.endsWith('.mjs'))
  if (labelFiles.length === 0 || folders.length === 0)
    throw new Error('Scoring notices needs labels (.json) and the articles’ folder.')
  const { articleText }: typeof mirror = converter
    ? await import(pathToFileURL(path.resolve(converter)).href)
    : mirror

  let passed = true
  for (const file of labelFiles) {
    const articles = labelsSchema.min(1).parse(JSON.parse(await readFile(file, 'utf8')))
    const scores: Score[] = []
    for (const article of articles) {
      const markdown = await Promise.any(
        folders.map((folder) => readFile(path.join(folder, article.path), 'utf8')),
      ).catch((cause: unknown) => {
        throw new Error(`${article.path} is not in ${folders.join(' or ')}.`, { cause })
      })
      const score = await scoreArticle(article, Buffer.from(articleText(markdown)))
      if (score.misses.length > 0) console.log([article.path, ...score.misses].join('\n  '))
      scores.push(score)
    }
    console.log(summarise(file, scores))
    passed &&= scores.every(({ affected }) => !affected.includes('not_affected'))
  }
  return passed
}

async function scoreArticle({ flaws: labelled }: Article, page: Uint8Array): Promise<Score> {
  const score: Score = { affected: [], safe: [], isWhollyRight: true, misses: [] }
  const miss = (text: string, spoils = true): void => {
    score.misses.push(text)
    score.isWhollyRight &&= !spoils
  }
  const unclaimed = await confirmUnedited(page).catch((error: unknown): Started[] => {
    if (!isAppError(error)) throw error
    miss(`refused: ${error.message}`)
    return []
  })
  // Those with ids choose first, so that one without takes what is left.
  for (const label of labelled.toSorted((a, b) => b.ids.length - a.ids.length)) {
    // A flaw with only a publisher's own number is triaged by its name.
    const hasId = label.ids.some((id) => /^(CVE|XVE|CNN?VD|GHSA)-/.test(id))
    const place = unclaimed.findIndex(({ ids }) =>
      hasId ? ids.some((id) => label.ids.includes(id)) : ids.length === 0,
    )
    const [flaw] = place < 0 ? [] : unclaimed.splice(place, 1)
    const name = label.ids[0] ?? 'the flaw with no id'
    if (!flaw) miss(`missing flaw: ${name}`)
    for (const kind of ['affected', 'safe'] as const) {
      for (const host of label[kind]) {
        const match = flaw ? await matchHost(flaw, host) : null
        const outcome = match?.status ?? 'left_out'
        score[kind].push(outcome)
        if (outcome === (kind === 'affected' ? 'affected' : 'not_affected')) continue
        const text = `${kind} host is ${outcome}: ${host.join(' ')} (${name}) ${match?.reason.en ?? ''}`
        miss(text.trim(), kind === 'affected' || outcome === 'affected')
      }
    }
  }
  for (const flaw of unclaimed) miss(`extra flaw: ${labelOf(flaw)}`)
  return score
}

async function confirmUnedited(page: Uint8Array): Promise<Started[]> {
  const { reading } = await readNoticeFile(page)
  const { flaws } = readConfirmation(proposalOf(reading))
  return flaws.map((flaw) => ({
    ids: flaw.ids,
    name: flaw.name,
    facts: readFacts(typeInFlaw(flaw, reading)),
  }))
}

/** The worst of the host's components, as in a triage's table. */
async function matchHost({ ids, facts }: Started, host: LabelledHost): Promise<Match | null> {
  const row = ['host-1', ...host].map((cell) => `"${cell.replaceAll('"', '""')}"`).join(',')
  const bytes = Buffer.from(`host,product,version\n${row}\n`)
  const { listing } = await readInventory({ fileName: 'ledger.csv', bytes })
  const matcher = createMatcher({ ids, intelligence: null, facts })
  const matches = listing.components.flatMap((component) => matcher.match(component) ?? [])
  return MATCH_STATUSES.flatMap((status) => matches.filter((each) => each.status === status))[0] ?? null
}

function summarise(file: string, scores: Score[]): string {
  const counts = (kind: 'affected' | 'safe'): string => {
    const outcomes = scores.flatMap((score) => score[kind])
    const each = OUTCOMES.map((wanted) => `${outcomes.filter((one) => one === wanted).length} ${wanted}`)
    return `  ${outcomes.length} ${kind} hosts: ${each.join(', ').replaceAll('_', ' ')}`
  }
  const right = scores.filter(({ isWhollyRight }) => isWhollyRight).length
  return [
    `${file}: ${right} of ${scores.length} notices wholly right`,
    counts('affected'),
    counts('safe'),
  ].join('\n')
}
